"""Sums along a tree that is given by each node's parent. Node 0 is the root, and parents come first."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import kernel

Nodes = NDArray[np.int32]
Values = NDArray[np.float64]


@kernel
def sum_of_ancestors(parents: Nodes, values: Values) -> Values:
    """Each node's value, plus those above it."""
    sums = values.copy()
    for node in range(1, len(parents)):
        sums[node] += sums[parents[node]]
    return sums


@kernel
def sum_of_descendants(parents: Nodes, nodes: Nodes, values: Values) -> Values:
    """For each node, the sum of the values that hang on it or below it; `values[i]` hangs on `nodes[i]`."""
    sums = np.zeros(len(parents))
    for item in range(len(nodes)):
        sums[nodes[item]] += values[item]
    for node in range(len(parents) - 1, 0, -1):
        sums[parents[node]] += sums[node]
    return sums


@kernel
def sum_by(groups: Nodes, values: Values) -> Values:
    sums = np.zeros(groups.max() + 1)
    for item in range(len(groups)):
        sums[groups[item]] += values[item]
    return sums


@kernel
def common_ancestors(parents: Nodes, target: int) -> Nodes:
    """For each node, the deepest that holds both it and `target`."""
    common = np.zeros(len(parents), np.int32)
    while target:
        common[target] = target
        target = parents[target]
    for node in range(1, len(parents)):
        common[node] = common[node] or common[parents[node]]
    return common

"""Turn a first belief in each block into evidence about the others. Good text is text weighted by belief."""

import numpy as np

from models.extractor.ancestry import Values, sum_of_descendants
from models.extractor.features import Rows
from models.extractor.outline import Outline
from models.text import kernel


def add_context(rows: Rows, outline: Outline, beliefs: Values) -> None:
    """Fills in the `CONTEXT` features."""
    good = beliefs * rows["length"]
    within = sum_of_descendants(outline.parents, outline.holders, good)
    _from_neighbours(rows, beliefs, good)
    _from_groups(rows, outline.groups, outline.styles, outline.sizes, within, good)
    _from_containers(rows, outline.parents, outline.holders, outline.groups, outline.sizes, within, good)


@kernel
def _from_neighbours(rows, beliefs, good):
    near = far = total = 0.0
    for block in range(len(rows)):
        row = rows[block]
        row.belief, row.previous = beliefs[block], beliefs[block - 1] if block else 0
        row.before, row.far_before, row.good_before = near, far, total
        near += (beliefs[block] - near) * row.length / (row.length + 100)
        far += (beliefs[block] - far) * row.length / (row.length + 800)
        total += good[block]
    near = far = 0.0
    for block in range(len(rows) - 1, -1, -1):
        row = rows[block]
        row.following = beliefs[block + 1] if block + 1 < len(rows) else 0
        row.after, row.far_after, row.page_good = near, far, total
        row.good_before /= total
        near += (beliefs[block] - near) * row.length / (row.length + 100)
        far += (beliefs[block] - far) * row.length / (row.length + 800)


@kernel
def _from_groups(rows, groups, styles, sizes, within, good):
    peers = np.zeros(len(sizes))
    for block in range(len(rows)):
        peers[styles[block]] += good[block]
    for block in range(len(rows)):
        row, total = rows[block], within[0]
        near, middle, far = groups[block, 0], groups[block, 1], groups[block, 2]
        row.peer_belief, row.peer_good = (
            peers[styles[block]] / (row.peers * row.peer_size),
            peers[styles[block]] / total,
        )
        row.near_belief, row.near_good = within[near] / sizes[near], within[near] / total
        row.middle_belief, row.middle_good = within[middle] / sizes[middle], within[middle] / total
        row.far_belief, row.far_good = within[far] / sizes[far], within[far] / total


@kernel
def _from_containers(rows, parents, holders, groups, sizes, within, good):
    direct = np.zeros(len(parents))
    for block in range(len(rows)):
        direct[groups[block, 0]] += good[block]
    best = densest = 0
    best_fit = 0.0
    for element in range(len(parents)):
        fit = 2 * within[element] / (sizes[element] + within[0])
        if fit >= best_fit:
            best, best_fit = element, fit
        if direct[element] > direct[densest]:
            densest = element
    with_best, with_densest = _common_ancestors(parents, best), _common_ancestors(parents, densest)
    for block in range(len(rows)):
        row, holder = rows[block], holders[block]
        row.best_fit = best_fit
        row.in_best = 0 if with_best[holder] == best else 1 if holder > best else -1
        row.in_densest = direct[groups[block, 0]] / direct[densest]
        row.best_shared = sizes[best] / sizes[with_best[holder]]
        row.densest_shared = sizes[densest] / sizes[with_densest[holder]]


@kernel
def _common_ancestors(parents, target):
    """The deepest element that holds both each element and `target`."""
    common = np.zeros(len(parents), np.int32)
    while target:
        common[target], target = target, parents[target]
    for element in range(1, len(parents)):
        common[element] = common[element] or common[parents[element]]
    return common

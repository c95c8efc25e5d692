"""Boosted trees, fitted by scikit-learn and stored as full binary trees, so that prediction never branches."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.extractor.ancestry import Values
from models.text import kernel

Matrix = NDArray[np.float32]

DEPTH = 6
_LEAVES = 2**DEPTH
_TOGETHER = 8  # trees that are walked in step, so that their loads overlap
_CERTAIN = 5.0  # log-odds past which later trees are not asked


class Trees(NamedTuple):
    """Node 1 is a tree's root, and node `n` leads to `2n`, or to `2n + 1` when its feature is above its threshold."""

    features: NDArray[np.uint8]
    thresholds: Matrix
    leaves: Matrix

    @classmethod
    def fit(cls, rows: Matrix, labels: NDArray[np.bool_], weights: Values, count: int, rate: float) -> "Trees":
        from sklearn.ensemble import HistGradientBoostingClassifier

        booster = HistGradientBoostingClassifier(
            learning_rate=rate,
            max_iter=count,
            max_depth=DEPTH,
            max_leaf_nodes=None,
            min_samples_leaf=100,
            l2_regularization=50,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        ).fit(rows, labels, sample_weight=weights / weights.mean())
        shape = count, _LEAVES
        trees = cls(np.zeros(shape, np.uint8), np.zeros(shape, np.float32), np.zeros(shape, np.float32))
        for tree, (predictor,) in enumerate(booster._predictors):
            trees._copy(tree, 1, predictor.nodes, 0)
        trees.leaves[0] += booster._baseline_prediction.item()
        return trees

    def predict(self, rows: Matrix) -> Values:
        return _walk(rows, *self)

    def _copy(self, tree: int, place: int, nodes: NDArray[Any], index: int) -> None:
        node = nodes[index]
        if place >= _LEAVES:
            self.leaves[tree, place - _LEAVES] = node["value"]
            return
        self.features[tree, place], self.thresholds[tree, place] = node["feature_idx"], node["num_threshold"]
        for side, child in enumerate((index, index) if node["is_leaf"] else (node["left"], node["right"])):
            self._copy(tree, 2 * place + side, nodes, child)


@kernel
def _walk(rows: Matrix, features: NDArray[np.uint8], thresholds: Matrix, leaves: Matrix) -> Values:
    beliefs = np.empty(len(rows))
    for row in range(len(rows)):
        odds = 0.0
        for tree in range(len(leaves)):
            node = np.uint64(1)
            for _ in range(DEPTH):
                node = node + node + np.uint64(rows[row, features[tree, node]] > thresholds[tree, node])
            odds += leaves[tree, node - np.uint64(_LEAVES)]
        beliefs[row] = 1 / (1 + np.exp(-odds))
    return beliefs

"""Fit the token weights: logistic regression in which a block's score is a sum along its path."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from models.extractor.ancestry import Values, sum_of_ancestors, sum_of_descendants
from models.extractor.tokens import BUCKETS, Tokens

_LEAST_SITES = 3
_PENALTY = 0.05
_STEPS = 40


def fit_weights(
    pages: Sequence[Tokens], sites: Sequence[str], labels: Sequence[Values], stakes: Sequence[Values]
) -> NDArray[np.float32]:
    vocabulary = _widespread(pages, sites)
    starts = np.cumsum([1, *(len(page.parents) for page in pages)])  # node 0 is a root above all pages
    parents = np.concatenate([[0], *(np.r_[0, page.parents[1:] + start] for page, start in zip(pages, starts))]).astype(
        np.int32
    )
    blocks = np.concatenate([np.arange(end - len(each), end, dtype=np.int32) for end, each in zip(starts[1:], labels)])
    sizes = np.concatenate([[0], *(np.diff(page.offsets) for page in pages)])
    ids = np.concatenate([page.ids for page in pages])
    matrix = csr_array(
        (np.repeat(np.maximum(sizes, 1) ** -0.5, sizes), ids, np.r_[0, sizes.cumsum()].astype(np.int32)),
        (len(sizes), BUCKETS),
    )[:, vocabulary]
    label, stake = np.concatenate(labels), np.concatenate(stakes)
    # Steps in units of each token's curvature reach the minimum in a few dozen.
    scale = (matrix.power(2).T @ sum_of_descendants(parents, blocks, stake) / 10 + _PENALTY) ** -0.5

    def loss(scaled: Values) -> tuple[float, Values]:
        weights = scaled * scale
        odds = sum_of_ancestors(parents, matrix @ weights)[blocks]
        errors = sum_of_descendants(parents, blocks, stake * (expit(odds) - label))
        value = stake @ (np.logaddexp(0, odds) - label * odds) + _PENALTY / 2 * weights @ weights
        return value, (matrix.T @ errors + _PENALTY * weights) * scale

    best = minimize(loss, np.zeros(len(vocabulary)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    weights = np.zeros(BUCKETS, np.float32)
    weights[vocabulary] = (best.x * scale).astype(np.float16)
    return weights


def _widespread(pages: Sequence[Tokens], sites: Sequence[str]) -> NDArray[np.intp]:
    """A token that few sites use says nothing about the next site."""
    numbers = np.unique(sites, return_inverse=True)[1]
    counts, last = np.zeros(BUCKETS, np.int32), np.full(BUCKETS, -1)
    for page in np.argsort(numbers):
        ids = pages[page].ids
        counts[ids[last[ids] != numbers[page]]] += 1
        last[ids] = numbers[page]
    return np.flatnonzero(counts >= _LEAST_SITES)

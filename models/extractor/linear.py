"""Fit the tokens' weights: logistic regression in which a block's score is a sum along its path."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from lpdata.models.extractor.ancestry import Nodes, Values, sum_of_ancestors, sum_of_descendants
from lpdata.models.extractor.examples import Example
from lpdata.models.extractor.tokens import BUCKETS, Tokens, Weights

_LEAST_SITES = 3
_PENALTY = 0.3
_STEPS = 40
_TYPICAL_VARIANCE = 0.1  # of a label, given its score


def fit_weights(examples: Sequence[Example]) -> Weights:
    vocabulary = _widespread_tokens(examples)
    matrix = vstack([as_sparse_matrix(example.evidence.tokens) for example in examples], "csr")[:, vocabulary]
    parents, blocks = _join_trees(examples)
    labels = np.concatenate([example.labels for example in examples])
    stakes = np.concatenate([example.stakes for example in examples])
    # In units of each token's curvature, a few dozen steps reach the minimum.
    units = (matrix.power(2).T @ sum_of_descendants(parents, blocks, stakes)[1:] * _TYPICAL_VARIANCE + _PENALTY) ** -0.5

    def loss(position: Values) -> tuple[float, Values]:
        weights = position * units
        odds = sum_of_ancestors(parents, np.r_[0, matrix @ weights])[blocks]
        errors = sum_of_descendants(parents, blocks, stakes * (expit(odds) - labels))[1:]
        value = stakes @ (np.logaddexp(0, odds) - labels * odds) + _PENALTY / 2 * weights @ weights
        return value, (matrix.T @ errors + _PENALTY * weights) * units

    weights = np.zeros(BUCKETS, np.float32)
    if len(vocabulary):
        best = minimize(loss, np.zeros(len(vocabulary)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
        weights[vocabulary] = (best.x * units).astype(np.float16)  # as they are saved
    return weights


def as_sparse_matrix(tokens: Tokens) -> csr_array:
    """The product of this matrix and the weights is what `tokens.weigh` gives."""
    counts = np.diff(tokens.offsets)
    values = np.repeat(np.maximum(counts, 1) ** -0.5, counts)
    return csr_array((values, tokens.ids, tokens.offsets.astype(np.int32)), (len(counts), BUCKETS))


def _join_trees(examples: Sequence[Example]) -> tuple[Nodes, Nodes]:
    """The parents in one tree, whose new root holds all the pages, and the node at which each block's path ends."""
    parents = [np.zeros(1)]
    blocks = []
    start = 1
    for example in examples:
        own = example.evidence.tokens.parents
        parents.append(np.r_[0, own[1:] + start])
        start += len(own)
        blocks.append(np.arange(start - len(example.labels), start))
    return np.concatenate(parents).astype(np.int32), np.concatenate(blocks).astype(np.int32)


def _widespread_tokens(examples: Sequence[Example]) -> NDArray[np.intp]:
    """A token that few sites use says nothing about the next site."""
    sites = np.unique([example.site for example in examples], return_inverse=True)[1]
    counts = np.zeros(BUCKETS, np.int32)
    last_site = np.full(BUCKETS, -1)
    for page in np.argsort(sites):
        ids = examples[page].evidence.tokens.ids
        counts[ids[last_site[ids] != sites[page]]] += 1
        last_site[ids] = sites[page]
    return np.flatnonzero(counts >= _LEAST_SITES)

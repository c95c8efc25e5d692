"""Fit a domain model, and set by cross-validation how readily it leaves `other`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from lpdata.models.domain import KIND, OTHER
from lpdata.models.domain.features import Features, Matrix
from lpdata.models.support.classifier import Classifier, check_labels
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import FOLDS, folds, label_figures
from lpdata.models.support.preparation import Preparation

PREPARATION = Preparation(size=3000, windows=3, digits=False, damped=True, lead=500, padding=30)

SAMPLE, BORDERLINE, BACKGROUND, UNLABELLED = 1.0, 0.6, 0.05, 0.0  # the weight of an example of each kind
FREEDOM = 15  # scikit-learn's C
HANDICAPS = np.arange(-2, 4.01, 0.1)  # taken off the logit of `other`
SMOOTHING = 7  # neighbouring handicaps whose F1 is averaged, since a few documents make the curve jagged


def weighted(groups: Mapping[float, pa.Table]) -> pa.Table:
    """The tables as one, each row with its table's `weight`."""
    tables = [table.append_column("weight", pa.repeat(weight, len(table))) for weight, table in groups.items()]
    return pa.concat_tables(tables, promote_options="default")


def train(examples: pa.Table, folder: Path, term_lists: Sequence[str] = ()) -> dict[str, Any]:
    """Fit on `weighted` rows (`text`, `label`, `url`) and save. Returns figures on the `SAMPLE` rows, held out by site.

    Only those rows stand for the corpus, so only they set the handicap.
    """
    labels, weights = examples["label"].to_numpy(), examples["weight"].to_numpy()
    names = _names(labels[weights > 0])
    features = Features.of(examples["text"].combine_chunks(), labels, term_lists, PREPARATION)
    labelled = np.flatnonzero(weights > 0)
    matrix, truth, weights = features.matrix()[labelled], np.searchsorted(names, labels[labelled]), weights[labelled]

    rows, logits = _held_out_logits(matrix, truth, weights, folds(examples)[labelled])
    handicap = _handicap(truth[rows], logits, names == OTHER)
    found = names[np.argmax(logits - handicap, axis=1)]
    figures = label_figures(names[truth[rows]].tolist(), found.tolist()) if len(rows) else {}

    coefficients, bias = _fit(matrix, truth, weights)
    token_weights = dict(zip(features.tokens, features.token_weights(coefficients), strict=True))
    Classifier.linear(names.tolist(), token_weights, bias - handicap, PREPARATION).save(folder, KIND, held_out=figures)
    return figures


def _names(labels: NDArray[np.object_]) -> NDArray[np.object_]:
    names = np.unique(labels)
    check_labels(set(names))
    for name in names:
        if not re.fullmatch(r"[\w-]+", name):
            raise InputError(f"the label {name!r} will name a folder, so it may hold only letters, digits, _ and -")
        if name != OTHER and name.lower() == OTHER:
            raise InputError(f"write the label {name!r} as {OTHER!r}")
    return names


def _fit(matrix: sparse.csr_array, truth: NDArray[np.intp], weights: NDArray[np.float64]) -> tuple[Matrix, Matrix]:
    """Coefficients with a column for each label, and a bias for each."""
    model = LogisticRegression(C=FREEDOM, tol=1e-5, max_iter=500).fit(matrix, truth, weights)
    if len(model.classes_) == 2:  # scikit-learn gives only the second label's logit
        return model.coef_.T * [0, 1], model.intercept_ * [0, 1]
    return model.coef_.T, model.intercept_


def _held_out_logits(
    matrix: sparse.csr_array, truth: NDArray[np.intp], weights: NDArray[np.float64], fold_of: NDArray[np.int64]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The sample rows that could be held out, and their logits. A fold that holds all of some label cannot be."""
    logits = np.full((len(truth), truth.max() + 1), np.nan)
    for fold in range(FOLDS):
        fitted, tested = fold_of != fold, (fold_of == fold) & (weights == SAMPLE)
        if tested.any() and len(set(truth[fitted])) == logits.shape[1]:
            coefficients, bias = _fit(matrix[fitted], truth[fitted], weights[fitted])
            logits[tested] = matrix[tested] @ coefficients + bias
    rows = np.flatnonzero(~np.isnan(logits[:, 0]))
    return rows, logits[rows]


def _handicap(truth: NDArray[np.intp], logits: NDArray[np.float64], is_other: NDArray[np.bool_]) -> NDArray[np.float64]:
    """What to take off each label's logit for the best mean F1 of the domains; of equals, the least."""
    domains = [label for label in np.unique(truth) if not is_other[label]]
    if not domains:
        return np.zeros(len(is_other))
    guesses = (np.argmax(logits - handicap * is_other, axis=1) for handicap in HANDICAPS)
    curve = [f1_score(truth, found, labels=domains, average="macro", zero_division=0) for found in guesses]
    smooth = np.convolve(curve, np.ones(SMOOTHING), "same")
    return min(HANDICAPS[np.isclose(smooth, smooth.max())], key=abs) * is_other

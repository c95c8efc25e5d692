"""Fit a domain model's word weights, and cross-validate them to weigh its evidence and to measure it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from lpdata.models.domain import OTHER
from lpdata.models.domain.blending import fit_blend
from lpdata.models.domain.features import PREPARATION, Features
from lpdata.models.domain.model import Blend, Documents, DomainModel, Floats, Reading
from lpdata.models.domain.themes import Themes
from lpdata.models.support.classifier import Classifier, check_labels
from lpdata.models.support.datasets import read_rows
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import FOLDS, folds, label_figures

FREEDOM = 7  # scikit-learn's C


class Role(StrEnum):
    SAMPLE = auto()  # only these examples stand for the corpus, so only they set the blend and give the figures
    BORDERLINE = auto()
    BACKGROUND = auto()
    UNLABELLED = auto()


WEIGHTS = {Role.SAMPLE: 1.0, Role.BORDERLINE: 0.5, Role.BACKGROUND: 0.05, Role.UNLABELLED: 0.0}


def with_roles(groups: Mapping[Role, pa.Table]) -> pa.Table:
    """Join the tables into one, with each row's `role`."""
    tables = [table.append_column("role", pa.repeat(role.value, len(table))) for role, table in groups.items()]
    return pa.concat_tables(tables, promote_options="default")


def read_host_words(files: Sequence[Path]) -> dict[str, list[str]]:
    """Each row's `text` holds words that suggest its `label` when a host contains them."""
    words: dict[str, list[str]] = {}
    for row in read_rows(files, ["text", "label"]):
        words.setdefault(row["label"], []).extend(row["text"].lower().split())
    return words


def train(
    examples: pa.Table,
    documents: Documents,
    folder: Path,
    term_lists: Sequence[str],
    host_words: Mapping[str, Sequence[str]],
) -> tuple[dict[str, Any], NDArray[np.object_]]:
    """Fit a model and save it. The `examples` give each document's `text`, `label`, `url` and `role`.

    The result is the sample's figures, and each example's label by a model that never saw its site (or None).
    """
    labels = examples["label"].to_numpy()
    roles = examples["role"].to_numpy()
    labelled = roles != Role.UNLABELLED
    names = _names(labels[labelled])
    reading = Reading(names.tolist(), _checked(host_words, names))
    features = Features.of(documents.texts, labels, term_lists)
    fitter = _Fitter(features, labels, np.array([WEIGHTS[role] for role in roles]))

    evidence, held_out = _held_out_evidence(fitter, reading, documents, np.where(labelled, folds(examples), -1))
    in_sample = roles[held_out] == Role.SAMPLE
    truth = np.searchsorted(names, labels[held_out[in_sample]])
    blend = fit_blend(evidence[in_sample], truth, np.flatnonzero(names != OTHER))
    found = np.full(len(labels), None)
    found[held_out] = names[np.argmax(evidence @ np.array(blend), axis=1)]
    figures = label_figures(names[truth].tolist(), found[held_out[in_sample]].tolist()) if len(truth) else {}

    DomainModel(fitter.fit(np.flatnonzero(labelled)), reading, blend).save(folder, held_out=figures)
    Themes.of(features, labelled & (labels != OTHER)).save(folder)
    return figures, found


def check_name(name: str) -> None:
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"the label {name!r} will name a folder, so it may hold only letters, digits, _ and -")
    if name != OTHER and name.lower() == OTHER:
        raise InputError(f"write the label {name!r} as {OTHER!r}")


def _names(labels: NDArray[np.object_]) -> NDArray[np.object_]:
    names = np.unique(labels)
    check_labels(set(names))
    for name in names:
        check_name(name)
    return names


def _checked(host_words: Mapping[str, Sequence[str]], names: NDArray[np.object_]) -> Mapping[str, Sequence[str]]:
    for label in host_words:
        if label not in names:
            raise InputError(f"the host words name the label {label!r}, which no example has; correct or remove it")
    return host_words


@dataclass(frozen=True)
class _Fitter:
    features: Features
    labels: NDArray[np.object_]
    weights: Floats

    def fit(self, rows: NDArray[np.intp]) -> Classifier:
        regression = LogisticRegression(C=FREEDOM, tol=1e-5, max_iter=500)
        regression.fit(self.features.matrix(rows), self.labels[rows], self.weights[rows])
        coefficients = regression.coef_.T
        bias = regression.intercept_
        if len(regression.classes_) == 2:  # scikit-learn gives only the second label's logit
            coefficients = coefficients * [0, 1]
            bias = bias * [0, 1]
        weights = dict(zip(self.features.tokens, self.features.token_weights(coefficients), strict=True))
        return Classifier.linear(regression.classes_.tolist(), weights, bias, PREPARATION)


def _held_out_evidence(
    fitter: _Fitter, reading: Reading, documents: Documents, fold_of: NDArray[np.int64]
) -> tuple[Floats, NDArray[np.intp]]:
    """Give the evidence and the rows of the examples that can be held out. A fold with all of a label cannot be."""
    evidence = [np.empty((0, len(reading.labels), len(Blend._fields)))]
    rows = [np.empty(0, np.intp)]
    for fold in range(FOLDS):
        fitted = np.flatnonzero((fold_of != fold) & (fold_of >= 0))
        tested = np.flatnonzero(fold_of == fold)
        if len(tested) and set(fitter.labels[fitted]) == set(reading.labels):
            evidence.append(reading.evidence(documents.take(tested), fitter.fit(fitted).logits))
            rows.append(tested)
    return np.concatenate(evidence), np.concatenate(rows)

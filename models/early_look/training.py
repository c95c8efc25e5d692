"""Distil the early look from the domain models' verdicts on the extracted text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from lpdata.models.domain.model import Floats
from lpdata.models.support.holdout import FOLDS

WANTED = 0.4  # a page with this probability of a domain may get it, once its site has had a say


class Lessons(NamedTuple):
    """Each array has a row for each page."""

    described: Floats  # the features of each domain
    probabilities: Floats  # of each domain, by the teacher
    languages: NDArray[np.str_]
    fold_of: NDArray[np.int64]

    @classmethod
    def joined(cls, parts: Iterable["Lessons"]) -> "Lessons":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, rows: NDArray[np.bool_]) -> "Lessons":
        return Lessons(*(array[rows] for array in self))


def fit(lessons: Lessons, recall: Mapping[str, float]) -> tuple[Floats, dict[str, float]]:
    """Give the weights, and for each language the threshold that finds its share of the wanted pages."""
    is_wanted = lessons.probabilities >= WANTED
    regression = LogisticRegression(solver="newton-cholesky")
    weights = regression.fit(lessons.described.reshape(is_wanted.size, -1), is_wanted.ravel()).coef_[0].round(4)
    thresholds = {}
    for language, share in recall.items():
        wanted = lessons.described[is_wanted & (lessons.languages == language)[:, None]]
        thresholds[language] = round(float(np.quantile(wanted @ weights, 1 - share)), 4)
    return weights, thresholds


def passes_held_out(lessons: Lessons, recall: Mapping[str, float]) -> NDArray[np.bool_]:
    """Tell whether each page passes under weights and thresholds that never saw its site."""
    passes = np.empty(len(lessons.fold_of), np.bool_)
    for fold in range(FOLDS):
        is_tested = lessons.fold_of == fold
        weights, thresholds = fit(lessons.where(~is_tested), recall)
        tested = lessons.where(is_tested)
        passes[is_tested] = (tested.described @ weights).max(axis=1) >= [thresholds[code] for code in tested.languages]
    return passes

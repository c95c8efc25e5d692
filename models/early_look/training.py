"""Distil the early look from the domain models' verdicts on the extracted text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from lpdata.models.domain.model import Floats
from lpdata.models.support.classifier import Probabilities
from lpdata.models.support.holdout import FOLDS

WANTED = 0.4  # a page with this probability of a domain may get it, once its site has had a say
REAL_RECALL = 0.992
MADE_UP_RECALL = 0.98  # texts that were set in other pages' frames are harder than real pages


class Lessons(NamedTuple):
    """Each array has a row for each page."""

    described: Floats  # the features of each domain
    probabilities: Probabilities  # of each domain, by the teacher
    languages: NDArray[np.str_]
    is_real: NDArray[np.bool_]
    fold_of: NDArray[np.int64]

    @classmethod
    def joined(cls, parts: Iterable["Lessons"]) -> "Lessons":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def where(self, rows: NDArray[np.bool_]) -> "Lessons":
        return Lessons._make(array[rows] for array in self)


def fit(lessons: Lessons) -> tuple[Floats, dict[str, float]]:
    """Give the weights, and for each language a threshold that finds enough wanted pages of both kinds.

    A language with few real pages cannot show how low its rare cases go, so each goes halfway to the lowest.
    """
    is_wanted = lessons.probabilities >= WANTED
    regression = LogisticRegression(solver="newton-cholesky")
    weights = regression.fit(lessons.described.reshape(is_wanted.size, -1), is_wanted.ravel()).coef_[0].round(4)
    promise = np.where(is_wanted, lessons.described @ weights, np.nan)
    own = {}
    for language in np.unique(lessons.languages).tolist():
        in_language = lessons.languages == language
        for_real = np.nanquantile(promise[in_language & lessons.is_real], 1 - REAL_RECALL)
        for_made_up = np.nanquantile(promise[in_language & ~lessons.is_real], 1 - MADE_UP_RECALL)
        own[language] = float(min(for_real, for_made_up))
    return weights, {language: round((threshold + min(own.values())) / 2, 4) for language, threshold in own.items()}


def passes_held_out(lessons: Lessons) -> NDArray[np.bool_]:
    """Tell whether each page passes under weights and thresholds that never saw its site."""
    passes = np.empty(len(lessons.fold_of), np.bool_)
    for fold in range(FOLDS):
        is_tested = lessons.fold_of == fold
        weights, thresholds = fit(lessons.where(~is_tested))
        least = [thresholds[language] for language in lessons.languages[is_tested]]
        passes[is_tested] = (lessons.described[is_tested] @ weights).max(axis=1) >= least
    return passes

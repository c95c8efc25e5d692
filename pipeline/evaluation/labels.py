"""Measure language and domain models against true labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.domain import OTHER
from lpdata.pipeline.evaluation.measures import Measures
from lpdata.pipeline.evaluation.tables import Figures, Tables, accuracy
from lpdata.stages.base import Mask

STEPS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def evaluate_language(truth: NDArray[Any], measures: Measures, min_score: float) -> Tables:
    """A document counts as found only if its score reaches `min_score`, as in a run."""
    found = measures["language"]
    scores = measures["language_score"]
    tables = {"Languages": _per_label(truth, np.where(scores >= min_score, found, ""))}
    for language in measures.languages:
        if language in truth:
            tables[f"{language}: as min_score moves"] = _curve(truth == language, found == language, scores, min_score)
    return tables


def evaluate_domain(truth: NDArray[Any], measures: Measures) -> Tables:
    tables = {}
    for language, rows in measures.by_language():
        labels = truth[rows]
        found = measures["domain"][rows]
        scores = measures["domain_score"][rows]
        tables[f"{language}: domains"] = _per_label(labels, found)
        names = sorted({*labels, *found})
        tables[f"{language}: what each label was taken for"] = [
            {"true label": label} | {name: int(((labels == label) & (found == name)).sum()) for name in names}
            for label in sorted(set(labels))
        ]
        for name in sorted(set(labels) - {OTHER}):
            tables[f"{language}: {name}, by least domain_score"] = _curve(labels == name, found == name, scores)
    return tables


def _per_label(truth: NDArray[Any], found: NDArray[Any]) -> list[Figures]:
    return [
        {"label": label, "examples": int((truth == label).sum())} | accuracy(truth == label, found == label)
        for label in sorted(set(truth))
    ]


def _curve(truth: Mask, found: Mask, scores: NDArray[np.float32], configured: float | None = None) -> list[Figures]:
    steps = STEPS if configured is None else sorted({*STEPS, configured})
    rows = [{"threshold": step} | accuracy(truth, found & (scores >= step)) for step in steps]
    return rows if configured is None else [row | {"configured": row["threshold"] == configured} for row in rows]

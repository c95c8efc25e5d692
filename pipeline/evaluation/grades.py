"""Measure a model's scores against grades."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError
from lpdata.pipeline.evaluation.measures import Measures
from lpdata.pipeline.evaluation.rules import rule_tables
from lpdata.pipeline.evaluation.tables import Figures, Tables, accuracy


def evaluate_grades(grades: NDArray[np.float64], measures: Measures, stage: str, pass_mark: float | None) -> Tables:
    """Without a `pass_mark`, the upper half of the range of grades is good."""
    from sklearn.metrics import roc_auc_score

    mark = float(grades.min() + grades.max()) / 2 if pass_mark is None else pass_mark
    scores = measures[f"{stage}_score"]
    tables: Tables = {}
    for language, found in measures.by_language():
        rows = found & ~np.isnan(scores)
        if rows.any():
            good = grades[rows] >= mark
            has_both_kinds = good.any() and not good.all()
            auc = round(float(roc_auc_score(good, scores[rows])), 4) if has_both_kinds else None
            figures: Figures = {"examples": len(good), "pass mark": mark, "good": int(good.sum()), "auc": auc}
            tables[f"{language}: {stage}_score"] = [figures]
            tables |= rule_tables(language, rows, measures, partial(accuracy, good))
    if not tables:
        raise InputError(f"no document got a {stage}_score; check {stage}.models")
    return tables

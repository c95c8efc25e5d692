"""How much each rule of a stage keeps, as its threshold moves."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.pipeline.evaluation.measures import Measures, Verdicts
from lpdata.pipeline.evaluation.tables import Figures, Tables, share
from lpdata.stages.base import Mask

Describe = Callable[[Mask], Figures]  # from which documents are kept, to the cells of a row
DROPPED_SHARES = np.array([0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])


def evaluate_rules(groups: NDArray[Any] | None, measures: Measures) -> Tables:
    """With `groups`, such as labels or sources, each share is also given for each group."""
    tables: Tables = {}
    for language, rows in measures.by_language():
        members = {} if groups is None else {f"kept: {name}": groups[rows] == name for name in np.unique(groups[rows])}
        tables |= rule_tables(language, rows, measures, partial(_shares, members))
    return tables


def rule_tables(language: str, rows: Mask, measures: Measures, describe: Describe) -> Tables:
    """The first table shows each rule as it is configured. A curve follows for each rule that has a threshold."""

    def row(kept: Mask) -> Figures:
        return {"kept": round(float(kept.mean()), 4)} | describe(kept)

    summary: list[Figures] = []
    tables = {f"{language}: rules": summary}
    for name, everywhere in measures.rules.items():
        verdicts = everywhere[rows]
        configured = _configured_threshold(verdicts)
        summary.append({"rule": name, "threshold": configured} | row(~verdicts.failed))
        if configured is not None:
            tables[f"{language}: as {name} moves"] = [
                {"threshold": step} | row(kept) | {"configured": step == configured}
                for step, kept in _curve(verdicts, configured).items()
            ]
    summary.append({"rule": "all together", "threshold": None} | row(measures.passed[rows]))
    return tables


def _configured_threshold(verdicts: Verdicts) -> float | None:
    """A rule has a threshold only if it held every document that it measured to the same number."""
    found = np.unique(verdicts.threshold[np.isfinite(verdicts.threshold) & np.isfinite(verdicts.value)])
    return float(f"{found[0]:.6g}") if len(found) == 1 else None


def _curve(verdicts: Verdicts, configured: float) -> dict[float, Mask]:
    """Mark what is kept at thresholds that drop about `DROPPED_SHARES`. They are rounded, to be copied to a config."""
    floor = _is_floor(verdicts)
    values = verdicts.value
    steps = np.quantile(values[np.isfinite(values)], DROPPED_SHARES if floor else 1 - DROPPED_SHARES)
    fails = np.less if floor else np.greater
    rounded = [float(f"{step:.3g}") for step in steps]
    curve = {step: ~fails(values, step) for step in rounded}
    return dict(sorted((curve | {configured: ~verdicts.failed}).items()))


def _is_floor(verdicts: Verdicts) -> bool:
    """A floor passes values above it, and fails those below."""
    above = verdicts.value > verdicts.threshold
    below = verdicts.value < verdicts.threshold
    return bool((verdicts.failed & below).any() or (above & ~verdicts.failed).any())


def _shares(members: dict[str, Mask], kept: Mask) -> Figures:
    return {name: share(kept, group) for name, group in members.items()}

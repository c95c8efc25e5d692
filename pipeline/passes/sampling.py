"""Gather the report's examples and histograms as documents pass through a stage."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from lpdata.pipeline.corpus.insights import DROPPED_EXAMPLES, PASSED_EXAMPLES, Example, Histogram, Insights
from lpdata.pipeline.records.schema import SCORES
from lpdata.stages.base import Check, Mask, Outcome, by_language
from lpdata.stages.optout import OptOut

SHOWN_CHARACTERS = 320
_GATHERED_CHARACTERS = SHOWN_CHARACTERS + 400  # masking comes before the last cut, which could halve an address


def observe(
    documents: pa.RecordBatch, stage: str, outcome: Outcome, first_failed: NDArray[np.intp], into: Insights
) -> None:
    # Text is quoted only once it has an id and has passed the opt-outs.
    quotable = "id" in documents.schema.names and stage != OptOut.name
    found = Insights()
    for position, check in enumerate(outcome.checks):
        name = f"{stage}/{check.rule}"
        if rows := _nearest(check, first_failed == position, into.dropped.get(name, []), DROPPED_EXAMPLES):
            found.dropped[name] = examples(documents, rows, quotable, check)
        if quotable and np.ndim(check.value):
            survivors = (first_failed < 0) & np.isfinite(check.value)
            if rows := _nearest(check, survivors, into.passed.get(name, []), PASSED_EXAMPLES):
                found.passed[name] = examples(documents, rows, quotable, check)
    for score in set(SCORES) & set(outcome.columns):
        scores = documents[score].to_numpy(zero_copy_only=False)
        for language, members in by_language(documents):
            found.histograms[f"{score}/{language}"] = _histogram(scores, members, outcome)
    into.add(found)


def examples(documents: pa.RecordBatch, rows: list[int], quotable: bool, check: Check | None = None) -> list[Example]:
    def cell(name: str, row: int) -> str | None:
        return documents[name][row].as_py() if name in documents.schema.names else None

    def opening(row: int) -> str | None:
        return pc.utf8_slice_codeunits(documents["text"][row], 0, _GATHERED_CHARACTERS).as_py() if quotable else None

    return [
        Example(
            id=cell("id", row),
            url=cell("url", row),
            language=cell("language", row),
            text=opening(row),
            value=_at(check.value, row) if check else None,
            threshold=_at(check.threshold, row) if check else None,
        )
        for row in rows
    ]


def _nearest(check: Check, eligible: Mask, known: list[Example], most: int) -> list[int]:
    """The eligible rows that are nearer to the threshold than the examples in hand."""
    rows = np.flatnonzero(eligible)
    if not len(rows):
        return []
    gaps = np.abs(np.subtract(check.value, check.threshold, dtype=np.float64))
    distances = np.nan_to_num(np.broadcast_to(gaps, len(eligible))[rows])
    nearest = np.argsort(distances, kind="stable")[:most]
    if len(known) == most:
        nearest = nearest[distances[nearest] < known[-1].distance]
    return rows[nearest].tolist()


def _histogram(scores: NDArray[np.float32], members: NDArray[np.intp], outcome: Outcome) -> Histogram:
    """A score counts at the start of its bin. Bins start at the threshold, and widen with the distance from it."""
    on_score = (check for check in outcome.checks if np.array_equal(check.value, scores, equal_nan=True))
    threshold = next((found for check in on_score if (found := _at(check.threshold, members[0])) is not None), None)
    gaps = scores[members].astype(np.float64) - (threshold or 0)
    gaps = gaps[np.isfinite(gaps)]
    step = 10 ** (np.floor(np.log10(np.maximum(np.abs(gaps), 0.1))) - 1)
    bins, counts = np.unique(np.round((threshold or 0) + np.floor(gaps / step) * step, 4), return_counts=True)
    return Histogram(counts=Counter(dict(zip(bins.tolist(), counts.tolist(), strict=True))), threshold=threshold)


def _at(measures: ArrayLike, row: int) -> float | None:
    array = np.asarray(measures)
    value = float(array[row] if array.ndim else array)
    return value if np.isfinite(value) else None

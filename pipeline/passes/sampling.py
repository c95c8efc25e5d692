"""Gather the report's examples, histograms and profiles as documents pass through the stages and are written."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from lpdata.pipeline.corpus.abuse import may_have_examples
from lpdata.pipeline.corpus.insights import (
    DROPPED_EXAMPLES,
    KEPT_EXAMPLES,
    PASSED_EXAMPLES,
    Example,
    Histogram,
    Insights,
    are_abusive,
)
from lpdata.pipeline.corpus.profiles import Profile
from lpdata.pipeline.records.batches import conform, count_values, with_columns
from lpdata.pipeline.records.schema import SCORES
from lpdata.stages.base import Check, Mask, Outcome, by_language
from lpdata.stages.pii import mask_urls

_SHOWN_CHARACTERS = 320
_SHOWN = pa.schema(dict.fromkeys(["id", "url", "language", "text"], pa.string()))
_FARM = "farm"


class _Choice(NamedTuple):
    """These rows of a batch are to illustrate a rule."""

    name: str
    check: Check
    rows: list[int]

    def measured(self, examples: dict[int, Example]) -> list[Example]:
        """Give the rows that may be shown, each with the rule's value and threshold."""
        return [examples[row].model_copy(update=self._measures(row)) for row in self.rows if row in examples]

    def _measures(self, row: int) -> dict[str, float | None]:
        return {"value": _at(self.check.value, row), "threshold": _at(self.check.threshold, row)}


def observe(
    documents: pa.RecordBatch, stage: str, outcome: Outcome, first_failed: NDArray[np.intp], into: Insights
) -> None:
    """Note what one stage made of a batch."""
    # A document gets its id once it has passed the opt-outs and has been masked.
    quotable = "id" in documents.schema.names
    dropped: list[_Choice] = []
    passed: list[_Choice] = []
    for position, check in enumerate(outcome.checks):
        name = f"{stage}/{check.rule}"
        if not may_have_examples(name):
            continue
        if rows := _nearest(check, first_failed == position, into.dropped.get(name, []), DROPPED_EXAMPLES):
            dropped.append(_Choice(name, check, rows))
        if quotable and np.ndim(check.value):
            survivors = (first_failed < 0) & np.isfinite(check.value)
            if rows := _nearest(check, survivors, into.passed.get(name, []), PASSED_EXAMPLES):
                passed.append(_Choice(name, check, rows))
    examples = _examples(documents, (row for choice in (*dropped, *passed) for row in choice.rows), quotable)
    found = Insights(
        dropped={choice.name: choice.measured(examples) for choice in dropped},
        passed={choice.name: choice.measured(examples) for choice in passed},
    )
    for score in set(SCORES) & set(outcome.columns):
        scores = documents[score].to_numpy(zero_copy_only=False)
        for language, members in by_language(documents):
            found.histograms[f"{score}/{language}"] = _histogram(scores, members, outcome)
    into.add(found)


def observe_kept(documents: pa.RecordBatch, cell: str, into: Insights) -> None:
    """Note a batch of corpus rows of one `language/domain`. Ids are hashes, so the lowest are a fair sample."""
    first_rows = range(min(len(documents), 2 * KEPT_EXAMPLES))
    kept = list(_examples(documents, first_rows, quotable=True).values())
    into.add(Insights(kept={cell: kept}, profiles={cell: Profile.of(documents)}))


def observe_dropped(rows: pa.RecordBatch, into: Insights) -> None:
    """Note a batch of ledger rows, to name the sites that were dropped as content farms."""
    farmed = rows["site"].filter(pc.match_substring(rows["rule"], _FARM))
    into.add(Insights(farms=Counter(count_values(farmed))))


def _examples(documents: pa.RecordBatch, wanted: Iterable[int], quotable: bool) -> dict[int, Example]:
    """Abusive pages are left out. Addresses are masked here, since some stages come before the masking."""
    rows = sorted(set(wanted))
    if not rows:
        return {}
    shown = conform(documents, _SHOWN).take(pa.array(rows, pa.int64()))
    columns = {
        "url": mask_urls(shown["url"]),
        "text": pc.utf8_slice_codeunits(shown["text"], 0, _SHOWN_CHARACTERS) if quotable else pa.nulls(len(shown)),
    }
    examples = [Example(**fields) for fields in with_columns(shown, columns).to_pylist()]
    verdicts = zip(rows, examples, are_abusive(examples), strict=True)
    return {row: example for row, example, is_abusive in verdicts if not is_abusive}


def _nearest(check: Check, eligible: Mask, known: list[Example], most: int) -> list[int]:
    """These are the eligible rows that are nearer to the threshold than the examples in hand."""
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
    histogram = Histogram()
    for check in outcome.checks:
        threshold = _at(check.threshold, members[0])
        if threshold is not None and np.array_equal(check.value, scores, equal_nan=True):
            histogram = Histogram(threshold=threshold, drops_above=check.rule.startswith("max_"))
            break
    origin = histogram.threshold or 0
    gaps = scores[members].astype(np.float64) - origin
    gaps = gaps[np.isfinite(gaps)]
    widths = 10 ** (np.floor(np.log10(np.maximum(np.abs(gaps), 0.1))) - 1)
    starts = np.round(origin + np.floor(gaps / widths) * widths, 4)
    histogram.counts.update(starts.tolist())
    return histogram


def _at(measures: ArrayLike, row: int) -> float | None:
    array = np.asarray(measures)
    value = float(array[row] if array.ndim else array)
    return value if math.isfinite(value) else None

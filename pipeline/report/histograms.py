"""Counts by score, as a bounded number of bars that never straddle the threshold."""

from collections import Counter
from itertools import accumulate, count
from math import isfinite
from typing import NamedTuple

from lpdata.pipeline.corpus.insights import Histogram

MOST_BARS = 52
TAIL = 0.01  # a few garbled pages score thousands below the rest, so the lowest share one bar
UNIT = 100  # scores are counted in hundredths


class Bar(NamedTuple):
    start: float
    end: float  # inclusive
    documents: int
    dropped: bool


class Chart(NamedTuple):
    bars: list[Bar]
    threshold: float | None
    open_ended: bool  # the first bar also holds all lower scores


def chart_of(histogram: Histogram) -> Chart | None:
    counts = {round(score * UNIT): n for score, n in sorted(histogram.counts.items()) if isfinite(score) and n}
    if not counts:
        return None
    threshold = histogram.threshold if histogram.threshold is not None and isfinite(histogram.threshold) else None
    cut = None if threshold is None else round(threshold * UNIT)
    low, high = _shown_range(counts, cut)
    origin = cut or 0
    finest = max(len(str(abs(high - 1))) - 2, 0)  # scores come with two significant digits, and finer bars leave gaps
    widths = (digit * 10**power for power in count(finest) for digit in (1, 2, 5))
    width = next(width for width in widths if (high - origin) // width - (low - origin) // width < MOST_BARS)
    starts = range(low - (low - origin) % width, high + 1, width)
    heights: Counter[int] = Counter()
    for score, documents in counts.items():
        heights[max(score - (score - origin) % width, starts[0])] += documents
    bars = [
        Bar(max(at, low) / UNIT, min(at + width - 1, high) / UNIT, heights[at], cut is not None and at < cut)
        for at in starts
    ]
    return Chart(bars, threshold, min(counts) < low)


def _shown_range(counts: dict[int, int], cut: int | None) -> tuple[int, int]:
    """Probabilities are shown from 0 to 1. The threshold is always in range, and what it keeps is never squeezed."""
    low, high = min(counts), max(counts)
    if low >= 0 and high <= UNIT:
        low, high = 0, UNIT
    else:
        tail = TAIL * sum(counts.values())
        low = next(score for score, seen in zip(counts, accumulate(counts.values()), strict=True) if seen > tail)
    if cut is None:
        return low, high
    low = max(low, cut - 2 * max(high - cut, UNIT))
    return min(low, cut - 1 if min(counts) < cut else cut), max(high, cut)

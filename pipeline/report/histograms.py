"""Turn counts by score into a bounded number of bars that never straddle the threshold."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, count
from math import isfinite
from typing import NamedTuple

from lpdata.pipeline.corpus.insights import Histogram

MOST_BARS = 52
TAIL = 0.01  # A few garbled pages score thousands below the rest, so the lowest share one bar.
UNIT = 100  # Scores are counted in hundredths.


class Bar(NamedTuple):
    start: float
    end: float  # inclusive
    documents: int
    dropped: bool


class Chart(NamedTuple):
    bars: list[Bar]
    threshold: float | None
    bars_below: int  # the threshold
    open_ended: bool  # whether the first bar also holds all lower scores


def chart_of(histogram: Histogram, most_bars: int = MOST_BARS) -> Chart | None:
    counts: Counter[int] = Counter()
    for score, documents in sorted(histogram.counts.items()):
        if isfinite(score) and documents:
            counts[round(score * UNIT)] += documents
    if not counts:
        return None
    cut = None if histogram.threshold is None else round(histogram.threshold * UNIT)
    low, high = _shown_range(counts, cut)
    origin = cut or 0
    width = _bar_width(low, high, origin, most_bars)
    starts = range(low - (low - origin) % width, high + 1, width)
    heights: Counter[int] = Counter()
    for hundredths, documents in counts.items():
        heights[max(hundredths - (hundredths - origin) % width, starts[0])] += documents
    below = [start for start in starts if cut is not None and start < cut]
    bars = []
    for start in starts:
        is_dropped = cut is not None and (start in below) != histogram.drops_above
        bars.append(Bar(max(start, low) / UNIT, min(start + width - 1, high) / UNIT, heights[start], is_dropped))
    return Chart(bars, histogram.threshold, len(below), open_ended=min(counts) < low)


def _bar_width(low: int, high: int, origin: int, most_bars: int) -> int:
    finest = max(len(str(abs(high - 1))) - 2, 0)  # Scores have two significant digits, and finer bars leave gaps.
    widths = (digit * 10**power for power in count(finest) for digit in (1, 2, 5))
    return next(width for width in widths if (high - origin) // width - (low - origin) // width < most_bars)


def _shown_range(counts: Mapping[int, int], cut: int | None) -> tuple[int, int]:
    """Probabilities are shown from 0 to 1. The threshold is always in range, and what it keeps is never squeezed."""
    low = min(counts)
    high = max(counts)
    if low >= 0 and high <= UNIT:
        low = 0
        high = UNIT
    else:
        tail = TAIL * sum(counts.values())
        low = next(score for score, seen in zip(counts, accumulate(counts.values()), strict=True) if seen > tail)
    if cut is None:
        return low, high
    low = max(low, cut - 2 * max(high - cut, UNIT))
    has_scores_below = min(counts) < cut
    return min(low, cut - has_scores_below), max(high, cut)

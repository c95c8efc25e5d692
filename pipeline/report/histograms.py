"""Counts by score, as a bounded number of bars that never straddle the threshold."""

from collections import Counter
from itertools import accumulate, count
from math import isfinite
from typing import NamedTuple

from pipeline.insights import Histogram

MOST_BARS = 40
TAIL = 0.01  # a few garbled pages score thousands below the rest, so the lowest share one bar
UNIT = 100  # scores are counted in hundredths


class Bar(NamedTuple):
    start: float
    end: float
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
    tail = TAIL * sum(counts.values())
    low = next(score for score, seen in zip(counts, accumulate(counts.values()), strict=True) if seen > tail)
    high, origin = max(counts), round((threshold or 0) * UNIT)
    if threshold is not None:
        span = max(high, origin) - origin
        low = min(max(low, origin - 2 * span) if span else low, origin - 1)
        high = max(high, origin)
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in widths if (high - origin) // width - (low - origin) // width < MOST_BARS)
    first, last = (low - origin) // width, (high - origin) // width
    heights: Counter[int] = Counter()
    for score, documents in counts.items():
        heights[max((score - origin) // width, first)] += documents
    bars = [
        Bar((origin + i * width) / UNIT, (origin + (i + 1) * width) / UNIT, heights[i], threshold is not None and i < 0)
        for i in range(first, last + 1)
    ]
    return Chart(bars, threshold, min(counts) < origin + first * width)

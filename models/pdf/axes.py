"""Remove the numbers along the axes of charts, which say nothing without the picture."""

import re
from itertools import groupby, pairwise

from lpdata.models.pdf.rows import Table
from lpdata.models.pdf.spans import Span

_TICK = re.compile(r"[-−]?\d{1,9}(?:,\d{3})*(?:\.\d+)?%?")
_FEWEST_TICKS = 4


def without_axes(items: list[Span | Table]) -> list[Span | Table]:
    """An axis is a run of lines, each a bare number, that rise or fall by a constant step."""
    numbers = [(at, _value(item.text)) for at, item in enumerate(items) if isinstance(item, Span) and _is_tick(item)]
    steps = [(at, round(later - value, 6) if to == at + 1 else 0) for (at, value), (to, later) in pairwise(numbers)]
    ticks: set[int] = set()
    for step, run in groupby(steps, key=lambda pair: pair[1]):
        places = [at for at, _ in run]
        if step and len(places) + 1 >= _FEWEST_TICKS:
            ticks.update(range(places[0], places[-1] + 2))
    return [item for at, item in enumerate(items) if at not in ticks] if ticks else items


def _is_tick(span: Span) -> bool:
    return len(span.text) < 16 and _TICK.fullmatch(span.text) is not None


def _value(text: str) -> float:
    return float(text.replace("−", "-").replace(",", "").removesuffix("%"))

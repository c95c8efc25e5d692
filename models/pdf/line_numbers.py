"""Remove the line numbers of pleadings, bills, transcripts and drafts."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from lpdata.models.pdf.spans import Sheet, Span

_FEWEST_NUMBERS = 8
_FEWEST_ON_RULED_PAPER = 20


def remove_line_numbers(sheets: Sequence[Sheet]) -> None:
    """A page with few lines loses their numbers only if a fuller page has its own at the same place."""
    columns = [_counting_column(sheet) for sheet in sheets]
    full_pages = [column for column in columns if len(column) >= _FEWEST_ON_RULED_PAPER and column[0].text == "1"]
    ruled = Counter(map(len, full_pages))
    edges: set[int] = set()
    for sheet, column in zip(sheets, columns, strict=True):
        is_new = len(column) >= _FEWEST_NUMBERS and round(column[0].right) not in edges
        if is_new and _numbers_lines(column, sheet, recurs=ruled[len(column)] > 1):
            edges.update(round(span.right) + shift for span in column for shift in range(-2, 3))
    for sheet, column in zip(sheets, columns, strict=True):
        if column and round(column[0].right) in edges:
            numbers = set(map(id, column))
            sheet[:] = [span for span in sheet if id(span) not in numbers]


def _counting_column(sheet: Sheet) -> list[Span]:
    """Return the bare numbers that stand to the left of all the text beside them, if they count up."""
    numbers = [span for span in sheet if span.text.isdecimal() and len(span.text) <= 4]
    if not numbers:
        return []
    leftmost = min(numbers, key=attrgetter("left"))
    column = sorted((span for span in numbers if span.left < leftmost.right), key=attrgetter("baseline"))
    steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(column)]
    top = column[0].baseline - 1
    bottom = column[-1].baseline + 1
    is_outside = not any(
        span.left < leftmost.right and top < span.baseline < bottom and not span.text.isdecimal() for span in sheet
    )
    return column if is_outside and steps.count(1) >= 0.85 * len(steps) else []


def _numbers_lines(column: list[Span], sheet: Sheet, recurs: bool) -> bool:
    """The rows of a table and the items of a list are numbered too, but unlike lines.

    Those numbers do not start again on each page, none stands beside an empty line, and no sentence runs through them.
    """
    steps = sorted(lower.baseline - upper.baseline for upper, lower in pairwise(column))
    if steps[len(steps) * 2 // 3] > 1.2 * steps[len(steps) // 4]:
        return False
    top = column[0].baseline - 1
    bottom = column[-1].baseline + 1
    beside = [span for span in sheet if top < span.baseline < bottom and span.left > column[0].right]
    lines = len({round(span.baseline) for span in beside})
    run_on = sum(
        lower.text[0].islower() and (len(upper.text) > 40 or not upper.text[0].islower())
        for upper, lower in pairwise(beside)
    )
    is_prose = len(beside) < 1.5 * lines and run_on >= max(2, lines / 8)
    numbers_empty_lines = len(column) >= _FEWEST_ON_RULED_PAPER and 0 < lines < len(column) - 2
    return is_prose or numbers_empty_lines or (recurs and len(beside) < 1.8 * lines)

"""Remove what stands in the margins: line numbers, page numbers, and running headers and footers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from lpdata.models.pdf.spans import Span

Sheet = list[Span]
"""These are the spans of one page that are turned the same way."""

_FEWEST_LINE_NUMBERS = 8
_DEEPEST_LINE = 4  # from the edge, that can be a running one
_COMMON_SHARE = 0.35  # of the pages; left and right pages may each have their own header
_ISOLATING_GAP = 1.7  # ems

_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[|]?(?:page|p\.)?(?:(?:[a-z]-)?\d{1,4}|(?=[xvi])x{0,3}(?:ix|iv|v?i{0,3}))(?:(?:/|of)\d{1,4})?(?:쪽|페이지)?[-–—)\]|]?",
    re.IGNORECASE,
)
_PAGE_STAMP = re.compile(r"(?:Page|Pg):?\d+of\d+")


def remove_line_numbers(sheets: Sequence[Sheet]) -> None:
    """A page with few lines loses their numbers only if a fuller page has its own at the same place."""
    candidates = [_counting_column(sheet) for sheet in sheets]
    proven = [column for sheet, column in zip(sheets, candidates, strict=True) if _numbers_lines(column, sheet)]
    edges = {round(span.right) for column in proven for span in column}
    for sheet, column in zip(sheets, candidates, strict=True):
        if column and edges.intersection(range(round(column[0].right) - 2, round(column[0].right) + 3)):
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


def _numbers_lines(column: list[Span], sheet: Sheet) -> bool:
    """The rows of a table and the items of a list are numbered too, but no sentence runs on through them."""
    if len(column) < _FEWEST_LINE_NUMBERS:
        return False
    steps = sorted(lower.baseline - upper.baseline for upper, lower in pairwise(column))
    if steps[len(steps) * 2 // 3] > 1.2 * steps[len(steps) // 4]:
        return False
    top = column[0].baseline - 1
    bottom = column[-1].baseline + 1
    beside = [span for span in sheet if top < span.baseline < bottom and span.left > column[0].right]
    lines = len({round(span.baseline) for span in beside})
    run_on = sum(
        (lower.text[0].islower() and not upper.text[0].islower()) or (len(upper.text) > 40 and lower.text[0].islower())
        for upper, lower in pairwise(beside)
    )
    return len(beside) < 1.5 * lines and run_on >= max(2, lines / 8)


@dataclass(slots=True)
class _EdgeLine:
    spans: list[Span]
    text: str  # without spaces
    is_isolated: bool  # from the next line inwards
    keys: list[Hashable]  # a line that shares one of these with it is the same line


def remove_running_lines(sheets: Sequence[Sheet]) -> None:
    """Peel lines off the top and the bottom of each sheet, for as long as they are running ones."""
    edges = [(sheet, list(_edge_lines(sheet, from_top))) for sheet in sheets if sheet for from_top in (True, False)]
    pages_with: defaultdict[Hashable, set[int]] = defaultdict(set)
    for sheet, lines in edges:
        for line in lines:
            for key in line.keys:
                pages_with[key].add(sheet[0].page)
    common = max(2, _COMMON_SHARE * len({sheet[0].page for sheet in sheets if sheet}))
    running = set()
    for _, lines in edges:
        for depth, line in enumerate(lines):
            if not _is_running(line, pages_with, common, is_outermost=not depth):
                break
            running.update(map(id, line.spans))
    for sheet in sheets:
        sheet[:] = [span for span in sheet if id(span) not in running]


def _edge_lines(sheet: Sheet, from_top: bool) -> Iterator[_EdgeLine]:
    ordered = sorted(sheet, key=attrgetter("baseline"), reverse=not from_top)
    start = 0
    for _ in range(_DEEPEST_LINE):
        if start == len(ordered):
            return
        first = ordered[start]
        stop = start + 1
        while stop < len(ordered) and abs(ordered[stop].baseline - first.baseline) < 0.5 * first.size:
            stop += 1
        spans = sorted(ordered[start:stop], key=attrgetter("left"))
        text = "".join([span.text for span in spans]).replace(" ", "")
        gap = abs(ordered[stop].baseline - first.baseline) if stop < len(ordered) else float("inf")
        yield _EdgeLine(spans, text, gap > _ISOLATING_GAP * first.size, _keys(spans, text))
        start = stop


def _keys(spans: list[Span], text: str) -> list[Hashable]:
    """A line recurs with the same text, or with the same words and a number that keeps step with the page's."""
    keys: list[Hashable] = [text]
    numbers = _NUMBER.findall(" ".join([span.text for span in spans]))
    if numbers and len(spans) <= 8:
        words = _NUMBER.sub("", text)
        height = round(spans[0].size)
        keys += [(words, height, int(number) - spans[0].page) for number in numbers]
    return keys


def _is_running(line: _EdgeLine, pages_with: dict[Hashable, set[int]], common: float, is_outermost: bool) -> bool:
    first = line.spans[0]
    same_text = pages_with[line.keys[0]]
    in_step = max((len(pages_with[key]) for key in line.keys[1:]), default=0)
    if in_step >= common or (in_step >= 3 and line.is_isolated and is_outermost):
        return True
    if line.is_isolated and (is_outermost or in_step > 1) and _is_page_number(line):
        return True
    # A table's header or a title may recur too, so such a line stays where it first stands.
    is_repeat = first.page > min(same_text)
    if len(same_text) >= common:
        return is_repeat or (len(line.spans) < 3 and (first.page > 0 or line.is_isolated))
    is_label = len(line.text) >= 8 and len(line.spans) < 3 and line.text[-1] not in ".:;])>"
    return len(same_text) >= 3 and is_repeat and line.is_isolated and is_label


def _is_page_number(line: _EdgeLine) -> bool:
    if len(line.spans) <= 3 and _PAGE_NUMBER.fullmatch(line.text):
        return True
    return len(line.text) < 120 and _PAGE_STAMP.search(line.text) is not None

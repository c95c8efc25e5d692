"""Remove page numbers, and running headers and footers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from lpdata.models.pdf import cues
from lpdata.models.pdf.spans import Sheet, Span

_DEEPEST_LINE = 4  # from the edge, that can be a running one
_COMMON_SHARE = 0.35  # of the pages; left and right pages may each have their own header
_MANY_PAGES = 5
_LONGEST_NUMBERED_HEADING = 20  # characters; each page may be one "Week 3" or "Exhibit 12"
_HEADING_SIZE = 1.15  # times that of the body
_ISOLATING_GAP = 1.7  # ems

_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[|]?(?:page|p\.)?(?:(?:[a-z]-)?\d{1,4}|(?=[xvi])x{0,3}(?:ix|iv|v?i{0,3}))(?:(?:/|of)\d{1,4})?(?:쪽|페이지)?[-–—)\]|]?",
    re.IGNORECASE,
)
_PAGE_STAMP = re.compile(r"(?:Page|Pg):?\d+of\d+")


@dataclass(slots=True)
class _EdgeLine:
    spans: list[Span]
    text: str  # without spaces
    is_isolated: bool  # from the next line inwards
    is_at_top: bool
    is_heading: bool  # by its size
    keys: list[Hashable]  # a line that shares one of these with it is the same line


def remove_running_lines(sheets: Sequence[Sheet]) -> None:
    """Peel lines off the top and the bottom of each sheet, for as long as they are running ones."""
    pages = len({sheet[0].page for sheet in sheets if sheet})
    orders = [sorted(sheet, key=attrgetter("baseline")) for sheet in sheets]
    edges = [_lines_from_edge(spans) for order in orders for spans in (order, order[::-1])]
    pages_with: defaultdict[Hashable, set[int]] = defaultdict(set)
    running: set[int] = set()
    for depth in range(_DEEPEST_LINE):
        lines = [(edge, line) for edge in edges if (line := next(edge, None))]
        for _, line in lines:
            for key in line.keys:
                pages_with[key].add(line.spans[0].page)
        edges = []
        for edge, line in lines:
            if _is_running(line, pages_with, pages, is_outermost=not depth):
                running.update(map(id, line.spans))
                edges.append(edge)
            elif not depth and len(pages_with[line.text]) > 1:  # it stays here alone, and shields no other
                edges.append(edge)
    for sheet in sheets:
        sheet[:] = [span for span in sheet if id(span) not in running]


def _lines_from_edge(ordered: list[Span]) -> Iterator[_EdgeLine]:
    start = 0
    while start < len(ordered):
        first = ordered[start]
        stop = start + 1
        while stop < len(ordered) and abs(ordered[stop].baseline - first.baseline) < 0.5 * first.size:
            stop += 1
        spans = sorted(ordered[start:stop], key=attrgetter("left"))
        text = "".join([span.text for span in spans]).replace(" ", "")
        is_isolated = stop == len(ordered) or abs(ordered[stop].baseline - first.baseline) > _ISOLATING_GAP * first.size
        is_heading = first.size > _HEADING_SIZE * ordered[len(ordered) // 2].size and len(spans) == 1
        is_at_top = first.baseline < ordered[-1].baseline
        yield _EdgeLine(spans, text, is_isolated, is_at_top, is_heading, _keys(spans, text))
        start = stop


def _keys(spans: list[Span], text: str) -> list[Hashable]:
    """A line recurs with the same text, or with the same words and a number that keeps step with the page's."""
    keys: list[Hashable] = [text]
    numbers = _NUMBER.findall(" ".join([span.text for span in spans]))
    words = _NUMBER.sub("", text) if numbers else text
    if len(numbers) <= 3 or len(words) > 3 * len(numbers):  # a row of figures could keep step by chance
        height = round(spans[0].size)
        keys += [(words, height, int(number) - spans[0].page) for number in numbers]
    return keys


def _is_running(line: _EdgeLine, pages_with: dict[Hashable, set[int]], pages: int, is_outermost: bool) -> bool:
    common = max(2, _COMMON_SHARE * pages)
    same_text = pages_with[line.text]
    in_step = max((len(pages_with[key]) for key in line.keys[1:]), default=0)
    is_numbered = in_step >= common or (in_step >= 3 and line.is_isolated and is_outermost)
    if is_numbered and not (line.is_heading and len(line.text) < _LONGEST_NUMBERED_HEADING and line.text[0].isalpha()):
        return True
    if line.is_isolated and (is_outermost or in_step > 1) and _is_page_number(line):
        return True
    if len(same_text) >= common and len(line.spans) < 3:
        is_set_apart = line.is_isolated and (is_outermost or len(same_text) >= _MANY_PAGES)
        if is_set_apart or (len(same_text) >= _MANY_PAGES and min(same_text) > 0):
            return True
    return _is_repeated_heading(line, same_text, pages, common)


def _is_repeated_heading(line: _EdgeLine, same_text: set[int], pages: int, common: float) -> bool:
    """A table's header, a title or a sentence may recur too, so such a line stays where it first stands."""
    page = line.spans[0].page
    if page == min(same_text):
        return False
    if len(same_text) >= common and (len(same_text) >= _MANY_PAGES or len(line.spans) > 1):
        return True
    is_on_every_page = len(same_text) >= max(2, pages - 1)
    is_on_nearby_pages = len(same_text.intersection(range(page - 4, page + 5))) >= 3
    heads_chapter = line.is_at_top and line.is_isolated and is_on_nearby_pages
    return (is_on_every_page or heads_chapter) and _is_label(line)


def _is_label(line: _EdgeLine) -> bool:
    """A sentence or a numbered heading may stand at the edge of several pages by chance."""
    is_finished = line.text[-1] in ".:;])>"
    is_item = any(cues.opens_item(span.text) for span in line.spans)
    return len(line.text) >= 4 and len(line.spans) < 3 and not is_finished and not is_item


def _is_page_number(line: _EdgeLine) -> bool:
    if len(line.spans) <= 3 and _PAGE_NUMBER.fullmatch(line.text):
        return True
    return len(line.text) < 120 and _PAGE_STAMP.search(line.text) is not None

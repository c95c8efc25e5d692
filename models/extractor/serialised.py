"""Read ahead in lexbor's serialisation, which is balanced, in lower case, and has four escapes."""

from typing import Any

from numpy.typing import NDArray

from lpdata.models.extractor.markup import (
    BLANK,
    CLOSE,
    OPEN,
    SLASH,
    ZERO,
    find,
    is_digit,
    peek,
    read_tag,
    skip_blanks,
    step,
)
from lpdata.models.extractor.tags import BLOCK, KINDS, VOID, tag_ids
from lpdata.models.extractor.traits import AS_CELL
from lpdata.models.support.text import Bytes

_DOLLAR = ord("$")
_A, _PRE, _TABLE, _TD, _TH, _TR = tag_ids("a pre table td th tr")
# A longer cell of several lines lays out the page. Under a row of data, a cell may hold much more.
_LONGEST_CELL = 400
_LONGEST_LATER_CELL = 3000
_LONGEST_DECLARED_ROW = 6000  # bytes, with its tags
_LONGEST_MARK = 3  # digits
_MOST_INNER_LINKS = 2  # an inner table with more is a menu


@step
def next_tag(html: Bytes, at: int) -> tuple[int, bool, int, int]:
    """The id of the tag at `at`, whether it closes, the number that `prescan` gave it, and where it ends."""
    is_closing = peek(html, at + 1) == SLASH
    tag, at = read_tag(html, at + 1 + is_closing)
    number = 0
    if peek(html, at) == BLANK:
        at += len(' h="')
        scale = 1
        while is_digit(peek(html, at)):
            number += scale * (peek(html, at) - ZERO)
            scale *= 10
            at += 1
        at += 1
    return tag, is_closing, number, at + 1 if peek(html, at) == CLOSE else find(html, CLOSE, at) + 1


@step
def skip_content(html: Bytes, at: int) -> tuple[int, int]:
    """After a start tag: where its end tag starts, and how many bytes of text lie between them."""
    depth = 0
    size = 0
    while at < len(html):
        start = find(html, OPEN, at)
        size += start - at
        tag, is_closing, _, at = next_tag(html, start)
        if is_closing and not depth:
            return start, size
        if not KINDS[tag] & VOID:
            depth += -1 if is_closing else 1
    return len(html), size


@step
def skip_element(html: Bytes, at: int) -> int:
    """After a start tag: where its end tag ends."""
    return next_tag(html, skip_content(html, at)[0])[3]


@step
def is_before_formula(html: Bytes, at: int) -> bool:
    """Whether TeX starts here, or after the end of the element that centres a formula's drawing."""
    at = skip_blanks(html, at)
    if peek(html, at) == OPEN and peek(html, at + 1) == SLASH:
        at = skip_blanks(html, next_tag(html, at)[3])
    return peek(html, at) == _DOLLAR


@step
def is_short_number(html: Bytes, start: int) -> bool:
    """Whether the text from here to the next tag could be the number of a footnote."""
    end = start
    while is_digit(peek(html, end)) and end < start + _LONGEST_MARK:
        end += 1
    return end > start and peek(html, end) == OPEN


@step
def is_row_of_cells(html: Bytes, at: int, traits: NDArray[Any]) -> bool:
    """After a start tag: whether the element is short, and holds nothing but several that are declared as cells."""
    row = html[: at + _LONGEST_DECLARED_ROW]
    cells = 0
    at = skip_blanks(row, at)
    while peek(row, at) == OPEN:
        _, is_closing, number, at = next_tag(row, at)
        if is_closing or not traits[number].bits & AS_CELL:
            return is_closing and cells > 1
        cells += 1
        at = skip_blanks(row, skip_element(row, at))
    return False


@step
def is_row_of_data(html: Bytes, at: int, follows_data: bool) -> bool:
    """A row of data has several cells, each short or of one line.

    Tables inside tables mostly lay out a page, so a row may hold one only after a row of data or a heading cell.
    """
    longest = _LONGEST_LATER_CELL if follows_data else _LONGEST_CELL
    cells = 0
    size = 0
    is_broken = False
    is_long = False
    may_hold_table = follows_data
    holds_table = False
    while at < len(html):
        start = find(html, OPEN, at)
        size += start - at
        if is_broken and start - at > 1 and size > _LONGEST_CELL:
            is_long = True
            if size > longest:
                return False
        tag, is_closing, _, at = next_tag(html, start)
        if tag == _TABLE and may_hold_table:
            at, inner_size = _skip_inner_table(html, at)
            size += inner_size
            if at == len(html) or size > longest:
                return False
            holds_table = True
            is_broken = True
        elif tag in (_TR, _TABLE, _PRE):
            return tag == _TR and (cells > 1 or (follows_data and not is_long and not holds_table))
        elif tag in (_TD, _TH):
            may_hold_table |= tag == _TH
            cells += is_closing
            size = 0
            is_broken = False
        elif KINDS[tag] & BLOCK and size:
            is_broken = True
    return False


@step
def _skip_inner_table(html: Bytes, at: int) -> tuple[int, int]:
    """Where the table ends, and the size of its text. One that cannot stand in a cell ends with the page."""
    size = 0
    links = 0
    while at < len(html) and links <= _MOST_INNER_LINKS:
        start = find(html, OPEN, at)
        size += start - at
        tag, is_closing, _, at = next_tag(html, start)
        if tag in (_TABLE, _PRE):
            return at if is_closing else len(html), size
        links += tag == _A and is_closing
    return len(html), size

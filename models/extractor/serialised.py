"""Read ahead in lexbor's serialisation, which is balanced, in lower case, and has four escapes."""

from lpdata.models.extractor.markup import BLANK, CLOSE, OPEN, SLASH, ZERO, find, is_digit, peek, read_tag, step
from lpdata.models.extractor.tags import BLOCK, KINDS, VOID, tag_ids
from lpdata.models.support.text import Bytes

_PRE, _TABLE, _TD, _TH, _TR = tag_ids("pre table td th tr")
# A longer cell of several lines lays out the page. Under a row of data, a cell may hold much more.
_LONGEST_CELL = 400
_LONGEST_LATER_CELL = 3000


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
def is_row_of_data(html: Bytes, at: int, follows_data: bool) -> bool:
    """A row of data has several cells, each short or of one line, and no inner table."""
    longest = _LONGEST_LATER_CELL if follows_data else _LONGEST_CELL
    cells = 0
    size = 0
    is_broken = False
    is_long = False
    while at < len(html):
        start = find(html, OPEN, at)
        size += start - at
        if is_broken and start - at > 1 and size > _LONGEST_CELL:
            is_long = True
            if size > longest:
                return False
        tag, is_closing, _, at = next_tag(html, start)
        if tag in (_TR, _TABLE, _PRE):
            return tag == _TR and (cells > 1 or (follows_data and not is_long))
        if tag in (_TD, _TH):
            cells += is_closing
            size = 0
            is_broken = False
        elif KINDS[tag] & BLOCK and size:
            is_broken = True
    return False

"""Split a page into blocks: its paragraphs, headings, list items, table rows and preformatted texts.

lexbor repairs the markup, so the scanner reads its serialisation: balanced, in lower case, with four escapes.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from lpdata.models.extractor.lines import append_preformatted, append_text, end_line, part_words, start_item
from lpdata.models.extractor.markup import (
    BLANK,
    CLOSE,
    NEWLINE,
    OPEN,
    SLASH,
    ZERO,
    constant,
    copy,
    find,
    is_digit,
    peek,
    put,
    read_tag,
    step,
)
from lpdata.models.extractor.tags import BLOCK, KINDS, VOID, tag_ids
from lpdata.models.support.text import Bytes, Utf8, kernel

Table = NDArray[np.int32]

PARENT, TAG, HINTS = range(3)  # the columns of `Blocks.elements`
ELEMENT, HOLDER, LINKED, STRESSED, BREAKS, TAGS_BEFORE = range(6)  # the columns of `Blocks.facts`

_A, _B, _STRONG, _BR, _LI, _PRE, _TABLE, _TD, _TH, _TR = tag_ids("a b strong br li pre table td th tr")
_A_LINK, _OTHER = 1, 2
_CELL_DIVIDER = constant(b" | ")
_LONGEST_SPLIT_CELL = 400  # bytes of text; a longer cell of several lines is layout, not data
_MOST_BYTES_ADDED = 16  # for a tag: a list item's indent and bullet, or a divider


class Blocks(NamedTuple):
    """Each block's text ends in a line break. Elements are in document order, and element 0 is the root.

    A block's `ELEMENT` is the deepest that holds all of its text, and its `HOLDER` the nearest that starts a line.
    """

    texts: Utf8
    facts: Table
    elements: Table


def split_blocks(html: bytes) -> Blocks:
    """`html` comes from `prescan`."""
    body: Any = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).body
    text, offsets, facts, elements = _scan(np.frombuffer(body.html.encode(), np.uint8))
    text.flags.writeable = False  # as Arrow's text is, so that kernels are compiled once
    return Blocks(Utf8(text, offsets), facts, elements)


@kernel
def _scan(html: Bytes) -> tuple[Bytes, NDArray[np.int64], Table, Table]:
    most = 2
    for at in range(len(html)):
        most += html[at] == OPEN
    text, offsets = np.empty(len(html) + _MOST_BYTES_ADDED * most, np.uint8), np.zeros(most, np.int64)
    facts, elements = np.zeros((most, 6), np.int32), np.zeros((most, 3), np.int32)
    inside = np.zeros(len(KINDS), np.int64)
    at = size = count = 0
    current, known = 0, 1  # the open element, and the number of elements
    shared = 0  # the deepest element that has stayed open since the block's first text
    row = cells = 0  # the open row of data, if any, and its cells so far
    bullet = has_text = False
    ended = 0  # what has closed since the last text
    while at < len(html):
        if peek(html, at) != OPEN:
            start = size
            if bullet and size == offsets[count]:
                size = start_item(text, size, inside[_LI])
            if inside[_PRE]:
                at, size, visible = append_preformatted(html, at, text, size, offsets[count])
            else:
                if ended and has_text:
                    size = part_words(html, at, text, size, ended & _A_LINK > 0 and inside[_A] > 0)
                at, size, visible = append_text(html, at, text, size, offsets[count])
            ended = 0
            if visible:
                shared = shared if has_text else current
                has_text, bullet = True, False
                facts[count, ELEMENT] = shared
                facts[count, LINKED] += (size - start) * (inside[_A] > 0)
                facts[count, STRESSED] += (size - start) * (inside[_B] + inside[_STRONG] > 0)
            continue

        closing = peek(html, at + 1) == SLASH
        tag, at = read_tag(html, at + 1 + closing)
        hints, at = _read_hints(html, at)
        kind = KINDS[tag]
        if closing:
            row *= current != row
            ended |= _A_LINK if tag == _A else _OTHER
            inside[elements[current, TAG]] -= 1
            current = int(elements[current, PARENT])
            shared = min(shared, current)
        if kind & BLOCK:
            if inside[_PRE] and (has_text or size > offsets[count]):
                if tag == _BR or text[size - 1] != NEWLINE:
                    size = put(text, size, NEWLINE)
            elif row:
                size -= size > offsets[count] and text[size - 1] == BLANK
                if (tag in (_TD, _TH)) and not closing:
                    cells += 1
                    if cells > 1:
                        size = copy(text, size, _CELL_DIVIDER, int(size == offsets[count]), len(_CELL_DIVIDER) - 1)
                if size > offsets[count]:
                    size = put(text, size, BLANK)
            elif has_text:
                facts[count, HOLDER] = _nearest_block(elements, facts[count, ELEMENT])
                size = end_line(text, size)
                count += 1
                offsets[count], has_text = size, False
            else:
                size = offsets[count]
            facts[count, BREAKS] += tag == _BR and not has_text
            if tag == _LI:
                bullet = not closing
        if not closing and not kind & VOID:
            elements[known, PARENT], elements[known, TAG], elements[known, HINTS] = current, tag, hints
            current, known = known, known + 1
            inside[tag] += 1
            facts[count, TAGS_BEFORE] += not has_text
            if tag == _TR and not row and _is_row_of_data(html, at):
                row, cells = current, 0
    return text[: offsets[count]], offsets[: count + 1], facts[:count], elements[:known]


@step
def _read_hints(html: Bytes, at: int) -> tuple[int, int]:
    """The number that `prescan` gave the element, and the end of its tag."""
    number, scale = 0, 1
    if peek(html, at) == BLANK:
        at += len(' h="')
        while is_digit(peek(html, at)):
            number, scale, at = number + scale * (peek(html, at) - ZERO), scale * 10, at + 1
        at += 1
    return number, at + 1 if peek(html, at) == CLOSE else find(html, CLOSE, at) + 1


@step
def _nearest_block(elements: Table, element: int) -> int:
    while element and not KINDS[elements[element, TAG]] & BLOCK:
        element = elements[element, PARENT]
    return element


@step
def _is_row_of_data(html: Bytes, at: int) -> bool:
    """Several cells, each short or of one line, and no inner table. Any other row lays out the page."""
    cells = size = 0
    broken = False
    while at < len(html):
        start = find(html, OPEN, at)
        size += start - at
        if broken and start - at > 1 and size > _LONGEST_SPLIT_CELL:
            return False
        closing = peek(html, start + 1) == SLASH
        tag, at = read_tag(html, start + 1 + closing)
        _, at = _read_hints(html, at)
        if tag in (_TR, _TABLE, _PRE):
            return tag == _TR and cells > 1
        if tag in (_TD, _TH):
            cells, size, broken = cells + closing, 0, False
        elif KINDS[tag] & BLOCK and size:
            broken = True
    return False

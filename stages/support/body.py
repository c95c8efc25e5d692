"""A text as the filters measure it: without markup, headings, tables, padding, or line breaks inside sentences.

Only the measures see this form. The corpus keeps the text as it was.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.text import (
    ALPHANUMERIC,
    DIGIT,
    LETTER,
    SPACE,
    Bytes,
    Offsets,
    Utf8,
    character_classes,
    inlined,
    kernel,
    read_character,
)

# The lengths are in bytes of UTF-8, in which English and Korean say about as much.
SHORTEST_BODY = 200  # With less than this beside its tables and headings, a text is measured with them.
LONGEST_CELL = 150  # A longer cell is a paragraph.
LONGEST_FIGURE_ROW = 200
LONGEST_LABEL = 60  # A longer list item is a statement, and does not count as a bullet line.
SHORTEST_WRAPPED_LINE = 30
LONGEST_MARK = 12
FEWEST_FIGURES = 3

BULLETS = "-*•‣◦⁃∙·●○▪■□▶►ㆍ"
# A line that ends in a comma, a soft hyphen, or a Korean particle or connective ending has not finished its sentence.
UNFINISHED_ENDINGS = ",\xad은는을를의에로와과고며서면여데게할된던"

_BULLET = 32  # These bits extend `character_classes`.
_UNFINISHED = 64
_MARKUP = 128

_NEWLINE, _GAP, _HASH, _PIPE, _CARET, _BACKSLASH, _UNDERSCORE = b"\n #|^\\_"
_OPEN_BRACE, _CLOSE_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET, _CLOSE_PARENTHESIS, _DOT = b"{}[])."
_SMALL_A, _SMALL_Z = b"az"


class Parts(NamedTuple):
    body: pa.StringArray
    aside: pa.StringArray  # The headings, the tables' cells and the lists' numbers, which still count as words.


def split_body(texts: pa.Array) -> Parts:
    body_data, body_offsets, aside_data, aside_offsets = _split(*Utf8.of(texts), _classes())
    body = Utf8(body_data, body_offsets).to_arrow()
    aside = Utf8(aside_data, aside_offsets).to_arrow()
    only_tables = (np.diff(body_offsets) < SHORTEST_BODY) & (np.diff(aside_offsets) > np.diff(body_offsets))
    if not only_tables.any():
        return Parts(body, aside)
    with_tables = pc.replace_substring_regex(texts.filter(only_tables), r"(?m)^#+ ", "")
    return Parts(pc.replace_with_mask(body, only_tables, with_tables), pc.if_else(only_tables, "", aside))


@cache
def _classes() -> Bytes:
    classes = character_classes().copy()
    for characters, bit in ((BULLETS, _BULLET), (UNFINISHED_ENDINGS, _UNFINISHED), ("|^{", _MARKUP)):
        classes[list(map(ord, characters))] |= bit
    return classes


@kernel
def _split(data: Bytes, bounds: Offsets, class_of: Bytes) -> tuple[Bytes, Offsets, Bytes, Offsets]:
    """Every line of a body ends in a line break, and paragraphs have one blank line between them."""
    most = bounds[-1] - bounds[0] + len(bounds)
    body = np.empty(most, np.uint8)
    aside = np.empty(most, np.uint8)
    scratch = np.empty(most, np.uint8)
    body_offsets = np.zeros(len(bounds), np.int64)
    aside_offsets = np.zeros(len(bounds), np.int64)
    for text in range(len(bounds) - 1):
        own = data[bounds[text] : bounds[text + 1]]
        in_body, in_aside = _split_text(
            own, body[body_offsets[text] :], aside[aside_offsets[text] :], scratch, class_of
        )
        body_offsets[text + 1] = body_offsets[text] + in_body
        aside_offsets[text + 1] = aside_offsets[text] + in_aside
    return body[: body_offsets[-1]], body_offsets, aside[: aside_offsets[-1]], aside_offsets


@kernel
def _split_text(text: Bytes, body: Bytes, aside: Bytes, scratch: Bytes, class_of: Bytes) -> tuple[int, int]:
    """Write the two parts of one text, and return their lengths."""
    at = in_body = in_aside = 0
    previous = scratch[:0]  # The body's last line, while the next one may continue it.
    after_blank = False
    while at < len(text):
        at, length, classes = _copy_line(text, at, scratch, class_of)
        line = scratch[:length]
        if classes & _MARKUP:
            line = _without_marks(line, class_of)
        if not len(line):
            after_blank = True
            continue
        marker = _marker_length(line, class_of)
        if classes & _MARKUP and _is_table_row(line):
            in_body, in_aside = _deal_cells(line, body, in_body, aside, in_aside)
            previous = scratch[:0]
        elif classes & DIGIT and _is_figure_row(line, class_of):
            in_aside = _append_line(aside, in_aside, line)
        elif marker and line[0] == _HASH:
            in_aside = _append_line(aside, in_aside, line)
            previous = scratch[:0]
        else:
            if marker:
                in_aside = _append_line(aside, in_aside, line[: marker - 1])
            if not marker and _continues(previous, line, class_of):
                body[in_body - 1] = _GAP
            elif after_blank and in_body:
                in_body = _append_line(body, in_body, line[:0])
            start = in_body
            in_body = _append_line(body, in_body, line[marker:])
            previous = body[start : in_body - 1]
        after_blank = False
    return in_body, in_aside


@inlined
def _copy_line(text: Bytes, at: int, out: Bytes, class_of: Bytes) -> tuple[int, int, int]:
    """Copy a line with single spaces. Return where the next starts, its length, and its characters' classes."""
    length = classes = 0
    after_space = True
    while at < len(text):
        character, following = read_character(text, at)
        if character == _NEWLINE:
            break
        kind = class_of[np.uint64(character)]
        classes |= kind
        is_space = kind & SPACE != 0
        out[np.uint64(length)] = _GAP if is_space else text[np.uint64(at)]
        length += not (is_space & after_space)
        if following > at + 1 and not is_space:
            for trailing in range(at + 1, following):
                out[np.uint64(length)] = text[np.uint64(trailing)]
                length += 1
        after_space = is_space
        at = following
    if length and after_space:
        length -= 1
    return at + 1, length, classes


@inlined
def _append_line(out: Bytes, at: int, line: Bytes) -> int:
    rest = out[at:]
    for place in range(len(line)):
        rest[place] = line[place]
    out[at + len(line)] = _NEWLINE
    return at + len(line) + 1


@kernel
def _without_marks(line: Bytes, class_of: Bytes) -> Bytes:
    """Remove footnote marks and the braces of TeX, in place."""
    has_tex = _has_tex(line, class_of)
    at = length = 0
    while at < len(line):
        mark = _footnote_mark_length(line, at)
        if not mark and not (has_tex and line[at] in (_OPEN_BRACE, _CLOSE_BRACE)):
            line[length] = line[at]
            length += 1
        at += max(mark, 1)
    return line[:length]


@inlined
def _has_tex(line: Bytes, class_of: Bytes) -> bool:
    for at in range(len(line) - 2):
        if line[at] == _BACKSLASH and class_of[line[at + 1]] & class_of[line[at + 2]] & LETTER:
            return True
        if line[at] in (_CARET, _UNDERSCORE) and line[at + 1] == _OPEN_BRACE:
            return True
    return False


@inlined
def _footnote_mark_length(line: Bytes, at: int) -> int:
    """A mark is `[^12]`, or an exponent after the full stop that ends the line."""
    if line[at] == _CARET and at and line[at - 1] == _DOT and len(line) - at <= LONGEST_MARK:
        return len(line) - at
    if line[at] == _OPEN_BRACKET and at + 1 < len(line) and line[at + 1] == _CARET:
        for end in range(at, min(at + LONGEST_MARK, len(line))):
            if line[end] == _CLOSE_BRACKET:
                return end + 1 - at
    return 0


@kernel
def _is_table_row(line: Bytes) -> bool:
    for at in range(1, len(line) - 1):
        if line[at] == _PIPE and line[at - 1] == _GAP and line[at + 1] == _GAP:
            return True
    return bool(line[0] == _PIPE)


@kernel
def _deal_cells(row: Bytes, body: Bytes, in_body: int, aside: Bytes, in_aside: int) -> tuple[int, int]:
    start = 0
    for end in range(len(row) + 1):
        if end < len(row) and row[end] != _PIPE:
            continue
        if end - start > LONGEST_CELL:
            in_body = _append_line(body, in_body, row[start:end])
        else:
            in_aside = _append_line(aside, in_aside, row[start:end])
        start = end + 1
    return in_body, in_aside


@kernel
def _is_figure_row(line: Bytes, class_of: Bytes) -> bool:
    """A table from a PDF has no bars. Its lines have figures alone, or several and no more words than figures."""
    if len(line) > LONGEST_FIGURE_ROW:
        return False
    at = classes = words = figures = 0
    while at < len(line):
        character, at = read_character(line, at)
        classes |= class_of[np.uint64(character)]
        if character == _GAP or at == len(line):
            words += classes & LETTER != 0
            figures += classes & ALPHANUMERIC == DIGIT
            classes = 0
    return words == 0 or figures >= max(FEWEST_FIGURES, words)


@kernel
def _marker_length(line: Bytes, class_of: Bytes) -> int:
    """The length, with its space, of a heading's signs, an item's number, or the bullet before a statement."""
    end = 0
    while end < len(line) and line[end] != _GAP and end < LONGEST_MARK:
        end += 1
    if not 0 < end < len(line) - 1 or line[end] != _GAP:
        return 0
    first, following = read_character(line, 0)
    is_heading = first == _HASH and line[end - 1] == _HASH
    is_number = line[end - 1] in (_DOT, _CLOSE_PARENTHESIS) and end > 1 and class_of[line[end - 2]] == DIGIT
    is_statement = class_of[first] & _BULLET != 0 and following == end and len(line) > LONGEST_LABEL
    return end + 1 if is_heading or is_number or is_statement else 0


@kernel
def _continues(previous: Bytes, line: Bytes, class_of: Bytes) -> bool:
    """Whether the break between two lines falls inside a sentence."""
    if not len(previous) or class_of[read_character(line, 0)[0]] & _BULLET:
        return False
    last = len(previous) - 1
    while previous[last] & 0xC0 == 0x80:
        last -= 1
    if class_of[read_character(previous, last)[0]] & _UNFINISHED:
        return True
    return len(previous) >= SHORTEST_WRAPPED_LINE and previous[last] != _DOT and _SMALL_A <= line[0] <= _SMALL_Z

"""A text as the filters measure it: without markup, headings, tables, padding, or line breaks inside sentences.

Only the measures see this form. The corpus keeps the text as it was.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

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
SHORTEST_BODY = 200  # With less than this and no sentence beside its tables and headings, a text is measured whole.
SHORTEST_SENTENCE = 50
LONGEST_CELL = 150  # A longer cell is a paragraph.
LONGEST_FIGURE_ROW = 200
SHORTEST_FILLING = 20  # A shorter run of figures in a line may be a date or a citation.
FILLING_STRIDE = 5
LONGEST_LABEL = 60  # A longer list item is a statement, and does not count as a bullet line.
SHORTEST_WRAPPED_LINE = 30
NARROW_COLUMN = 45  # This is the most that the lines of a narrow column hold on average.
LONGEST_MEAN_SENTENCE = 400
LONGEST_MARK = 12
FEWEST_FIGURES = 3

BULLETS = "-*•‣◦⁃∙·●○▪■□▶►ㆍ"
# A line that ends in a comma, a soft hyphen, or a Korean particle or connective ending has not finished its sentence.
UNFINISHED_ENDINGS = ",\xad은는을를의에로와과고며서면여데게할된던"
SENTENCE_ENDINGS = ".:다요음함"
FILLERS = "0123456789 .,:/()$%*=_-–—─·…"  # Figures, rules and the leaders of a table of contents are made of these.
INVISIBLE = "\u200b\u2060\ufeff"  # Filings put one in each empty cell.

_SENTENCE_ENDINGS = tuple(map(ord, SENTENCE_ENDINGS))

_BULLET = 32  # These bits extend `character_classes`.
_UNFINISHED = 64
_MARKUP = 128
_FILLER = 256

Classes = NDArray[np.uint16]

_NEWLINE, _GAP, _HASH, _PIPE, _CARET, _BACKSLASH, _UNDERSCORE, _COLON = b"\n #|^\\_:"
_OPEN_BRACE, _CLOSE_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET, _CLOSE_PARENTHESIS, _DOT = b"{}[])."
_SMALL_A, _SMALL_M, _SMALL_Z = b"amz"
_AFTER_MILLI = tuple(b"gclL")


class Parts(NamedTuple):
    body: pa.StringArray
    aside: pa.StringArray  # The headings, cells, numbers and short items of lists, which still count as words.
    is_caption: NDArray[np.bool_]  # The body is only a sentence or two, beside a larger table or list.


def split_body(texts: pa.Array) -> Parts:
    body_data, body_offsets, aside_data, aside_offsets = _split(*Utf8.of(texts), _classes())
    body = Utf8(body_data, body_offsets).to_arrow()
    aside = Utf8(aside_data, aside_offsets).to_arrow()
    mostly_tables = (np.diff(body_offsets) < SHORTEST_BODY) & (np.diff(aside_offsets) > np.diff(body_offsets))
    is_caption = np.zeros(len(texts), np.bool_)
    for row in np.flatnonzero(mostly_tables):
        is_caption[row] = _has_sentence(body_data[body_offsets[row] : body_offsets[row + 1]])
    only_tables = mostly_tables & ~is_caption
    if not only_tables.any():
        return Parts(body, aside, is_caption)
    with_tables = pc.replace_substring_regex(texts.filter(only_tables), r"(?m)^#+ ", "")
    return Parts(pc.replace_with_mask(body, only_tables, with_tables), pc.if_else(only_tables, "", aside), is_caption)


@cache
def _classes() -> Classes:
    classes = character_classes().astype(np.uint16)
    bits = {BULLETS: _BULLET, UNFINISHED_ENDINGS: _UNFINISHED, "|^{": _MARKUP, FILLERS: _FILLER, INVISIBLE: SPACE}
    for characters, bit in bits.items():
        classes[list(map(ord, characters))] |= bit
    return classes


@kernel
def _split(data: Bytes, bounds: Offsets, class_of: Classes) -> tuple[Bytes, Offsets, Bytes, Offsets]:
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
def _split_text(text: Bytes, body: Bytes, aside: Bytes, scratch: Bytes, class_of: Classes) -> tuple[int, int]:
    """Write the two parts of one text, and return their lengths."""
    at = in_body = in_aside = 0
    previous = scratch[:0]  # The body's last line, while the next one may continue it.
    after_blank = False
    introduction = scratch[:0]  # The body's last line, unless it is an item. A list that follows may belong to it.
    is_column = _is_narrow_column(text)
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
        elif _is_lone_bullet(line, class_of) or (classes & DIGIT and _is_figure_row(line, class_of)):
            in_aside = _append_line(aside, in_aside, line)
        elif (marker and line[0] == _HASH) or _is_short_item(line, marker, introduction, class_of):
            in_aside = _append_line(aside, in_aside, line)
            previous = scratch[:0]
        else:
            if _may_have_filling(line, class_of):
                length, in_aside = _deal_fillings(line[marker:], aside, in_aside, class_of)
                line = line[: marker + length]
            if marker:
                in_aside = _append_line(aside, in_aside, line[: marker - 1])
            if not marker and _continues(previous, line, is_column, class_of):
                body[in_body - 1] = _GAP
            elif after_blank and in_body:
                in_body = _append_line(body, in_body, line[:0])
            start = in_body
            in_body = _append_line(body, in_body, line[marker:])
            previous = body[start : in_body - 1]
            introduction = previous[:0] if marker else previous
        after_blank = False
    return in_body, in_aside


@inlined
def _copy_line(text: Bytes, at: int, out: Bytes, class_of: Classes) -> tuple[int, int, int]:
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
def _without_marks(line: Bytes, class_of: Classes) -> Bytes:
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
def _has_tex(line: Bytes, class_of: Classes) -> bool:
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


@inlined
def _may_have_filling(line: Bytes, class_of: Classes) -> bool:
    """Few lines have one, so only every few bytes are looked at."""
    run = 0
    for place in range(0, len(line), FILLING_STRIDE):
        at = place
        while line[np.uint64(at)] & 0xC0 == 0x80:  # This byte is inside a character.
            at -= 1
        run = (run + FILLING_STRIDE) * (class_of[np.uint64(read_character(line, at)[0])] & _FILLER != 0)
        if run >= SHORTEST_FILLING:
            return True
    return False


@kernel
def _deal_fillings(line: Bytes, aside: Bytes, in_aside: int, class_of: Classes) -> tuple[int, int]:
    """Move the figures and leaders that follow each label out of a line, in place. Return both new lengths.

    A table that has lost its line breaks is one long line, which no rule for rows would find.
    """
    at = length = 0
    while at < len(line):
        end = _end_of_fillers(line, at, class_of)
        if length and SHORTEST_FILLING <= end - at <= LONGEST_FIGURE_ROW:
            in_aside = _append_line(aside, in_aside, line[at:end])
            line[length] = line[end - 1] if line[end - 1] == _DOT else _GAP
            length += 1
        else:
            end = max(end, read_character(line, at)[1])
            for place in range(at, end):
                line[length] = line[place]
                length += 1
        at = end
    return length, in_aside


@inlined
def _end_of_fillers(line: Bytes, at: int, class_of: Classes) -> int:
    while at < len(line):
        character, following = read_character(line, at)
        if not class_of[character] & _FILLER:
            break
        at = following
    return at


@inlined
def _is_lone_bullet(line: Bytes, class_of: Classes) -> bool:
    """A list that was laid out as a table has each bullet on a line of its own."""
    first, following = read_character(line, 0)
    return following == len(line) and class_of[first] & _BULLET != 0


@kernel
def _is_figure_row(line: Bytes, class_of: Classes) -> bool:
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
def _marker_length(line: Bytes, class_of: Classes) -> int:
    """The length, with its space, of a heading's signs, an item's number, or the bullet before a statement."""
    end = 0
    while end < len(line) and line[end] != _GAP and end < LONGEST_MARK:
        end += 1
    if not 0 < end < len(line) - 1 or line[end] != _GAP:
        return 0
    first, following = read_character(line, 0)
    is_heading = first == _HASH and line[end - 1] == _HASH
    is_number = line[end - 1] in (_DOT, _CLOSE_PARENTHESIS) and end > 1 and class_of[line[end - 2]] & DIGIT != 0
    is_statement = class_of[first] & _BULLET != 0 and following == end and len(line) > LONGEST_LABEL
    return end + 1 if is_heading or is_number or is_statement else 0


@kernel
def _is_short_item(line: Bytes, marker: int, introduction: Bytes, class_of: Classes) -> bool:
    """An item follows a sentence. It has a bullet, gives a dose, or has a number and was announced by a colon."""
    if len(line) > LONGEST_LABEL or not _is_sentence(introduction):
        return False
    has_bullet = class_of[read_character(line, 0)[0]] & _BULLET != 0
    return has_bullet or (marker > 0 and introduction[-1] == _COLON) or _has_dose(line, class_of)


@inlined
def _has_dose(line: Bytes, class_of: Classes) -> bool:
    """A dose is a figure in mg, mcg or mL."""
    for at in range(1, len(line) - 1):
        if line[at] != _SMALL_M or line[at + 1] not in _AFTER_MILLI:
            continue
        figure = at - 2 if line[at - 1] == _GAP else at - 1
        if figure >= 0 and class_of[line[figure]] & DIGIT:
            return True
    return False


@kernel
def _is_sentence(line: Bytes) -> bool:
    return len(line) >= SHORTEST_SENTENCE and _last_character(line) in _SENTENCE_ENDINGS and line[-2] != _DOT


@kernel
def _has_sentence(body: Bytes) -> bool:
    start = 0
    for end in range(len(body)):
        if body[end] == _NEWLINE:
            if _is_sentence(body[start:end]):
                return True
            start = end + 1
    return False


@kernel
def _is_narrow_column(text: Bytes) -> bool:
    """Its lines are short and most begin in lower case, yet it has sentences, which a list of keywords lacks."""
    lines = 1
    in_lower_case = sentences = 0
    for at in range(1, len(text)):
        before = text[np.uint64(at - 1)]
        byte = text[np.uint64(at)]
        lines += (before == _NEWLINE) & (byte != _NEWLINE)
        in_lower_case += (before == _NEWLINE) & (byte >= _SMALL_A) & (byte <= _SMALL_Z)
        sentences += (before == _DOT) & (byte <= _GAP)
    has_sentences = len(text) <= LONGEST_MEAN_SENTENCE * sentences
    return has_sentences and len(text) <= NARROW_COLUMN * lines and 2 * in_lower_case >= lines


@inlined
def _last_character(line: Bytes) -> int:
    at = len(line) - 1
    while line[at] & 0xC0 == 0x80:
        at -= 1
    return read_character(line, at)[0]


@kernel
def _continues(previous: Bytes, line: Bytes, is_column: bool, class_of: Classes) -> bool:
    """Whether the break between two lines falls inside a sentence."""
    if not len(previous) or class_of[read_character(line, 0)[0]] & _BULLET:
        return False
    last = _last_character(previous)
    if class_of[last] & _UNFINISHED:
        return True
    if last == _DOT:
        return False
    return is_column or (len(previous) >= SHORTEST_WRAPPED_LINE and _SMALL_A <= line[0] <= _SMALL_Z)

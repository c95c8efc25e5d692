"""Write a block's text: undo lexbor's escapes, drop invisible characters and fold white space."""

from lpdata.models.extractor.markup import (
    BLANK,
    CLOSE,
    END,
    NEWLINE,
    OPEN,
    STOP,
    ZERO,
    copy,
    is_digit,
    is_letter,
    peek,
    put,
    step,
)
from lpdata.models.extractor.tags import LOWER_CASE
from lpdata.models.support.text import Bytes

# A page's own control characters become blanks, so these are free to mark its runs of text for `scripts`.
START_RAISED, START_LOWERED, START_GREEK, END_RUN, LINK_IN_RUN, ITEM_IN_CELL, IN_DINGBATS = range(1, 8)
FRACTION_EDGE = 8  # stands before, between and after the two parts

# What lies between two runs of text that no white space divides.
CLOSED_ELEMENT = 1
NEW_LINK = 2
OTHER_CLASS = 4
OTHER_WEIGHT = 8
GAP = 16
OTHER_NAME = 32  # the classes differ in a word, and not only in a converter's codes
LINK_EDGE = 64
IN_HEADING = 128

_AMPERSAND, _TAB, _A, _L, _G, _OPEN_BRACKET, _CLOSE_BRACKET, _COMMA, _ONE, _DOLLAR = b"&\talg(),1$"
_LONGEST_LABEL = 10  # bytes, as in `12.3(iv)`
_BULLET_BYTES = 3
_INVISIBLE = -1
_WIDE = -2


@step
def append_text(html: Bytes, at: int, text: Bytes, size: int, line_start: int) -> tuple[int, int, bool]:
    """Copies up to the next tag. Returns where that is, the new size, and whether anything but space was written."""
    is_visible = False
    is_spaced = size == line_start or text[size - 1] == BLANK
    while True:
        byte = peek(html, at)
        if CLOSE < byte < 0x7F:
            size = put(text, size, byte)
            at += 1
            is_visible = True
            is_spaced = False
            continue
        if byte in (OPEN, END):
            return at, size, is_visible
        character, end = _read(html, at)
        if character == _WIDE or character > BLANK:
            size = copy(text, size, html, at, end) if character == _WIDE else put(text, size, character)
            is_visible = True
            is_spaced = False
        elif character != _INVISIBLE and not is_spaced:
            size = put(text, size, BLANK)
            is_spaced = True
        at = end


@step
def append_preformatted(html: Bytes, at: int, text: Bytes, size: int, line_start: int) -> tuple[int, int, bool]:
    """As `append_text`, but white space stays, except for empty lines at the start."""
    is_visible = False
    while peek(html, at) != OPEN and peek(html, at) != END:
        character, end = _read(html, at)
        if character == _WIDE:
            size = copy(text, size, html, at, end)
        elif character != _INVISIBLE and (character != NEWLINE or size > line_start):
            size = put(text, size, character)
        is_visible |= character == _WIDE or character > BLANK
        at = end
    return at, size, is_visible


@step
def stand_apart(line: Bytes, html: Bytes, at: int, between: int) -> bool:
    """Whether a style sheet would set a space between the line so far and the text at `at`.

    Without it, neighbouring links would read `LoansSavings`, and section 12 and its `28 days` would read `1228 days`.
    """
    last = line[-1]
    following = peek(html, at)
    if last <= BLANK or following <= BLANK:
        return False
    if between & NEW_LINK:
        return True
    are_digits = is_digit(last) and is_digit(following)
    if are_digits and between & (OTHER_NAME | GAP | LINK_EDGE):
        return True
    if are_digits and between & OTHER_CLASS and _ends_in_whole_number(line):
        return True
    if is_digit(last) and between & OTHER_NAME and following == _DOLLAR and is_digit(peek(html, at + 1)):
        return True
    if is_digit(last) and following >= 0x80:  # a unit or a counter, as in 3월
        return False
    starts_word = is_letter(following) or is_digit(following) or following == _OPEN_BRACKET or following >= 0x80
    if starts_word and (is_digit(last) or last in (STOP, _CLOSE_BRACKET)):
        is_label = len(line) <= _LONGEST_LABEL and between & CLOSED_ELEMENT
        if between & GAP or (is_label and between & OTHER_CLASS):
            return not (last == STOP and is_digit(following)) or bool(is_label)
        if is_label and between & OTHER_WEIGHT:
            return is_digit(following) or not is_digit(last)
    if between & GAP and last >= 0x80 and len(line) <= _BULLET_BYTES:
        return True
    if between & IN_HEADING and between & OTHER_NAME and len(line) > 1 and is_letter(line[-2]) and is_letter(last):
        return is_letter(following) and not _is_lower(following)  # a title after its label, as in `PART III`
    ends_word = len(line) > 1 and _is_lower(line[-2]) and _is_lower(last)
    is_capitalised = is_letter(following) and not _is_lower(following) and _is_lower(peek(html, at + 1))
    return between & CLOSED_ELEMENT != 0 and ends_word and is_capitalised


@step
def _ends_in_whole_number(line: Bytes) -> bool:
    """After `10`, a year or a group of thousands, digits in another style are an exponent or a footnote's mark."""
    digits = 0
    while digits < min(len(line), 4) and is_digit(line[-1 - digits]):
        digits += 1
    if digits == 2:
        return bool(line[-2] == _ONE and line[-1] == ZERO)
    return bool(digits == 4 or (digits == 3 and len(line) > 3 and line[-4] == _COMMA))


@step
def _is_lower(byte: int) -> bool:
    return is_letter(byte) and byte & LOWER_CASE != 0


@step
def end_line(text: Bytes, size: int) -> int:
    """The line must hold something visible."""
    while text[size - 1] in (BLANK, NEWLINE, _TAB):
        size -= 1
    return put(text, size, NEWLINE)


@step
def _read(html: Bytes, at: int) -> tuple[int, int]:
    """The next character as ASCII, `_INVISIBLE` or `_WIDE`, and where it ends."""
    byte = peek(html, at)
    second = peek(html, at + 1)
    if byte == _AMPERSAND:
        if second in (_L, _G):
            return OPEN if second == _L else CLOSE, at + len("&lt;")
        return (_AMPERSAND, at + len("&amp;")) if second == _A else (BLANK, at + len("&nbsp;"))
    if byte < 0x80:
        return byte if BLANK <= byte < 127 or byte in (NEWLINE, _TAB) else BLANK, at + 1
    if byte < 0xE0:
        point = (byte & 0x1F) << 6 | second & 0x3F
        return _INVISIBLE if point < 0xA0 or point in (0xAD, 0x34F, 0x61C) else _WIDE, at + 2
    if byte >= 0xF0:
        return _WIDE, at + 4
    point = (byte & 0x0F) << 12 | (second & 0x3F) << 6 | peek(html, at + 2) & 0x3F
    if 0x3000 < point < 0xFEFF:
        return _WIDE, at + 3
    if 0x2000 <= point <= 0x200A or point in (0x2028, 0x2029, 0x202F, 0x205F, 0x3000):
        return BLANK, at + 3
    if point in (0x200C, 0x200D) and _spells_with_joiners(html, at):
        return _WIDE, at + 3
    is_format = 0x200B <= point <= 0x200F or 0x202A <= point <= 0x202E or 0x2060 <= point <= 0x206F
    return _INVISIBLE if is_format or point == 0xFEFF else _WIDE, at + 3


@step
def _spells_with_joiners(html: Bytes, at: int) -> bool:
    """Whether the character before `at` is Arabic, Indic or an emoji. The body's start tag comes before any text."""
    return bool(0xD8 <= html[at - 2] <= 0xDB or html[at - 3] == 0xE0 or html[at - 4] == 0xF0)

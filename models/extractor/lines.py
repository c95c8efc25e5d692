"""Write a block's text: undo lexbor's escapes, drop invisible characters and fold white space."""

from lpdata.models.extractor.markup import BLANK, CLOSE, DASH, END, NEWLINE, OPEN, copy, is_letter, peek, put, step
from lpdata.models.extractor.tags import LOWER_CASE
from lpdata.models.support.text import Bytes

_AMPERSAND, _TAB, _A, _L, _G = b"&\talg"
_DEEPEST_INDENT = 4
_INVISIBLE, _WIDE = -1, -2


@step
def append_text(html: Bytes, at: int, text: Bytes, size: int, line_start: int) -> tuple[int, int, bool]:
    """Up to the next tag. Returns where that is, the new size, and whether anything but space was written."""
    visible = False
    spaced = size == line_start or text[size - 1] == BLANK
    while True:
        byte = peek(html, at)
        if CLOSE < byte < 0x7F:
            at, size, visible, spaced = at + 1, put(text, size, byte), True, False
            continue
        if byte in (OPEN, END):
            return at, size, visible
        character, end = _read(html, at)
        if character == _WIDE:
            size, visible, spaced = copy(text, size, html, at, end), True, False
        elif character > BLANK:
            size, visible, spaced = put(text, size, character), True, False
        elif character != _INVISIBLE and not spaced:
            size, spaced = put(text, size, BLANK), True
        at = end


@step
def append_preformatted(html: Bytes, at: int, text: Bytes, size: int, line_start: int) -> tuple[int, int, bool]:
    """As `append_text`, but white space stays, except for empty lines at the start."""
    visible = False
    while peek(html, at) != OPEN and peek(html, at) != END:
        character, end = _read(html, at)
        if character == _WIDE:
            size = copy(text, size, html, at, end)
        elif character != _INVISIBLE and (character != NEWLINE or size > line_start):
            size = put(text, size, character)
        visible |= character == _WIDE or character > BLANK
        at = end
    return at, size, visible


@step
def part_words(html: Bytes, at: int, text: Bytes, size: int, between_links: bool) -> int:
    """Style sheets space out neighbouring links and labels, which would otherwise read `LoansSavings`."""
    looks_joined = size > 1 and _is_lower(text[size - 2]) and _is_lower(text[size - 1])
    looks_joined &= is_letter(peek(html, at)) and not _is_lower(peek(html, at)) and _is_lower(peek(html, at + 1))
    return put(text, size, BLANK) if (between_links or looks_joined) and text[size - 1] != BLANK else size


@step
def _is_lower(byte: int) -> bool:
    return is_letter(byte) and byte & LOWER_CASE != 0


@step
def start_item(text: Bytes, size: int, depth: int) -> int:
    for _ in range(2 * min(depth - 1, _DEEPEST_INDENT)):
        size = put(text, size, BLANK)
    return put(text, put(text, size, DASH), BLANK)


@step
def end_line(text: Bytes, size: int) -> int:
    """The line must hold something visible."""
    while text[size - 1] <= BLANK:
        size -= 1
    return put(text, size, NEWLINE)


@step
def _read(html: Bytes, at: int) -> tuple[int, int]:
    """The next character as ASCII, `_INVISIBLE` or `_WIDE`, and where it ends."""
    byte, second = peek(html, at), peek(html, at + 1)
    if byte == _AMPERSAND:
        if second in (_L, _G):
            return OPEN if second == _L else CLOSE, at + len("&lt;")
        return (_AMPERSAND, at + len("&amp;")) if second == _A else (BLANK, at + len("&nbsp;"))
    if byte < 0x80:
        return byte if BLANK <= byte < 127 or byte in (NEWLINE, _TAB) else BLANK, at + 1
    if byte < 0xE0:  # C1 controls and the soft hyphen
        return _INVISIBLE if byte == 0xC2 and (second < 0xA0 or second == 0xAD) else _WIDE, at + 2
    if byte >= 0xF0:
        return _WIDE, at + 4
    point = (byte & 0x0F) << 12 | (second & 0x3F) << 6 | peek(html, at + 2) & 0x3F
    if 0x2000 <= point <= 0x200A or point in (0x2028, 0x2029, 0x202F, 0x205F, 0x3000):
        return BLANK, at + 3
    return _INVISIBLE if point in (0x200B, 0x2060, 0xFEFF) else _WIDE, at + 3

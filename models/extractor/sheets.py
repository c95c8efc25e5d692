"""Read the simple rules of a page's own style sheet, such as `.s4 {vertical-align: super}`."""

from lpdata.models.extractor.classes import read_class
from lpdata.models.extractor.markup import SEMICOLON, SLASH, STOP, find, peek, skip_blanks, step
from lpdata.models.extractor.styles import read_style, read_word
from lpdata.models.extractor.traits import (
    DINGBATS,
    GREEK,
    HIDDEN,
    LOWERED,
    MARKER_SHIFT,
    RAISED,
    STRUCK,
    UNSIZED,
    Sheet,
    Traits,
)
from lpdata.models.support.text import Bytes

_OPEN_BRACE, _CLOSE_BRACE, _AT_RULE, _COMMA, _STAR = b"{}@,*"
_FROM_SHEETS = STRUCK | RAISED | LOWERED | GREEK | DINGBATS | -1 << MARKER_SHIFT


@step
def read_sheet(css: Bytes, sheet: Sheet, scratch: Traits) -> bool:
    """Returns whether a rule steps a counter. Rules that depend on the device are passed over.

    A script often shows a block that a class hides, so such a class counts only within a line.
    """
    at = 0
    has_counter = False
    while at < len(css):
        start = _skip_comments(css, at)
        if peek(css, start) == _AT_RULE:
            at = _skip_at_rule(css, start)
            continue
        brace = find(css, _OPEN_BRACE, start)
        at = find(css, _CLOSE_BRACE, brace) + 1
        scratch.bits = 0
        has_counter |= read_style(css[brace + 1 : at - 1], scratch)
        bits = scratch.bits & _FROM_SHEETS | UNSIZED * (scratch.bits & HIDDEN != 0)
        if bits:
            _note_classes(css[start:brace], bits, sheet)
    return has_counter


@step
def _note_classes(selectors: Bytes, bits: int, sheet: Sheet) -> None:
    """Only a selector that is one class counts, with or without a tag's name before it."""
    start = 0
    while start < len(selectors) and sheet[0, 0] + 1 < len(sheet):
        end = find(selectors, _COMMA, start)
        selector = selectors[start:end]
        dot = read_word(selector, skip_blanks(selector, 0))[1]
        name, name_end = read_class(selector, dot + 1)
        if peek(selector, dot) == STOP and skip_blanks(selector, name_end) == len(selector):
            sheet[0, 0] += 1
            sheet[sheet[0, 0]] = name, bits
        start = end + 1


@step
def _skip_comments(css: Bytes, at: int) -> int:
    at = skip_blanks(css, at)
    while peek(css, at) == SLASH and peek(css, at + 1) == _STAR:
        at = find(css, SLASH, at + len("/**"))
        while at < len(css) and peek(css, at - 1) != _STAR:
            at = find(css, SLASH, at + 1)
        at = skip_blanks(css, at + 1)
    return at


@step
def _skip_at_rule(css: Bytes, start: int) -> int:
    """Such a rule ends at a semicolon, as `@import` does, or with its block."""
    depth = 0
    for at in range(start, len(css)):
        byte = peek(css, at)
        depth += (byte == _OPEN_BRACE) - (byte == _CLOSE_BRACE)
        if not depth and byte in (SEMICOLON, _CLOSE_BRACE):
            return at + 1
    return len(css)

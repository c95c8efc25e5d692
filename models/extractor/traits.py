"""How an element changes the reading of its text, as far as its tag, its style and well-known class names tell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.markup import (
    BLANK,
    COLON,
    DASH,
    SEMICOLON,
    STOP,
    ZERO,
    find,
    is_digit,
    is_letter,
    look_up,
    peek,
    read_integer,
    record_type,
    skip_blanks,
    step,
)
from lpdata.models.extractor.tags import (
    LOWER_CASE,
    NAME_MASK,
    NAME_MULTIPLIER,
    by_tag,
    name_hash,
    name_hashes,
    name_table,
)
from lpdata.models.support.text import Bytes

Sheet = NDArray[np.int64]  # the number of rules in its first cell, and then a row for each: a class and its flags
Traits = Any  # a record of `TRAITS`
TRAITS = record_type(
    bits=np.int32,
    look=np.int32,  # a hash of the class names
    number=np.int32,  # at which a list starts, or that an item takes
    columns=np.int16,  # that a cell spans, or 0
    rows=np.int16,
)

HIDDEN = 1
HIDDEN_BY_CLASS = 2  # which another class or a style may undo
SHOWN = 4
STRUCK = 8
RAISED = 16
LOWERED = 32
GREEK = 64  # set in the Symbol font, where `m` reads as micro
SPACED = 128  # set apart from its neighbours in the line
BOLD = 256
IN_PAGE = 512  # a link to a place in the same page
NUMBERED = 1024  # `number` is set
REVERSED = 2048
UNSIZED = 4096  # its font has no size, which a block's children often undo
SMALL = 1 << 13
AT_TOP = 1 << 14  # of the line, where filings set their small exponents
FLAT = 1 << 15  # it has no height
FLEXIBLE = 1 << 16  # its children stand apart
DRAWN = 1 << 17  # it draws a formula, whose source may follow it
STYLED_BY_CLASS = 1 << 18  # a class may change its size or place
NAMED = 1 << 19  # such a class is a word, and not a converter's code such as `c7`
MARKER_SHIFT = 20  # the bits from here on hold a list's kind of marker, or 0 if it names none
NO_MARKER, BULLET, DECIMAL, LOWER_ALPHA, UPPER_ALPHA, LOWER_ROMAN, UPPER_ROMAN, HANGUL, JAMO = range(1, 10)
CHANGES_TEXT = HIDDEN | HIDDEN_BY_CLASS | STRUCK | RAISED | LOWERED | GREEK | SPACED | UNSIZED

_FROM_SHEETS = STRUCK | RAISED | LOWERED | GREEK | -1 << MARKER_SHIFT

TAG_FLAGS = by_tag(
    {"dialog rp rt": HIDDEN, "del s strike": STRUCK, "sup": RAISED, "sub": LOWERED, "b strong": BOLD, "time": SPACED}
)

_MARKERS = {
    "disc circle square": BULLET,
    "decimal decimal-leading-zero": DECIMAL,
    "lower-alpha lower-latin loweralpha alpha": LOWER_ALPHA,
    "upper-alpha upper-latin upperalpha": UPPER_ALPHA,
    "lower-roman lowerroman roman": LOWER_ROMAN,
    "upper-roman upperroman": UPPER_ROMAN,
    "hangul": HANGUL,
    "hangul-consonant": JAMO,
}
_LIST_STYLES = name_table(_MARKERS | {"none": NO_MARKER})
_CLASS_FLAGS = name_table(
    {
        "sr-only sr_only sronly visually-hidden visuallyhidden visually_hidden screen-reader-text screen-reader-only "
        "screenreader screenreader-only screen-reader show-for-sr element-invisible offscreen off-screen a11y-hidden "
        "assistive-text accessibility-text hidden-visually u-visually-hidden u-sr-only govuk-visually-hidden "
        "nhsuk-u-visually-hidden usa-sr-only wb-inv sound_only blind screen_out": HIDDEN,
        # These hold a drawing of a formula whose source stands beside it.
        "katex-html mathjax_preview": HIDDEN,
        "mathjax mathjax_chtml mathjax_svg mathjax_mathml mathjax_phtml mathjax_plainsource": DRAWN,
        # These are the copies for small screens.
        "d-md-none d-lg-none d-xl-none d-sm-none sm:hidden md:hidden lg:hidden xl:hidden hidden-lg hidden-md-up "
        "visible-xs visible-xs-block visible-xs-inline visible-phone show-for-small-only hide-for-medium "
        "mobile-only only-mobile hide-on-desktop hide-desktop hidden-desktop is-hidden-desktop "
        "elementor-hidden-desktop mo_only mo-only m_only mobile_only only_mo only_mobile": HIDDEN,
        # These hold the name of an icon, or a link for editors.
        "material-icons material-icons-outlined material-symbols-outlined material-symbols-rounded "
        "mw-editsection": HIDDEN,
        "hidden hide d-none is-hidden u-hidden display-none": HIDDEN_BY_CLASS,
        " ".join(
            f"d-{size}-{display} {size}:{display}"
            for size in ("sm", "md", "lg", "xl")
            for display in ("block", "inline", "inline-block", "flex", "inline-flex", "grid", "table", "table-cell")
        ): SHOWN,
        "flex d-flex": FLEXIBLE,
        "mwe-math-mathml-a11y": SHOWN,
        "line-through strike strikethrough strike-through struck stricken deleted deletion "
        "text-decoration-line-through": STRUCK,
        "sup super superscript supscript align-super footnote-ref footnote-reference footnoteref fnref noteref": RAISED,
        "subscript align-sub": LOWERED,
        "list-unstyled list-none": NO_MARKER << MARKER_SHIFT,
        **{names: marker << MARKER_SHIFT for names, marker in _MARKERS.items() if marker > DECIMAL},
    }
)

# Word marks its doubts about spelling, and pdf2htmlEX numbers its spacings, fonts and colours in hexadecimal.
_PROOFING_CLASSES = name_hashes("spelle grame msoins")
_TYPESETTING_PREFIXES = tuple(int.from_bytes(prefix) for prefix in (b"ls", b"ws", b"ff", b"fc", b"sc"))
_LONGEST_CODE = 5  # bytes
_FIRST_HEX_LETTER, _LAST_HEX_LETTER, _SHIFT_PREFIX = b"afv"

_DISPLAY, _VISIBILITY, _FONT_SIZE, _FONT_WEIGHT = name_hashes("display visibility font-size font-weight")
_VERTICAL_ALIGN, _TOP, _BOTTOM, _FONT_FAMILY = name_hashes("vertical-align top bottom font-family")
_NONE, _HIDDEN, _INLINE, _SUPER, _SUB, _BOLD = name_hashes("none hidden inline super sub bold")
_CLIP, _RECT, _FLOAT, _LINE_THROUGH = name_hashes("clip rect float line-through")
_SYMBOL = name_hash("symbol")
_DECORATIONS = name_hashes("text-decoration text-decoration-line")
_LIST_PROPERTIES = name_hashes("list-style list-style-type")
_OFFSETS = name_hashes("left top text-indent margin-left")
_GAPS = name_hashes("margin-left margin-right padding-left padding-right width min-width")
_HEIGHT = name_hash("height")
_FLEXIBLE_DISPLAYS = name_hashes("flex inline-flex grid")
_TOPS = name_hashes("top text-top")
_SMALL_SIZES = name_hashes("smaller x-small xx-small")
_PERCENT, _OPEN_BRACE, _CLOSE_BRACE, _AT_RULE = b"%{}@"
_LEAST_FULL_PERCENTAGE = 90
_LARGEST_SMALL_POINTS = 7
_OFF_SCREEN = -900
_LARGEST_SHIFT = 10  # of an exponent; a larger offset places the text on the page
_LEAST_BOLD = 600


@step
def read_classes(value: Bytes, sheet: Sheet, traits: Traits) -> None:
    at = 0
    while at < len(value):
        start = at
        name, at = _read_class(value, at)
        add_flags(traits, look_up(_CLASS_FLAGS, name))
        if at > start and not traits.bits & NAMED and name not in _PROOFING_CLASSES:
            traits.bits |= _naming_flags(value[start:at])
        for rule in range(1, sheet[0, 0] + 1):
            traits.bits |= sheet[rule, 1] * (sheet[rule, 0] == name)
        traits.look ^= name & 0x7FFFFFFF
        at += 1


@step
def _naming_flags(name: Bytes) -> int:
    if len(name) > _LONGEST_CODE:
        return STYLED_BY_CLASS | NAMED
    is_typesetting = len(name) > 2 and (peek(name, 0) << 8 | peek(name, 1)) in _TYPESETTING_PREFIXES
    is_code = peek(name, 0) != _SHIFT_PREFIX  # with `v1`, pdf2htmlEX raises or lowers text
    for at in range(1, len(name)):
        byte = peek(name, at)
        is_code &= is_digit(byte)
        is_typesetting &= at == 1 or is_digit(byte) or _FIRST_HEX_LETTER <= byte <= _LAST_HEX_LETTER
    if is_typesetting:
        return 0
    return STYLED_BY_CLASS if is_code else STYLED_BY_CLASS | NAMED


@step
def _read_class(data: Bytes, at: int) -> tuple[int, int]:
    name = 0
    while peek(data, at) > BLANK:
        name = name * NAME_MULTIPLIER + (peek(data, at) | LOWER_CASE) & NAME_MASK
        at += 1
    return name, at


@step
def read_sheet(css: Bytes, sheet: Sheet, scratch: Traits) -> None:
    """Notes the rules such as `.s4 {vertical-align: super}`, up to the first that depends on the device.

    A script often shows a block that a class hides, so such a class counts only within a line.
    """
    end = find(css, _AT_RULE, 0)
    at = 0
    while sheet[0, 0] + 1 < len(sheet):
        start = skip_blanks(css, at)
        brace = find(css, _OPEN_BRACE, at)
        if brace >= end:
            return
        at = find(css, _CLOSE_BRACE, brace) + 1
        dot = _read_word(css, start)[1]  # after the tag's name, if there is one
        name, name_end = _read_class(css[:brace], dot + 1)
        if peek(css, dot) == STOP and skip_blanks(css, name_end) == brace:
            scratch.bits = 0
            read_style(css[brace + 1 : at - 1], scratch)
            bits = scratch.bits & _FROM_SHEETS | UNSIZED * (scratch.bits & HIDDEN != 0)
            if bits:
                sheet[0, 0] += 1
                sheet[sheet[0, 0]] = name, bits


@step
def read_style(style: Bytes, traits: Traits) -> None:
    at = 0
    while at < len(style):
        name, at = _read_word(style, skip_blanks(style, at))
        at = skip_blanks(style, at)
        end = find(style, SEMICOLON, at)
        if peek(style, at) == COLON:
            start = skip_blanks(style, at + 1)
            # A font's name may stand in `&quot;`, whose semicolon ends no declaration.
            value = style[start : end + len("symbol&") if name == _FONT_FAMILY else end]
            add_flags(traits, _declared_flags(name, value))
        at = end + 1
    if traits.bits & SMALL and traits.bits & AT_TOP:
        traits.bits |= RAISED
    if traits.bits & UNSIZED and traits.bits & FLAT:
        traits.bits |= HIDDEN


@step
def add_flags(traits: Traits, flags: int) -> None:
    if flags >> MARKER_SHIFT:
        traits.bits &= (1 << MARKER_SHIFT) - 1
    traits.bits |= flags


@step
def font_flags(font: Bytes) -> int:
    """Only the first font of a list counts."""
    at = len("&quot;") if peek(font, 0) == ord("&") else int(not is_letter(peek(font, 0)))
    return GREEK if _read_word(font, at)[0] == _SYMBOL else 0


@step
def _declared_flags(name: int, value: Bytes) -> int:
    if name == _FONT_FAMILY:
        return font_flags(value)
    word, _ = _read_word(value, 0)
    if name == _DISPLAY:
        if word == _NONE:
            return HIDDEN
        if word in _FLEXIBLE_DISPLAYS:
            return SPACED | FLEXIBLE
        return 0 if word == _INLINE else SPACED
    if (name == _VISIBILITY and word == _HIDDEN) or (name == _CLIP and word == _RECT):
        return HIDDEN
    if name in _OFFSETS and read_integer(value, 0) <= _OFF_SCREEN:
        return HIDDEN
    if name == _FONT_SIZE:
        return _size_flags(value, word)
    if name == _HEIGHT:
        return FLAT if _is_zero(value) else 0
    if name == _VERTICAL_ALIGN and word in _TOPS:
        return AT_TOP
    if name == _FONT_WEIGHT:
        return BOLD if word == _BOLD or read_integer(value, 0) >= _LEAST_BOLD else 0
    if name in (_TOP, _BOTTOM) and abs(read_integer(value, 0)) > _LARGEST_SHIFT:
        return SPACED
    if name in (_VERTICAL_ALIGN, _BOTTOM, _TOP):
        rise = -_sign(value) if name == _TOP else _sign(value)
        if word == _SUPER or rise > 0:
            return RAISED
        return LOWERED if word == _SUB or rise < 0 else 0
    if (name in _GAPS and _sign(value) > 0) or (name == _FLOAT and word != _NONE):
        return SPACED
    if name in _DECORATIONS or name in _LIST_PROPERTIES:
        return _keyword_flags(value, name in _LIST_PROPERTIES)
    return 0


@step
def _size_flags(size: Bytes, word: int) -> int:
    if _is_zero(size):
        return UNSIZED
    number = read_integer(size, 0)
    if find(size, _PERCENT, 0) < len(size):
        return SMALL if number < _LEAST_FULL_PERCENTAGE else 0
    is_tiny = _sign(size) > 0 and number != 1 and number <= _LARGEST_SMALL_POINTS  # `1em` is not, but `0.7em` is
    return SMALL if is_tiny or word in _SMALL_SIZES else 0


@step
def _is_zero(length: Bytes) -> bool:
    return peek(length, 0) == ZERO and not _sign(length)


@step
def _keyword_flags(value: Bytes, of_list: bool) -> int:
    at = 0
    while at < len(value):
        word, at = _read_word(value, at)
        if word == _LINE_THROUGH:
            return STRUCK
        if of_list and look_up(_LIST_STYLES, word):
            return look_up(_LIST_STYLES, word) << MARKER_SHIFT
        at += 1
    return 0


@step
def _sign(length: Bytes) -> int:
    """Anything but a number has the sign 0."""
    is_negative = peek(length, 0) == DASH
    at = int(is_negative)
    while peek(length, at) == ZERO or peek(length, at) == STOP:
        at += 1
    if not is_digit(peek(length, at)):
        return 0
    return -1 if is_negative else 1


@step
def _read_word(style: Bytes, at: int) -> tuple[int, int]:
    word = 0
    while is_letter(peek(style, at)) or peek(style, at) == DASH:
        word = word * NAME_MULTIPLIER + (peek(style, at) | LOWER_CASE) & NAME_MASK
        at += 1
    return word, at

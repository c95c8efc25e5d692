"""What CSS declarations do to an element's text."""

from lpdata.models.extractor.markup import (
    COLON,
    DASH,
    SEMICOLON,
    STOP,
    ZERO,
    extend_name,
    find,
    is_digit,
    is_letter,
    look_up,
    peek,
    read_integer,
    skip_blanks,
    step,
)
from lpdata.models.extractor.tags import (
    name_hashes,
    name_table,
)
from lpdata.models.extractor.traits import (
    AS_CELL,
    AS_ROW,
    BOLD,
    DINGBATS,
    FLEXIBLE,
    GREEK,
    HIDDEN,
    KEEPS_PLACE,
    LOWERED,
    MARKER_SHIFT,
    MARKERS,
    NO_MARKER,
    RAISED,
    RULED_ABOVE,
    RULED_BELOW,
    SPACED,
    STRUCK,
    UNSIZED,
    Traits,
    add_flags,
)
from lpdata.models.support.text import Bytes

# These flags only matter together with another declaration, so they lie beyond the bits that an element keeps.
_SMALL = 1 << 32
_AT_TOP = 1 << 33  # of the line, where filings set their small exponents
_FLAT = 1 << 34  # it has no height
_COUNTS = 1 << 35

_LIST_STYLES = name_table(MARKERS | {"none": NO_MARKER})
_DISPLAY, _VISIBILITY, _FONT_SIZE, _FONT_WEIGHT = name_hashes("display visibility font-size font-weight")
_VERTICAL_ALIGN, _TOP, _BOTTOM, _FONT_FAMILY = name_hashes("vertical-align top bottom font-family")
_NONE, _HIDDEN, _INLINE, _SUPER, _SUB, _BOLD = name_hashes("none hidden inline super sub bold")
_CLIP, _RECT, _FLOAT, _LINE_THROUGH = name_hashes("clip rect float line-through")
_OPACITY, _COLOR, _TRANSPARENT = name_hashes("opacity color transparent")
_BORDER_BOTTOM, _BORDER_TOP = name_hashes("border-bottom border-top")
_FONT_FLAGS = name_table({"symbol": GREEK, "wingdings": GREEK | DINGBATS})
_DECORATIONS = name_hashes("text-decoration text-decoration-line")
_LIST_PROPERTIES = name_hashes("list-style list-style-type")
_OFFSETS = name_hashes("left top text-indent margin-left")
_GAPS = name_hashes("margin-left margin-right padding-left padding-right width min-width")
_HEIGHT, _COUNTER_INCREMENT = name_hashes("height counter-increment")
_DISPLAY_FLAGS = name_table(
    {"none": HIDDEN, "flex inline-flex grid": SPACED | FLEXIBLE, "table-row": AS_ROW, "table-cell": SPACED | AS_CELL}
)
_TOPS = name_hashes("top text-top")
_SMALL_SIZES = name_hashes("smaller x-small xx-small")
_PERCENT = ord("%")
_LEAST_FULL_PERCENTAGE = 90
_LARGEST_SMALL_POINTS = 7
_OFF_SCREEN = -900
_LARGEST_SHIFT = 10  # of an exponent; a larger offset places the text on the page
_LEAST_BOLD = 600


@step
def read_style(style: Bytes, traits: Traits) -> bool:
    """Adds to the traits, and returns whether the style steps a counter."""
    at = 0
    declared = 0
    while at < len(style):
        name, at = read_word(style, skip_blanks(style, at))
        at = skip_blanks(style, at)
        end = find(style, SEMICOLON, at)
        if peek(style, at) == COLON:
            start = skip_blanks(style, at + 1)
            # A font's name may stand in `&quot;`, whose semicolon ends no declaration.
            value = style[start : end + len("wingdings&") if name == _FONT_FAMILY else end]
            flags = _declared_flags(name, value)
            add_flags(traits, flags & (_SMALL - 1))
            declared |= flags
        at = end + 1
    if declared & _SMALL and declared & _AT_TOP:
        traits.bits |= RAISED
    if traits.bits & UNSIZED and declared & _FLAT:
        traits.bits |= HIDDEN
    return declared & _COUNTS != 0


@step
def font_flags(font: Bytes) -> int:
    """Only the first font of a list counts."""
    at = len("&quot;") if peek(font, 0) == ord("&") else int(not is_letter(peek(font, 0)))
    return look_up(_FONT_FLAGS, read_word(font, at)[0])


@step
def _declared_flags(name: int, value: Bytes) -> int:
    if name == _FONT_FAMILY:
        return font_flags(value)
    word, _ = read_word(value, 0)
    if name == _DISPLAY:
        return 0 if word == _INLINE else look_up(_DISPLAY_FLAGS, word) or SPACED
    if (name == _VISIBILITY and word == _HIDDEN) or (name == _CLIP and word == _RECT):
        return HIDDEN | KEEPS_PLACE
    if (name == _OPACITY and _is_zero(value)) or (name == _COLOR and word == _TRANSPARENT):
        return SPACED  # such text often fades in, or shows a gradient, so it is only kept apart
    if name in _OFFSETS and read_integer(value, 0) <= _OFF_SCREEN:
        return HIDDEN
    if name == _FONT_SIZE:
        return _size_flags(value, word)
    if name == _HEIGHT:
        return _FLAT | SPACED if _is_zero(value) else 0
    if name == _VERTICAL_ALIGN and word in _TOPS:
        return _AT_TOP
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
    if name in (_BORDER_BOTTOM, _BORDER_TOP) and word != _NONE and not _is_zero(value):
        return RULED_BELOW if name == _BORDER_BOTTOM else RULED_ABOVE
    if name == _COUNTER_INCREMENT:
        return _COUNTS
    if name in _DECORATIONS or name in _LIST_PROPERTIES:
        return _keyword_flags(value, name in _LIST_PROPERTIES)
    return 0


@step
def _size_flags(size: Bytes, word: int) -> int:
    if _is_zero(size):
        return UNSIZED
    number = read_integer(size, 0)
    if find(size, _PERCENT, 0) < len(size):
        return _SMALL if number < _LEAST_FULL_PERCENTAGE else 0
    is_tiny = _sign(size) > 0 and number != 1 and number <= _LARGEST_SMALL_POINTS  # `1em` is not, but `0.7em` is
    return _SMALL if is_tiny or word in _SMALL_SIZES else 0


@step
def _is_zero(length: Bytes) -> bool:
    return peek(length, 0) == ZERO and not _sign(length)


@step
def _keyword_flags(value: Bytes, of_list: bool) -> int:
    at = 0
    while at < len(value):
        word, at = read_word(value, at)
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
def read_word(style: Bytes, at: int) -> tuple[int, int]:
    word = 0
    while is_letter(peek(style, at)) or peek(style, at) == DASH:
        word = extend_name(word, peek(style, at))
        at += 1
    return word, at

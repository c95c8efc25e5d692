"""The ways in which an element can change the reading of its text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.markup import (
    record_type,
    step,
)
from lpdata.models.extractor.tags import (
    by_tag,
)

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
RULED_BELOW = 1 << 13
RULED_ABOVE = 1 << 14
FRACTION = 1 << 15  # by its name
FLEXIBLE = 1 << 16  # its children stand apart
DRAWN = 1 << 17  # it draws a formula, whose source may follow it
STYLED_BY_CLASS = 1 << 18  # a class may change its size or place
NAMED = 1 << 19  # such a class is a word, and not a converter's code such as `c7`
KEEPS_PLACE = 1 << 20  # it is hidden, but still counts as a cell or an item
DENOMINATOR = 1 << 21  # a rule is drawn above it, in place of a slash
DINGBATS = 1 << 22  # it is `GREEK` in all but its font, which is Wingdings
AS_ROW = 1 << 23  # its role or its style makes it a table's row
AS_CELL = 1 << 24
GUTTER = 1 << 25  # by its name, it holds the numbers of a listing's lines
MARKER_SHIFT = 26  # the bits from here on hold a list's kind of marker, or 0 if it names none
NO_MARKER, BULLET, DECIMAL, LOWER_ALPHA, UPPER_ALPHA, LOWER_ROMAN, UPPER_ROMAN, HANGUL, JAMO = range(1, 10)
CHANGES_TEXT = HIDDEN | HIDDEN_BY_CLASS | STRUCK | RAISED | LOWERED | GREEK | SPACED | UNSIZED

TAG_FLAGS = by_tag(
    {"dialog rp rt": HIDDEN, "del s strike": STRUCK, "sup": RAISED, "sub": LOWERED, "b strong": BOLD, "time": SPACED}
)

MARKERS = {
    "disc circle square": BULLET,
    "decimal decimal-leading-zero": DECIMAL,
    "lower-alpha lower-latin loweralpha alpha": LOWER_ALPHA,
    "upper-alpha upper-latin upperalpha": UPPER_ALPHA,
    "lower-roman lowerroman roman": LOWER_ROMAN,
    "upper-roman upperroman": UPPER_ROMAN,
    "hangul": HANGUL,
    "hangul-consonant": JAMO,
}


@step
def add_flags(traits: Traits, flags: int) -> None:
    if flags >> MARKER_SHIFT:
        traits.bits &= (1 << MARKER_SHIFT) - 1
    traits.bits |= flags

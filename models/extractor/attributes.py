"""What the prescan keeps of a tag's attributes: hints at the element's role, and its traits."""

import numpy as np

from lpdata.models.extractor.classes import inline_flags, read_classes
from lpdata.models.extractor.hints import HINT_MASK, Hints, hash_words
from lpdata.models.extractor.markup import (
    BLANK,
    CLOSE,
    END,
    HASH,
    SLASH,
    look_up,
    peek,
    read_integer,
    read_name,
    read_value,
    skip_blanks,
    step,
)
from lpdata.models.extractor.styles import font_flags, read_style
from lpdata.models.extractor.tags import by_tag, name_hashes, name_table
from lpdata.models.extractor.traits import (
    AS_CELL,
    AS_ROW,
    DECIMAL,
    HIDDEN,
    IN_PAGE,
    LOWER_ALPHA,
    LOWER_ROMAN,
    MARKER_SHIFT,
    NUMBERED,
    REVERSED,
    SHOWN,
    UPPER_ALPHA,
    UPPER_ROMAN,
    Sheet,
    Traits,
    add_flags,
)
from lpdata.models.support.text import Bytes

_HOLDS_PHRASE = by_tag({"a span": True})  # an element of a site's own invention may hold the whole page
_WORDED = name_hashes("class id role itemprop style data-testid")
_FLAGS = name_hashes("hidden aria-hidden onclick align")
_HREF, _ID, _CLASS, _STYLE, _HIDDEN, _OPEN, _FACE, _ROLE = name_hashes("href id class style hidden open face role")
_START, _VALUE, _TYPE, _REVERSED, _COLSPAN, _ROWSPAN = name_hashes("start value type reversed colspan rowspan")
_ROLE_FLAGS = name_table({"row": AS_ROW, "cell gridcell columnheader rowheader": AS_CELL, "tooltip": HIDDEN})
_UNTIL_FOUND, _DRAWN_FORMULA = name_hashes("until-found mathjax-element")
_DRAWN_FORMULA_BYTES = len("mathjax-element")
_LIST_TYPES = np.zeros(256, np.int64)
_LIST_TYPES[list(b"1aAiI")] = DECIMAL, LOWER_ALPHA, UPPER_ALPHA, LOWER_ROMAN, UPPER_ROMAN
_WIDEST_SPAN = 1000  # as in browsers
_TALLEST_SPAN = 2**15 - 1
_HINTED_BYTES = 96  # of a value; the rest of a long one is utility classes


@step
def read_attributes(
    html: Bytes,
    at: int,
    tag: int,
    is_styled: bool,
    sheet: Sheet,
    traits: Traits,
    is_hinted: bool,
    hints: Hints,
    count: int,
) -> tuple[int, int, int, bool, bool]:
    """Fills in `traits` if `is_styled`, and adds to the `count` of `hints` if `is_hinted`.

    Returns the tag's end, its number of attributes, the new count, and whether the tag has `href` and ends in `/>`.
    """
    attributes = 0
    is_linked = False
    is_empty = False
    while True:
        byte = peek(html, at)
        if byte in (CLOSE, END):
            return at + 1, attributes, count, is_linked, is_empty
        is_empty = byte == SLASH
        if byte <= BLANK or is_empty:
            at += 1
            continue
        name, at = read_name(html, at)
        start, end, at = read_value(html, at)
        attributes += 1
        is_linked |= name == _HREF
        if is_styled:
            _read_trait(name, html[start:end], sheet, traits)
        if is_hinted and name in _WORDED:
            first = count
            count = hash_words(html, start, min(end, start + _HINTED_BYTES), hints, count)
            if name == _CLASS and _HOLDS_PHRASE[tag]:
                traits.bits |= inline_flags(hints[first:count])
        elif is_hinted and name in _FLAGS:
            hints[count] = name & HINT_MASK
            count += 1


@step
def _read_trait(name: int, value: Bytes, sheet: Sheet, traits: Traits) -> None:
    if name == _CLASS:
        read_classes(value, sheet, traits)
    elif name == _STYLE:
        read_style(value, traits)
    elif name == _HREF:
        traits.bits |= IN_PAGE * (peek(value, 0) == HASH)
    elif name == _HIDDEN:
        traits.bits |= HIDDEN * (read_name(value, 0)[0] != _UNTIL_FOUND)
    elif name == _ID and peek(value, 0) == ord("M"):  # MathJax draws a formula here, beside its source
        traits.bits |= HIDDEN * (read_name(value[:_DRAWN_FORMULA_BYTES], 0)[0] == _DRAWN_FORMULA)
    elif name == _ROLE:
        traits.bits |= look_up(_ROLE_FLAGS, read_name(value, 0)[0])
    elif name == _OPEN:
        traits.bits |= SHOWN
    elif name == _FACE:
        traits.bits |= font_flags(value)
    elif name == _REVERSED:
        traits.bits |= REVERSED
    elif name == _TYPE and len(value) == 1:
        add_flags(traits, _LIST_TYPES[value[0]] << MARKER_SHIFT)
    elif name in (_START, _VALUE):
        traits.number = read_integer(value, skip_blanks(value, 0))
        traits.bits |= NUMBERED * (traits.number != 0 or peek(value, 0) == ord("0"))
    elif name == _COLSPAN:
        traits.columns = min(max(read_integer(value, skip_blanks(value, 0)), 0), _WIDEST_SPAN)
    elif name == _ROWSPAN:
        rows = read_integer(value, skip_blanks(value, 0))
        traits.rows = _TALLEST_SPAN if rows == 0 and peek(value, 0) == ord("0") else min(max(rows, 0), _TALLEST_SPAN)

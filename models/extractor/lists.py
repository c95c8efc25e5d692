"""The marker that a browser sets before each list item: its real number or letter, or a dash for a bullet."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import FIRST_BLOCK, HINTS, PARENT, TAG, Table
from lpdata.models.extractor.numerals import numeral_of
from lpdata.models.extractor.tags import by_tag, tag_ids
from lpdata.models.extractor.traits import (
    BULLET,
    DECIMAL,
    MARKER_SHIFT,
    NO_MARKER,
    NUMBERED,
    REVERSED,
)
from lpdata.models.support.text import kernel

# The columns of `number_items`. `OUTER` is an item that opens with this one, having no words of its own, or 0.
_MARKER, _NUMBER, _DEPTH, _OUTER, _IS_STYLED, _LIST, _ITEM = range(7)

(_LI,) = tag_ids("li")
_USUAL_MARKERS = by_tag({"ol": DECIMAL, "ul menu dir": BULLET})
_DEEPEST_INDENT = 4
OWN_LABEL = re.compile(
    r"[(\[]?(\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]{2,4}|[가나다라마바사아자차카타파하])[.)\]](?!\d)|[①-⑳]"
)
_OWN_BULLETS = ("- ", "• ", "· ", "– ")


@kernel
def number_items(elements: Table, traits: NDArray[Any]) -> Table:
    """A row for each element. A list's `_NUMBER` is that of its next item."""
    items = np.zeros((len(elements), _ITEM + 1), np.int32)
    counts = np.zeros(len(elements), np.int32)
    for element in range(1, len(elements)):
        parent = elements[element, PARENT]
        is_list = _USUAL_MARKERS[elements[element, TAG]] != 0
        is_item = elements[element, TAG] == _LI
        items[element, _LIST] = element if is_list else items[parent, _LIST]
        items[element, _ITEM] = element if is_item else items[parent, _ITEM]
        items[element, _DEPTH] = items[parent, _DEPTH] + is_list
        counts[items[element, _LIST]] += is_item
    for element in range(1, len(elements)):
        own = traits[elements[element, HINTS]]
        holder = items[element, _LIST]
        if holder == element:
            first = counts[element] if own.bits & REVERSED else 1
            items[element, _NUMBER] = own.number if own.bits & NUMBERED else first
        elif items[element, _ITEM] == element:
            of_list = traits[elements[holder, HINTS]]
            number = own.number if own.bits & NUMBERED else items[holder, _NUMBER]
            items[element, _NUMBER] = number
            items[holder, _NUMBER] = number - 1 if of_list.bits & REVERSED else number + 1
            marker = own.bits >> MARKER_SHIFT or of_list.bits >> MARKER_SHIFT
            items[element, _MARKER] = marker or _USUAL_MARKERS[elements[holder, TAG]] or BULLET
            items[element, _IS_STYLED] = own.look != 0 or of_list.look != 0
            outer = items[elements[element, PARENT], _ITEM]
            items[element, _OUTER] = outer * (elements[outer, FIRST_BLOCK] == elements[element, FIRST_BLOCK])
    return items


def item_prefix(items: Table, item: int, text: str) -> str:
    """What goes before the item's text: its indent and its marker, with those of the items that it opens."""
    marker, number, depth, outer, is_styled, _, _ = items[item].tolist()
    label = _label(marker, number, text, is_styled)
    while outer:
        marker, number, depth, outer, _, _, _ = items[outer].tolist()
        if marker > BULLET:
            label = f"{numeral_of(marker, number)}. {label}"
    return "  " * min(depth - 1, _DEEPEST_INDENT) + label


def label_in_cell(items: Table, item: int, text: str) -> str:
    """A cell's items are divided by semicolons, so they need no bullets."""
    marker, number, _, _, is_styled, _, _ = items[item].tolist()
    return _label(marker, number, text, is_styled) if marker > BULLET else ""


def _label(marker: int, number: int, text: str, is_styled: bool) -> str:
    """An item that spells out its own label gets no second one, which a style sheet has surely turned off."""
    own = OWN_LABEL.match(text)
    if marker == BULLET:
        is_clause = own and is_styled and not text[0].isalpha()  # a letter may be an initial
        return "" if is_clause or text.startswith(_OWN_BULLETS) else "- "
    if marker == NO_MARKER:
        return "" if own or text.startswith(_OWN_BULLETS) else "- "
    numeral = numeral_of(marker, number)
    return "" if own and (is_styled or own[1] == numeral) else f"{numeral}. "

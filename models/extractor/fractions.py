"""Fractions that a page draws as one part above another. As two lines or two cells, they would read as two numbers."""

import re
from typing import Any

from numpy.typing import NDArray

from lpdata.models.extractor.markup import BLANK, OPEN, find, is_digit, peek, skip_blanks, step
from lpdata.models.extractor.serialised import next_tag, skip_element
from lpdata.models.extractor.tags import BLOCK, KINDS, VOID, tag_ids
from lpdata.models.extractor.traits import FLEXIBLE, FRACTION, HIDDEN, RULED_ABOVE, RULED_BELOW, SPACED
from lpdata.models.support.text import Bytes

_HR, _TABLE, _TBODY, _TD = tag_ids("hr table tbody td")
_LONGEST_FRACTION = 500  # bytes, with its tags
_PLUS, _LETTER_X = b"+x"
_TIMES = int.from_bytes("×".encode())
_MINUS = int.from_bytes("−".encode()[1:])
_ONE_TERM = re.compile(r"[\w.,%$€£]+|\([^()]*\)")


def write_fraction(numerator: str, denominator: str) -> str:
    parts = (numerator.strip(), denominator.strip())
    return "/".join(part if _ONE_TERM.fullmatch(part) else f"({part})" for part in parts)


@step
def find_denominator(html: Bytes, at: int, outer_tag: int, outer_bits: int, traits: NDArray[Any]) -> int:
    """After a start tag: where the second part's content starts if the element draws a fraction, and otherwise 0.

    A signature over its caption and a heading over its figure are ruled too, so without a name the text must tell.
    """
    html = html[: at + _LONGEST_FRACTION]
    depth = 0
    parts = 0
    child = 0  # where the content of the open child starts
    last_part = 0
    has_cell = False
    is_ruled = False
    is_stacked = outer_bits & FLEXIBLE != 0
    has_operator = False
    numeric_parts = 0
    while at < len(html):
        start = find(html, OPEN, at)
        if skip_blanks(html, at) < start:
            parts += child != last_part
            last_part = child
            if not depth or parts > 2:
                return 0
            has_operator |= _has_operator(html[at:start])
            numeric_parts |= parts * is_digit(peek(html, skip_blanks(html, at)))
        tag, is_closing, number, at = next_tag(html, start)
        bits = traits[number].bits
        if tag == _TBODY or KINDS[tag] & VOID:
            is_ruled |= tag == _HR and parts == 1
        elif is_closing and not depth:
            is_numeric = numeric_parts == 3 and outer_tag != _TABLE
            is_drawn = is_ruled and is_stacked and (has_operator or is_numeric)
            return last_part if parts == 2 and (outer_bits & FRACTION or is_drawn) else 0
        elif is_closing:
            depth -= 1
        elif bits & HIDDEN:
            at = skip_element(html, at)
        elif tag == _TD and has_cell:
            return 0
        else:
            child = child if depth else at
            has_cell = tag == _TD or (has_cell and depth > 0)
            is_stacked |= bits & SPACED != 0 or KINDS[tag] & BLOCK != 0
            is_ruled |= bits & (RULED_ABOVE if parts else RULED_BELOW) != 0 and parts < 2
            depth += 1
    return 0


@step
def _has_operator(text: Bytes) -> bool:
    for at in range(1, len(text)):
        stands_alone = peek(text, at - 1) == BLANK and peek(text, at + 1) == BLANK
        if stands_alone and peek(text, at) in (_PLUS, _LETTER_X):
            return True
        if peek(text, at - 1) << 8 | peek(text, at) in (_TIMES, _MINUS):
            return True
    return False

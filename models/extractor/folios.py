"""Leave out the page numbers of a filing. They fall in the middle of sentences, where they would read as figures."""

import numpy as np

from lpdata.models.extractor.blocks import HEADING, ITEM, ROW, RULES
from lpdata.models.extractor.growth import View, text_of
from lpdata.models.extractor.markup import BLANK, DASH, extend_name, is_digit, is_letter, read_integer, step
from lpdata.models.extractor.seeds import Mask
from lpdata.models.extractor.tags import name_hashes
from lpdata.models.support.text import Bytes, kernel

_LONGEST_FOLIO = len("Page 100 of 200\n")
_WORDINGS = (0, *name_hashes("page pageof"))
_LARGEST_FOLIO = 999


@kernel
def drop_folios(view: View, chosen: Mask) -> None:
    """A page number stands alone above a rule, and is one more than the last such number or one less than the next."""
    last = 0
    last_number = 0
    for block in np.flatnonzero(view.facts[1:, RULES]):
        facts = view.facts[block]
        if view.sizes[block] > _LONGEST_FOLIO or facts[HEADING] or facts[ITEM] or facts[ROW]:
            continue
        number = _read_folio(text_of(view, int(block)))
        if not 0 < number <= _LARGEST_FOLIO:
            continue
        if last_number and number == last_number + 1:
            chosen[last] = False
            chosen[block] = False
        last = int(block)
        last_number = number


@step
def _read_folio(text: Bytes) -> int:
    """The number in `7`, `- 7 -` or `Page 7 of 9`, and 0 for any other line."""
    number = 0
    wording = 0
    for at, byte in enumerate(text):
        if is_digit(byte):
            number = number or read_integer(text, at)
        elif is_letter(byte):
            wording = extend_name(wording, byte)
        elif byte > BLANK and byte != DASH:
            return 0
    return number if wording in _WORDINGS else 0

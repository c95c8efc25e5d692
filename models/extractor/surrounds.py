"""Leave out what an old site sets around its text: tables of teasers, bars of links and a closing copyright notice.

No tag or class name marks these as furniture, so they are known by their shape, and by the classifier's doubt.
"""

import numpy as np

from lpdata.models.extractor.blocks import LINKED, ROW, TAG
from lpdata.models.extractor.growth import View, introduces_list, text_of
from lpdata.models.extractor.markup import QUOTE, count_digits, extend_name, find, is_digit, is_letter, peek, step
from lpdata.models.extractor.seeds import Mask
from lpdata.models.extractor.tags import name_hashes, tag_ids
from lpdata.models.support.text import Bytes, kernel

(_TH,) = tag_ids("th")
_COPYRIGHT, _RIGHTS, _RESERVED = name_hashes("copyright rights reserved")
_COPYRIGHT_SIGN = int.from_bytes("©".encode())
_OPENING_QUOTES = tuple(int.from_bytes(mark.encode()[1:]) for mark in "“‘")
_BAR = ord("|")

_CERTAIN = 0.8
_LIKELY = 0.5
_LEAST_PARAGRAPH = 100  # bytes
_LONGEST_NOTICE = 300  # bytes
_LONGEST_FOOTER = 1000  # bytes
_MOST_FOOTER = 0.2  # of the body
_LEAST_LINKS_IN_BAR = 0.4
_LEAST_LINKS_IN_TEASERS = 0.05
_MOST_DIGITS_IN_TEASERS = 0.05
_MOST_PROBABILITY_OF_TEASERS = 0.35


@kernel
def drop_footer(view: View, chosen: Mask) -> None:
    """A copyright notice ends the text, if only a little follows it and none of that is certain."""
    room = min(_LONGEST_FOOTER, _MOST_FOOTER * (view.sizes * chosen).sum())
    for block in range(len(chosen) - 1, -1, -1):
        room -= view.sizes[block] * chosen[block]
        if room <= 0 or view.probabilities[block] >= _CERTAIN:
            break
        if chosen[block] and view.sizes[block] < _LONGEST_NOTICE and _claims_copyright(text_of(view, block)):
            chosen[block:] = False


@step
def _claims_copyright(text: Bytes) -> bool:
    """The word alone is not enough, since a judgment may be about copyright. It may quote a notice too."""
    last_word = 0
    word = 0
    for at in range(len(text)):
        byte = peek(text, at)
        pair = byte << 8 | peek(text, at + 1)
        if byte == QUOTE or pair in _OPENING_QUOTES:
            return False
        if pair == _COPYRIGHT_SIGN:
            return True
        if is_letter(byte):
            word = extend_name(word, byte)
        elif word:
            opens_notice = word == _COPYRIGHT and not last_word and is_digit(peek(text, at + 1))
            if opens_notice or (last_word == _RIGHTS and word == _RESERVED):
                return True
            last_word = word
            word = 0
    return False


@kernel
def drop_link_bars(view: View, chosen: Mask) -> None:
    for block in range(len(chosen)):
        is_doubted = chosen[block] and view.probabilities[block] < _LIKELY and not view.facts[block, ROW]
        if is_doubted and view.facts[block, LINKED] > _LEAST_LINKS_IN_BAR * view.sizes[block]:
            text = text_of(view, block)
            chosen[block] = find(text, _BAR, find(text, _BAR, 0) + 1) == len(text)


@kernel
def drop_teaser_tables(view: View, chosen: Mask) -> None:
    """Such a table stands before or after the text, which does not introduce it, and has no heading cell."""
    if not view.facts[:, ROW].any():
        return
    rows = np.flatnonzero(chosen & (view.facts[:, ROW] != 0))
    paragraphs = np.flatnonzero(chosen & (view.probabilities > _CERTAIN) & (view.sizes > _LEAST_PARAGRAPH))
    if not len(paragraphs):
        return
    parents = view.parents
    is_data = np.zeros(len(parents), np.bool_)
    is_data[parents[parents[parents[view.elements[:, TAG] == _TH]]]] = True
    sums = np.zeros((len(parents), 4))  # of each table: its size, links, digits and likely text
    for row in rows:
        table = parents[parents[view.facts[row, ROW]]]
        is_data[table] |= paragraphs[0] <= row <= paragraphs[-1]
        follows_text = not sums[table, 0] and row > 0 and chosen[row - 1]
        is_data[table] |= follows_text and introduces_list(view, int(row) - 1)
        if not is_data[table]:
            sums[table, 0] += view.sizes[row]
            sums[table, 1] += view.links[row]
            sums[table, 2] += count_digits(text_of(view, int(row)))
            sums[table, 3] += view.sizes[row] * view.probabilities[row]
    for row in rows:
        table = parents[parents[view.facts[row, ROW]]]
        size, links, digits, likely = sums[table]
        has_teasers = links > _LEAST_LINKS_IN_TEASERS * size and digits < _MOST_DIGITS_IN_TEASERS * size
        chosen[row] = is_data[table] or not has_teasers or likely >= _MOST_PROBABILITY_OF_TEASERS * size

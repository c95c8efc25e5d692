"""Hints are the hashed words of an element's class names and the like. They suggest what it is for."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.markup import BLANK, is_letter, peek, step
from lpdata.models.extractor.tags import LOWER_CASE, NameTable, hash_table
from lpdata.models.support.text import Bytes

Hints = NDArray[np.uint32]

_WORD_MULTIPLIER = 31
_PAIR_MULTIPLIER = 1_000_003
HINT_MASK = 2**32 - 1


@step
def hash_words(html: Bytes, start: int, end: int, hints: Hints, count: int) -> int:
    """`postBody main-2` gives `post`, `body`, `postbody` and `main`: each word, and each pair within a name."""
    at = start
    previous = 0
    while at < end:
        byte = peek(html, at)
        at += 1
        if not is_letter(byte):
            previous *= byte != BLANK
            continue
        word = byte | LOWER_CASE
        while at < end:
            following = peek(html, at)
            starts_word = byte & ~following & LOWER_CASE
            if starts_word or not is_letter(following):
                break
            at += 1
            byte = following
            word = word * _WORD_MULTIPLIER + (byte | LOWER_CASE) & HINT_MASK
        hints[np.uint64(count)] = word
        hints[np.uint64(count + 1)] = previous * _PAIR_MULTIPLIER + word & HINT_MASK
        count += 1 + (previous != 0)
        previous = word
    return count


def hint_of(name: str) -> int:
    """The hint that `hash_words` makes of one word in lower case, or of a pair such as `post-body`."""
    hint = 0
    for word in name.split("-"):
        state = 0
        for byte in word.encode():
            state = state * _WORD_MULTIPLIER + byte & HINT_MASK
        hint = hint * _PAIR_MULTIPLIER + state & HINT_MASK
    return hint


def hint_table(values: Mapping[str, int]) -> NameTable:
    """Each key lists the words that share a value."""
    return hash_table({hint_of(name): value for names, value in values.items() for name in names.split()})

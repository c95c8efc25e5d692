"""What the prescan keeps of a tag's attributes: hints at the element's role, and a few meta tags."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.markup import (
    BLANK,
    CLOSE,
    END,
    SLASH,
    is_letter,
    peek,
    read_name,
    read_value,
    skip_blanks,
    step,
)
from lpdata.models.extractor.metadata import NOTES
from lpdata.models.extractor.tags import LOWER_CASE, name_hash
from lpdata.models.support.text import Bytes

_NOTES = tuple(map(name_hash, NOTES))
_WORDED = tuple(map(name_hash, ("class", "id", "role", "itemprop", "style", "data-testid")))
_FLAGS = tuple(map(name_hash, ("hidden", "aria-hidden", "onclick", "align")))
_NAMING = tuple(map(name_hash, ("name", "property", "http-equiv", "itemprop")))
_HREF, _CONTENT = map(name_hash, ("href", "content"))
_HINTED_BYTES = 96  # of a value; the rest of a long one is utility classes
_HASH_MASK = 2**32 - 1


@step
def read_attributes(
    html: Bytes, at: int, hinted: bool, hints: NDArray[np.uint32], count: int
) -> tuple[int, int, int, bool, bool]:
    """The tag's end, its number of attributes, the new count of hints, and whether it has `href` and ends in `/>`."""
    attributes = 0
    linked = empty = False
    while True:
        byte = peek(html, at)
        if byte in (CLOSE, END):
            return at + 1, attributes, count, linked, empty
        empty = byte == SLASH
        if byte <= BLANK or empty:
            at += 1
            continue
        name, at = read_name(html, at)
        start, end, at = read_value(html, at)
        attributes += 1
        linked |= name == _HREF
        if hinted and name in _WORDED:
            count = _hash_words(html, start, min(end, start + _HINTED_BYTES), hints, count)
        elif hinted and name in _FLAGS:
            hints[count] = name & _HASH_MASK
            count += 1


@step
def _hash_words(html: Bytes, start: int, end: int, hints: NDArray[np.uint32], count: int) -> int:
    """`postBody main-2` gives `post`, `body`, `postbody` and `main`: each word, and each pair within a name."""
    at, previous = start, 0
    while at < end:
        byte = peek(html, at)
        at += 1
        if not is_letter(byte):
            previous *= byte != BLANK
            continue
        word = byte | LOWER_CASE
        while at < end:
            following = peek(html, at)
            if not is_letter(following) or byte & ~following & LOWER_CASE:
                break
            at, byte = at + 1, following
            word = word * 31 + (byte | LOWER_CASE) & _HASH_MASK
        hints[np.uint64(count)] = word
        hints[np.uint64(count + 1)] = previous * 1_000_003 + word & _HASH_MASK
        count += 1 + (previous != 0)
        previous = word
    return count


@step
def note_meta(html: Bytes, at: int, note: NDArray[np.int64]) -> bool:
    """If the meta tag is one of `NOTES`, write down which, and where its content starts and ends."""
    note[0] = note[1] = -1
    while peek(html, at) != CLOSE and peek(html, at) != END:
        if peek(html, at) <= BLANK or peek(html, at) == SLASH:
            at += 1
            continue
        name, at = read_name(html, at)
        start, end, at = read_value(html, at)
        if name == _CONTENT:
            note[1], note[2] = start, end
        elif name in _NAMING:
            value, _ = read_name(html[:end], skip_blanks(html, start))
            for kind, known in enumerate(_NOTES):
                if value == known:
                    note[0] = kind
    return note[0] >= 0 and note[1] >= 0

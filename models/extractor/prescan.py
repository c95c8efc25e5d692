"""One quick pass that spares the parser most of a page's bytes, and refuses what would stall it.

Scripts, styles, drawings and comments go. An element's attributes become hashed hints, such as the words of
its class, and the parser sees only their number: `<div class="post-body" ...>` becomes `<div h=17>`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.attributes import note_meta, read_attributes
from lpdata.models.extractor.markup import (
    BANG,
    BLANK,
    CLOSE,
    OPEN,
    QUESTION,
    SLASH,
    ZERO,
    constant,
    copy,
    find,
    is_digit,
    is_letter,
    peek,
    put,
    read_tag,
    skip_blanks,
    step,
)
from lpdata.models.extractor.metadata import NOTES
from lpdata.models.extractor.refusal import Limits, Refusal
from lpdata.models.extractor.skipping import find_end_tag, skip_comment
from lpdata.models.extractor.tags import (
    BLOCK,
    FORMATTING,
    INLINE,
    KINDS,
    SELF_ENDING,
    SKIPPED,
    UNWRAPPED,
    VOID,
    tag_ids,
)
from lpdata.models.support.text import Bytes, kernel

_A, _BODY, _META, _PRE, _SCRIPT, _STYLE, _SUP, _TITLE = tag_ids("a body meta pre script style sup title")
_HINTS, _ESCAPED_OPEN = constant(b" h="), constant(b"&lt;")
_CARET = ord("^")
_GROWTH = 4  # a stray `<` becomes `&lt;`
_MOST_OPEN_INLINE = 128  # of one kind; more were never closed, and are unwrapped
_MOST_NOTES = 256
_TITLE_NOTE = NOTES.index("title")
_REFUSALS = ("", "too_deep", "too_many_attributes", "too_many_tags")
_TOO_DEEP, _TOO_MANY_ATTRIBUTES, _TOO_MANY_TAGS = 1, 2, 3


class Slim(NamedTuple):
    """The hints of the element numbered `i` are `hints[hint_offsets[i]:hint_offsets[i + 1]]`; number 0 has none."""

    html: bytes
    hints: NDArray[np.uint32]
    hint_offsets: NDArray[np.int32]
    notes: list[tuple[str, bytes]]  # the title and the meta tags in `attributes.NOTES`, by name


def prescan(html: bytes | memoryview, limits: Limits) -> Slim:
    data = np.frombuffer(html, np.uint8)
    data.flags.writeable = False
    slim = np.empty(_GROWTH * len(data) + 1, np.uint8)
    hints, offsets = np.empty(len(data) + 1, np.uint32), np.empty(len(data) // 3 + 3, np.int32)
    notes, unclosed = np.empty((_MOST_NOTES, 3), np.int64), np.zeros(len(KINDS), np.int64)
    refusal, size, elements, noted = _slim(
        data, limits.max_depth, limits.max_attributes, limits.max_tags, slim, hints, offsets, notes, unclosed
    )
    if refusal:
        raise Refusal(_REFUSALS[refusal])
    found = [(NOTES[kind], bytes(html[start:end])) for kind, start, end in notes[:noted].tolist()]
    return Slim(slim[:size].tobytes(), hints[: offsets[elements]], offsets[: elements + 1], found)


def opening_notes(html: bytes | memoryview) -> list[tuple[str, bytes]]:
    """The notes at the start of a page that cannot be parsed."""
    size = 1 << 16
    return prescan(html[:size], Limits(size, size, size, size)).notes


@kernel
def _slim(
    html: Bytes,
    max_depth: int,
    max_attributes: int,
    max_tags: int,
    slim: Bytes,
    hints: NDArray[np.uint32],
    offsets: NDArray[np.int32],
    notes: NDArray[np.int64],
    unclosed: NDArray[np.int64],
) -> tuple[int, int, int, int]:
    """Fills the arrays. Returns a refusal or 0, the size of `slim`, and the counts of elements and notes."""
    at = size = noted = depth = tags = 0
    offsets[0] = offsets[1] = 0
    elements = 1
    line_start = 0  # blanks between a block's tag and another tag mean nothing
    while at < len(html):
        if peek(html, at) != OPEN:
            start = at
            if not unclosed[_PRE]:
                start = skip_blanks(html, at)
                needless = size == 0 or slim[size - 1] == BLANK or (size == line_start and peek(html, start) == OPEN)
                if start > at and not needless:
                    size = put(slim, size, BLANK)
            at = start if peek(html, start) == OPEN else find(html, OPEN, start)
            size = copy(slim, size, html, start, at)
            continue
        closing = peek(html, at + 1) == SLASH
        name = at + 1 + closing
        if not is_letter(peek(html, name)):
            if closing or peek(html, name) == BANG or peek(html, name) == QUESTION:
                at = skip_comment(html, at)
            else:
                at, size = at + 1, copy(slim, size, _ESCAPED_OPEN, 0, len(_ESCAPED_OPEN))
            continue

        tag, name_end = read_tag(html, name)
        kind = KINDS[tag]
        hinted = not closing and not kind & (UNWRAPPED | SKIPPED | FORMATTING | VOID) and tag != _BODY
        at, attributes, hint_end, linked, empty = read_attributes(html, name_end, hinted, hints, offsets[elements])
        if attributes > max_attributes:
            return _TOO_MANY_ATTRIBUTES, 0, 0, 0
        if tag == _META and noted < len(notes):
            noted += note_meta(html, name_end, notes[noted])
        if kind & SKIPPED and not (closing or empty or unclosed[tag]):
            end = find_end_tag(html, at, tag)
            if tag == _TITLE and end < len(html) and noted < len(notes):
                notes[noted, 0], notes[noted, 1], notes[noted, 2] = _TITLE_NOTE, at, end
                noted += 1
            if end < len(html) or tag in (_SCRIPT, _STYLE):
                at = end
            else:
                unclosed[tag] = 1  # so that the rest of the page is searched only once
        if tag == _SUP and not closing and size and is_digit(slim[size - 1]) and not is_letter(peek(html, at)):
            size = put(slim, size, _CARET)  # or ten cubed would read 103
        if kind & (UNWRAPPED | SKIPPED) or (kind & INLINE and empty) or (tag == _A and not (closing or linked)):
            continue

        if not kind & (VOID | SELF_ENDING):
            if not closing and kind & INLINE and unclosed[tag] >= _MOST_OPEN_INLINE:
                continue
            change = -min(unclosed[tag], 1) if closing else 1
            unclosed[tag] += change
            depth += change
        tags += not closing
        if depth > max_depth or tags > max_tags:
            return _TOO_DEEP if depth > max_depth else _TOO_MANY_TAGS, 0, 0, 0

        if kind & BLOCK and size > 1 and slim[size - 1] == BLANK and slim[size - 2] == CLOSE and not unclosed[_PRE]:
            size -= 1
        size = copy(slim, size, html, name - 1 - closing, name_end)
        if hint_end > offsets[elements]:
            size = _put_number(slim, copy(slim, size, _HINTS, 0, len(_HINTS)), elements)
            elements += 1
            offsets[elements] = hint_end
        size = put(slim, size, CLOSE)
        if kind & BLOCK:
            line_start = size
    return 0, size, elements, noted


@step
def _put_number(target: Bytes, at: int, number: int) -> int:
    """In decimal, with the last digit first."""
    while number:
        at = put(target, at, ZERO + number % 10)
        number //= 10
    return at

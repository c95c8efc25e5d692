"""Measures of a text's lines and paragraphs. Blank lines divide paragraphs, and are not counted."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.text import (
    NO_WORD,
    SPACE,
    Bytes,
    Hashes,
    Offsets,
    Utf8,
    character_classes,
    extend_hash,
    kernel,
    mix,
    read_character,
)
from lpdata.stages.heuristics.repetition import Counts, repeats
from lpdata.stages.heuristics.sums import Measures, kept_offsets, ratio, totals
from lpdata.stages.heuristics.words import FULL_STOPS, UNAMBIGUOUS_STOPS, membership
from lpdata.stages.support.body import BULLETS

SHORT_LINE = 30
# A line of this many bytes is prose, even if it ends in a byline or, as Korean official style does, in a noun.
LONG_LINE = 150
KOREAN_ENDINGS = "다요죠까오함음임됨람것"  # Official style and blogs end a sentence with these and no full stop.
LINE_ENDS = FULL_STOPS + UNAMBIGUOUS_STOPS + "\"'”’」』);:" + KOREAN_ENDINGS

_NEWLINE, _DOT, _ELLIPSIS = map(ord, "\n.…")


class Lines(NamedTuple):
    """The lines of text `i` are those from `offsets[i]` to `offsets[i + 1]`. White space around a line is ignored."""

    hashes: Hashes
    lengths: NDArray[np.int32]  # in characters
    sizes: NDArray[np.int32]  # in bytes
    first: NDArray[np.int32]  # code points
    last: NDArray[np.int32]  # three dots count as an ellipsis
    opens_paragraph: NDArray[np.bool_]
    offsets: Offsets


def line_measures(texts: pa.Array) -> Measures:
    data, bounds = Utf8.of(texts)
    most = int(np.count_nonzero(data[bounds[0] : bounds[-1]] == _NEWLINE)) + len(texts)
    lines = Lines(*_split_lines(data, bounds, character_classes(), most))
    punctuated = membership(LINE_ENDS)[lines.last]
    long = lines.sizes >= LONG_LINE
    kinds = {
        "bullet_lines": membership(BULLETS)[lines.first],
        "ellipsis_lines": lines.last == _ELLIPSIS,
        "punctuated_lines": punctuated | long,
        "short_lines": lines.lengths <= SHORT_LINE,
    }
    return {
        **{name: ratio(totals(kind, lines.offsets), np.diff(lines.offsets)) for name, kind in kinds.items()},
        "prose": totals(lines.lengths * (long & ~kinds["ellipsis_lines"]), lines.offsets),
        **_duplicates("line", lines.hashes, lines.lengths, lines.offsets),
        **_duplicates("paragraph", *_paragraphs(lines)),
    }


def _paragraphs(lines: Lines) -> tuple[Hashes, NDArray[np.int32], Offsets]:
    starts = np.flatnonzero(lines.opens_paragraph)
    places = np.arange(len(lines.hashes)) - starts[np.cumsum(lines.opens_paragraph) - 1]
    hashes = np.add.reduceat(lines.hashes * (2 * places + 1).astype(np.uint64), starts)
    return hashes, np.add.reduceat(lines.lengths, starts), kept_offsets(lines.opens_paragraph, lines.offsets)


def _duplicates(unit: str, hashes: Hashes, lengths: NDArray[np.int32], offsets: Offsets) -> Measures:
    repeated = repeats(hashes, offsets)
    return {
        f"duplicate_{unit}s": ratio(totals(repeated, offsets), np.diff(offsets)),
        f"duplicate_{unit}_characters": ratio(totals(repeated * lengths, offsets), totals(lengths, offsets)),
    }


@kernel
def _split_lines(
    data: Bytes, bounds: Offsets, class_of: Bytes, most: int
) -> tuple[Hashes, Counts, Counts, Counts, Counts, NDArray[np.bool_], Offsets]:
    hashes = np.empty(most, np.uint64)
    opens = np.empty(most, np.bool_)
    offsets = np.zeros(len(bounds), np.int64)
    lengths = np.empty(most, np.int32)
    sizes = np.empty(most, np.int32)
    first = np.empty(most, np.int32)
    last = np.empty(most, np.int32)
    count = 0
    for text in range(len(bounds) - 1):
        start = bounds[text]
        after_blank = True
        while start < bounds[text + 1]:
            newline = start
            while newline < bounds[text + 1] and data[np.uint64(newline)] != _NEWLINE:
                newline += 1
            line = _strip(data[start:newline], class_of)
            if len(line):
                hashes[count], lengths[count] = _hash_and_length(line)
                sizes[count] = len(line)
                dots = len(line) >= 3 and line[-1] == line[-2] == line[-3] == _DOT
                last[count] = _ELLIPSIS if dots else _last_character(line)[0]
                first[count] = read_character(line, 0)[0]
                opens[count] = after_blank
                count += 1
            start = newline + 1
            after_blank = not len(line)
        offsets[text + 1] = count
    return hashes[:count], lengths[:count], sizes[:count], first[:count], last[:count], opens[:count], offsets


@kernel
def _strip(line: Bytes, class_of: Bytes) -> Bytes:
    start = 0
    end = len(line)
    while start < end:
        character, following = read_character(line, start)
        if not class_of[character] & SPACE:
            break
        start = following
    while start < end:
        character, at = _last_character(line[:end])
        if not class_of[character] & SPACE:
            break
        end = at
    return line[start:end]


@kernel
def _last_character(line: Bytes) -> tuple[int, int]:
    """Return the code point, and the place where it starts."""
    at = len(line) - 1
    while line[at] & 0xC0 == 0x80:
        at -= 1
    character, _ = read_character(line, at)
    return character, at


@kernel
def _hash_and_length(line: Bytes) -> tuple[np.uint64, int]:
    state = NO_WORD
    length = 0
    for at in range(len(line)):
        state = extend_hash(state, line[at])
        length += line[at] & 0xC0 != 0x80
    return mix(state), length

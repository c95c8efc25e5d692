"""A batch of texts as a table of lines, and back."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lpdata.models.support.text import NO_WORD, Bytes, Hashes, Offsets, Utf8, extend_hash, kernel, mix
from lpdata.stages.base import Mask

PROSE, DIGITS, DIVIDED = 1, 2, 4  # a sentence or a long line; has a digit; has a menu's or a table's divider

_LONG_LINE_BYTES = 120
_NEWLINE, _SPACE = b"\n "
_TRAITS = np.zeros(256, np.uint8)
_TRAITS[list(b"0123456789")] = DIGITS
_TRAITS[list(b"|>\t")] = DIVIDED
_FULL_STOP, _EXCLAMATION_MARK = b".!"


class LineTable(NamedTuple):
    """The lines of text `i` are those from `offsets[i]` to `offsets[i + 1]`. Blank lines are left out."""

    keys: Hashes  # of the text's salt and the line, white space aside
    starts: Offsets
    ends: Offsets
    traits: Bytes
    offsets: Offsets
    text_keys: Hashes  # equal for texts with the same salt and lines

    @classmethod
    def of(cls, texts: pa.Array, salts: Offsets) -> "LineTable":
        return cls(*_split_lines(*Utf8.of(texts), salts))

    def join(self, texts: pa.Array, kept: Mask) -> pa.StringArray:
        """The texts with only the `kept` lines. One that keeps them all is unchanged."""
        return Utf8(*_join_lines(*Utf8.of(texts), self.starts, self.ends, self.offsets, kept)).to_arrow()


@kernel
def _split_lines(
    data: Bytes, bounds: Offsets, salts: Offsets
) -> tuple[Hashes, Offsets, Offsets, Bytes, Offsets, Hashes]:
    most = len(bounds)
    for byte in data[bounds[0] : bounds[-1]]:
        most += byte == _NEWLINE
    keys, traits = np.empty(most, np.uint64), np.empty(most, np.uint8)
    starts, ends = np.empty(most, np.int64), np.empty(most, np.int64)
    offsets, text_keys = np.zeros(len(bounds), np.int64), np.empty(len(salts), np.uint64)
    count = 0
    for text in range(len(salts)):
        salt = text_key = mix(NO_WORD + np.uint64(salts[text]))
        at, stop = bounds[text], bounds[text + 1]
        while at < stop:
            start, end, state, found = at, at, salt, 0
            while at < stop and data[np.uint64(at)] != _NEWLINE:
                byte = data[np.uint64(at)]
                at += 1
                found |= _TRAITS[byte]
                if byte > _SPACE:
                    state, end = extend_hash(state, byte), at
            at += 1
            if end > start:
                if end - start > _LONG_LINE_BYTES or data[end - 1] == _FULL_STOP or data[end - 1] == _EXCLAMATION_MARK:
                    found |= PROSE
                keys[count], starts[count], ends[count], traits[count] = state, start, end, found
                text_key = mix(text_key ^ state)
                count += 1
        offsets[text + 1], text_keys[text] = count, text_key
    return keys[:count], starts[:count], ends[:count], traits[:count], offsets, text_keys


@kernel
def _join_lines(
    data: Bytes, bounds: Offsets, starts: Offsets, ends: Offsets, offsets: Offsets, kept: Mask
) -> tuple[Bytes, Offsets]:
    joined, joined_bounds = np.empty(bounds[-1] - bounds[0], np.uint8), np.zeros(len(bounds), np.int64)
    size = 0
    for text in range(len(bounds) - 1):
        first, last = offsets[text], offsets[text + 1] - 1
        for line in range(first, last + 1):
            if kept[line]:
                start = starts[line] if size == joined_bounds[text] else ends[line - 1]  # with the gap above it
                start = bounds[text] if line == first else start
                piece = data[start : bounds[text + 1] if line == last else ends[line]]
                target = joined[size : size + len(piece)]
                for at in range(len(piece)):
                    target[at] = piece[at]
                size += len(piece)
        joined_bounds[text + 1] = size
    return joined[:size], joined_bounds

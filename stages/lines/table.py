"""A batch of texts as a table of lines, and back."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lpdata.models.support.text import NO_WORD, Bytes, Hashes, Offsets, Utf8, extend_hash, kernel, mix
from lpdata.stages.base import Mask

PROSE = 1  # the line is a sentence, or is long
DIGITS = 2  # it has a digit
DIVIDED = 4  # it has a menu's or a table's divider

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

    def take(self, texts: pa.Array, chosen: Mask) -> pa.StringArray:
        """Return the chosen lines of the texts."""
        bounds = np.column_stack([self.starts[chosen], self.ends[chosen]]).ravel()
        lines_and_gaps = Utf8(Utf8.of(texts).data, np.append(bounds, bounds[-1:] if len(bounds) else 0)).to_arrow()
        return lines_and_gaps.take(np.arange(0, len(bounds), 2))

    def join(self, texts: pa.Array, kept: Mask) -> pa.StringArray:
        """Return the texts with only the `kept` lines. One that keeps them all is unchanged."""
        return Utf8(*_join_lines(*Utf8.of(texts), self.starts, self.ends, self.offsets, kept)).to_arrow()


@kernel
def _split_lines(
    data: Bytes, bounds: Offsets, salts: Offsets
) -> tuple[Hashes, Offsets, Offsets, Bytes, Offsets, Hashes]:
    most = len(bounds)
    for byte in data[bounds[0] : bounds[-1]]:
        most += byte == _NEWLINE
    keys = np.empty(most, np.uint64)
    traits = np.empty(most, np.uint8)
    starts = np.empty(most, np.int64)
    ends = np.empty(most, np.int64)
    offsets = np.zeros(len(bounds), np.int64)
    text_keys = np.empty(len(salts), np.uint64)
    count = 0
    for text in range(len(salts)):
        salt = text_key = mix(NO_WORD + np.uint64(salts[text]))
        at = bounds[text]
        stop = bounds[text + 1]
        while at < stop:
            start = at
            end = at
            state = salt
            found = 0
            while at < stop and data[np.uint64(at)] != _NEWLINE:
                byte = data[np.uint64(at)]
                at += 1
                found |= _TRAITS[byte]
                if byte > _SPACE:
                    state = extend_hash(state, byte)
                    end = at
            at += 1
            if end > start:
                if end - start > _LONG_LINE_BYTES or data[end - 1] == _FULL_STOP or data[end - 1] == _EXCLAMATION_MARK:
                    found |= PROSE
                keys[count] = state
                starts[count] = start
                ends[count] = end
                traits[count] = found
                text_key = mix(text_key ^ state)
                count += 1
        offsets[text + 1] = count
        text_keys[text] = text_key
    return keys[:count], starts[:count], ends[:count], traits[:count], offsets, text_keys


@kernel
def _join_lines(
    data: Bytes, bounds: Offsets, starts: Offsets, ends: Offsets, offsets: Offsets, kept: Mask
) -> tuple[Bytes, Offsets]:
    joined = np.empty(bounds[-1] - bounds[0], np.uint8)
    joined_bounds = np.zeros(len(bounds), np.int64)
    size = 0
    for text in range(len(bounds) - 1):
        first = offsets[text]
        last = offsets[text + 1] - 1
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

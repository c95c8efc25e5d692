"""The part of a text that the quality model reads: its opening, its end, and an even sample of its sentences.

A sentence is chosen by a hash of its first words, not by its place. A copy with a line added or a few cut is
therefore read at the same sentences as its original, and their scores differ by what was added or cut.
"""

import numpy as np
import pyarrow as pa

from lpdata.models.support.text import NO_WORD, Bytes, Offsets, Utf8, extend_hash, inlined, kernel, mix

# The lengths are in bytes of UTF-8.
OPENING = 400
ENDING = 250
LONGEST_SENTENCE = 200
HASHED = 16
MARKUP = b"#|*_^{}[]\\`-"

_NEWLINE, _GAP, _DOT = b"\n ."


def excerpts(texts: pa.Array, size: int) -> pa.StringArray:
    """About `size` bytes of each text, with spaces in place of the signs of Markdown and TeX."""
    spellings = np.arange(256, dtype=np.uint8)
    spellings[list(MARKUP)] = _GAP
    return Utf8(*_sample(*Utf8.of(texts), size, spellings)).to_arrow()


@kernel
def _sample(data: Bytes, bounds: Offsets, size: int, spellings: Bytes) -> tuple[Bytes, Offsets]:
    out = np.empty(bounds[-1] - bounds[0], np.uint8)
    offsets = np.zeros(len(bounds), np.int64)
    length = 0
    for row in range(len(bounds) - 1):
        text = data[bounds[row] : bounds[row + 1]]
        share = (size - OPENING - ENDING) / max(len(text) - OPENING - ENDING, 1)
        start = 0
        while start < len(text):
            end = _sentence_end(text, start)
            if start < OPENING or end > len(text) - ENDING or _draw(text[start:end]) < share:
                for at in range(start, end):
                    out[np.uint64(length)] = spellings[text[np.uint64(at)]]
                    length += 1
            start = end
        offsets[row + 1] = length
    return out[:length], offsets


@inlined
def _sentence_end(text: Bytes, start: int) -> int:
    """A sentence ends at a line break or after a full stop. A long one is cut at a space."""
    after_dot = False
    for at in range(start, len(text)):
        byte = text[np.uint64(at)]
        may_end = after_dot | (at - start >= LONGEST_SENTENCE)
        if (byte == _NEWLINE) | (may_end & (byte <= _GAP)):  # `and` would cost a wrong guess at every space.
            return at + 1
        after_dot = byte == _DOT
    return len(text)


@inlined
def _draw(sentence: Bytes) -> float:
    """A number from 0 to 1 that depends on the sentence's first bytes and its length."""
    state = extend_hash(NO_WORD, len(sentence))
    for byte in sentence[:HASHED]:
        state = extend_hash(state, byte)
    return float(mix(state)) / 2.0**64

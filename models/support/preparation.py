"""A fastText model reads a bounded excerpt of a text, as one line of lower-case tokens."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.text import (
    DIGIT,
    LETTER,
    NO_WORD,
    SPACE,
    Bytes,
    Offsets,
    Utf8,
    character_classes,
    extend_hash,
    inlined,
    kernel,
    lower_case,
    mix,
    read_character,
)

BLANK, WORD, SYLLABLE, SIGN = range(4)
PAD = "<pad>"
GAP = 0x20  # the byte that follows each token
LONGEST_WORD = 32  # bytes that a window's edge may move to fall between words

_COMBINING_MARKS = ((0x0300, 0x036F), (0x0591, 0x05C7), (0x064B, 0x065F), (0x0900, 0x109F), (0x1780, 0x17D3))
_SYLLABLES = ((0x3041, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7A3))  # kana, Han, Hangul: three bytes each


@dataclass(frozen=True)
class Preparation:
    """These settings are stored with each model, so that it always reads text as it did in training."""

    size: int  # of the excerpt, in bytes of UTF-8
    windows: int = 1  # the excerpt is this many equal pieces, spread evenly from the start of the text
    signs: bool = False  # keep each punctuation mark and symbol, as a token of its own
    pairs: bool = True  # split Hangul, Han and kana into overlapping pairs, since spaces do not isolate their stems
    digits: bool = True  # keep digits, each as 0
    damped: bool = False  # keep only a token's 1st, 2nd, 4th, 8th... occurrence, as logarithmic term frequency does
    lead: int = 0  # bytes from the start that are read once more, since titles and openings name the subject
    padding: int = 0  # neutral tokens added to every text, so that a few words cannot make a short one certain

    @property
    def blank(self) -> str:
        """A text without a token becomes this line."""
        return f"{PAD} " * self.padding

    def opening(self, size: int) -> "Preparation":
        """Read in the same way, but only the first `size` bytes."""
        return replace(self, size=size, windows=1, lead=0)

    def tokens(self, texts: pa.Array) -> Utf8:
        """Split each text's excerpt into tokens, each followed by one space. None is yet damped or padded."""
        excerpts = _excerpts(*Utf8.of(texts), self.size, self.windows, self.lead)
        return Utf8(*_tokens(*excerpts, _roles(self.signs, self.pairs, self.digits), _spellings()))

    def apply(self, texts: pa.Array) -> pa.StringArray:
        """Make the lines that fastText reads."""
        tokens = self.tokens(texts)
        if self.damped:
            tokens = Utf8(*_damp(*tokens))
        lines = tokens.to_arrow()
        return pc.binary_replace_slice(lines, 0, 0, self.blank) if self.padding else lines


@inlined
def is_power_of_two(count: int) -> bool:
    return count & (count - 1) == 0


@cache
def _roles(signs: bool, pairs: bool, digits: bool) -> Bytes:
    classes = character_classes()
    roles = np.full(len(classes), SIGN if signs else BLANK, np.uint8)
    roles[classes & LETTER > 0] = WORD
    for first, last in _COMBINING_MARKS:
        roles[first : last + 1] = WORD
    roles[classes & DIGIT > 0] = WORD if digits else BLANK
    for first, last in _SYLLABLES if pairs else ():
        roles[first : last + 1] = SYLLABLE
    roles[classes & SPACE > 0] = BLANK
    roles[:GAP] = BLANK
    return roles


@cache
def _spellings() -> NDArray[np.uint32]:
    spellings = lower_case().copy()
    spellings[character_classes() & DIGIT > 0] = ord("0")
    return spellings


@inlined
def _edge(data: Bytes, at: int, first: int, last: int) -> int:
    """Find the nearest place at or before `at` that divides words, or failing that characters."""
    if at >= last:
        return last
    for back in range(at, max(first, at - LONGEST_WORD), -1):
        if data[back] <= GAP:
            return back
    while data[at] & 0xC0 == 0x80:
        at -= 1
    return at


@inlined
def _append(out: Bytes, length: int, piece: Bytes) -> int:
    """Write a piece of text and a space, and give the new length."""
    target = out[length:]
    for at in range(len(piece)):
        target[at] = piece[at]
    target[len(piece)] = GAP
    return length + len(piece) + 1


@kernel
def _excerpts(data: Bytes, bounds: Offsets, size: int, windows: int, lead: int) -> tuple[Bytes, Offsets]:
    most = min(2 * (bounds[-1] - bounds[0]), len(bounds) * (lead + size + windows * LONGEST_WORD))
    out = np.empty(most + len(bounds) * (windows + 1), np.uint8)
    offsets = np.zeros(len(bounds), np.int64)
    length = 0
    for text in range(len(bounds) - 1):
        first = bounds[text]
        last = bounds[text + 1]
        if lead:
            length = _append(out, length, data[first : _edge(data, first + lead, first, last)])
        pieces = windows if last - first > size else 1
        for piece in range(pieces):
            start = first + (last - first) * piece // pieces
            end = start + size // pieces
            length = _append(out, length, data[_edge(data, start, first, last) : _edge(data, end, first, last)])
        offsets[text + 1] = length
    return out[:length], offsets


@inlined
def _write_character(out: Bytes, at: int, character: int) -> int:
    if character < 0x80:
        out[np.uint64(at)] = character
        return at + 1
    trailing = 1 + (character >= 0x800) + (character >= 0x10000)
    out[at] = (0xF80 >> trailing) & 0xFF | character >> 6 * trailing
    for place in range(1, trailing + 1):
        out[at + place] = 0x80 | (character >> 6 * (trailing - place)) & 0x3F
    return at + trailing + 1


@kernel
def _tokens(data: Bytes, bounds: Offsets, roles: Bytes, spellings: NDArray[np.uint32]) -> tuple[Bytes, Offsets]:
    """Every text ends in a space, which closes its last token."""
    out = np.empty(3 * len(data), np.uint8)
    offsets = np.zeros(len(bounds), np.int64)
    length = 0
    for text in range(len(bounds) - 1):
        at = bounds[text]
        end = bounds[text + 1]
        before = BLANK
        run = 0
        while at < end:
            character, at = read_character(data, at)
            role = roles[np.uint64(character)]
            run = run + 1 if role == before else 0
            if before == SIGN or (before != BLANK and role != before):
                out[np.uint64(length)] = GAP
                length += 1
            elif role == SYLLABLE and run > 1:  # the next pair starts with the last syllable of this one
                out[length] = GAP
                for byte in range(3):
                    out[length + 1 + byte] = out[length - 3 + byte]
                length += 4
            if role != BLANK:
                length = _write_character(out, length, int(spellings[np.uint64(character)]))
            before = role
        offsets[text + 1] = length
    return out[:length], offsets


@kernel
def _damp(data: Bytes, bounds: Offsets) -> tuple[Bytes, Offsets]:
    """Copy each token, and take the copy back unless the token's count in its text is now a power of two."""
    slots = 2
    for text in range(len(bounds) - 1):
        while slots < bounds[text + 1] - bounds[text]:
            slots *= 2
    hashes = np.empty(slots, np.uint64)
    counts = np.empty(slots, np.int32)
    out = np.empty(len(data), np.uint8)
    offsets = np.zeros(len(bounds), np.int64)
    length = 0
    for text in range(len(bounds) - 1):
        counts[:] = 0
        state = NO_WORD
        start = length
        for byte in data[bounds[text] : bounds[text + 1]]:
            out[length] = byte
            length += 1
            state = extend_hash(state, byte)
            if byte == GAP:
                slot = np.int64(mix(state)) & (slots - 1)
                while counts[slot] and hashes[slot] != state:
                    slot = (slot + 1) & (slots - 1)
                hashes[slot] = state
                counts[slot] += 1
                if not is_power_of_two(counts[slot]):
                    length = start
                state = NO_WORD
                start = length
        offsets[text + 1] = length
    return out[:length], offsets

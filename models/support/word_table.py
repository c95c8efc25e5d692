"""A hash table of each word's logits, in which kernels look up words without making strings of them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.preparation import GAP, is_power_of_two
from lpdata.models.support.text import NO_WORD, Bytes, Hashes, Offsets, Utf8, extend_hash, inlined, kernel, mix

Logits = NDArray[np.float32]

_SLOTS_PER_WORD = 2


class WordTable(NamedTuple):
    """A word and its logits stand in the same slot of both arrays. An empty slot has the hash 0 and logits of 0."""

    hashes: Hashes
    logits: Logits

    @classmethod
    def of(cls, words: list[str], logits: Logits) -> "WordTable":
        slots = 1 << (_SLOTS_PER_WORD * len(words)).bit_length()
        table = cls(np.zeros(slots, np.uint64), np.zeros((slots, logits.shape[1]), np.float32))
        places = _insert(*Utf8.of(pa.array(words, pa.string())), table.hashes)
        table.logits[places] = logits
        return table

    def sums(self, lines: Utf8, damped: bool) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Add up the logits of the known words of each line, and count those words. A space follows every word."""
        return _sums(*lines, self.hashes, self.logits, damped)


@inlined
def find_slot(hashes: Hashes, word: np.uint64) -> np.uint64:
    """Find the slot that holds the word, or else the empty one where it would go."""
    last = np.uint64(len(hashes) - 1)
    slot = mix(word) & last
    while hashes[slot] != word and hashes[slot]:
        slot = (slot + np.uint64(1)) & last
    return slot


@kernel
def _insert(data: Bytes, bounds: Offsets, hashes: Hashes) -> NDArray[np.uint64]:
    places = np.empty(len(bounds) - 1, np.uint64)
    for number in range(len(places)):
        word = NO_WORD
        for byte in data[bounds[number] : bounds[number + 1]]:
            word = extend_hash(word, byte)
        places[number] = find_slot(hashes, word)
        hashes[places[number]] = word
    return places


@kernel
def _sums(
    data: Bytes, bounds: Offsets, hashes: Hashes, logits: Logits, damped: bool
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    sums = np.zeros((len(bounds) - 1, logits.shape[1]))
    counts = np.zeros(len(bounds) - 1, np.int64)
    occurrences = np.zeros(len(hashes), np.int32)
    words = np.empty(len(data), np.uint64)
    for line in range(len(counts)):
        found = _hash_words(data[bounds[line] : bounds[line + 1]], words)
        slots = words[:found]
        for place in range(found):
            slots[place] = find_slot(hashes, words[place])
        for slot in slots:
            occurrences[slot] += 1
            counted = (hashes[slot] != 0) & (is_power_of_two(occurrences[slot]) | (not damped))
            counts[line] += counted
            for label in range(logits.shape[1]):
                sums[line, label] += counted * logits[slot, label]
        for slot in slots:
            occurrences[slot] = 0
    return sums, counts


@inlined
def _hash_words(line: Bytes, words: Hashes) -> int:
    """Write the hash of each word, and count them. The loop has no branch, since word ends cannot be predicted."""
    found = 0
    word = NO_WORD
    for byte in line:
        words[np.uint64(found)] = word
        found += byte == GAP
        word = NO_WORD if byte == GAP else extend_hash(word, byte)
    return found

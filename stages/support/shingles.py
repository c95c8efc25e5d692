"""Hashes of runs of words, which ignore case, punctuation and white space, but not digits."""

from typing import NamedTuple

import numpy as np

from lpdata.models.support.text import NO_WORD, Hashes, Offsets, Words, kernel, mix

GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Shingles(NamedTuple):
    """The hashes of text `i` are those from `offsets[i]` to `offsets[i + 1]`, in the order of the text."""

    hashes: Hashes
    offsets: Offsets

    @classmethod
    def of(cls, words: Words, size: int) -> "Shingles":
        """Hash each run of `size` words. A text with fewer words has none."""
        return cls(*_hash_runs(words.hashes, words.offsets, size))


@kernel
def _hash_runs(words: Hashes, word_offsets: Offsets, size: int) -> tuple[Hashes, Offsets]:
    runs = np.empty(len(words), np.uint64)
    offsets = np.zeros(len(word_offsets), np.int64)
    spoken = np.empty(len(words), np.uint64)
    leaving = np.uint64(1)
    for _ in range(size):
        leaving *= GOLDEN_RATIO
    count = 0
    for text in range(len(word_offsets) - 1):
        state = np.uint64(0)
        seen = 0
        for word in words[word_offsets[text] : word_offsets[text + 1]]:
            if word == NO_WORD:
                continue
            spoken[seen] = mix(word)
            state = state * GOLDEN_RATIO + spoken[seen]  # a rolling polynomial
            if seen >= size:
                state -= leaving * spoken[seen - size]
            seen += 1
            if seen >= size:
                runs[count] = mix(state)
                count += 1
        offsets[text + 1] = count
    return runs[:count], offsets

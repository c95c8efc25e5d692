"""A benchmark as a set of hashes: the n-grams of its long passages, and its short passages whole."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.text import Hashes, Offsets, split_words
from lpdata.stages.base import Mask
from lpdata.stages.support.shingles import Shingles

_PASSAGES_AT_ONCE = 4096
_MOST_PASSAGES = 10  # an n-gram in more is the benchmark's template, or a stock phrase of its field
_SLOTS_FOR_EACH_KEY = 8


@dataclass(frozen=True)
class BenchmarkIndex:
    keys: Hashes  # sorted

    @classmethod
    def of(cls, passages: list[str], ngram_sizes: Collection[int], whole_sizes: range) -> "BenchmarkIndex":
        keys = [np.empty(0, np.uint64)]
        for start in range(0, len(passages), _PASSAGES_AT_ONCE):
            words = split_words(pa.array(passages[start : start + _PASSAGES_AT_ONCE]))
            keys += [_once_for_each_text(Shingles.of(words, size)) for size in ngram_sizes]
            for hashes, offsets in (as_whole(Shingles.of(words, size)) for size in whole_sizes):
                keys.append(hashes[offsets[:-1][np.diff(offsets) == 1]])
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        return cls(distinct[counts <= _MOST_PASSAGES])

    @classmethod
    def load(cls, file: Path) -> "BenchmarkIndex":
        return cls(np.load(file, mmap_mode="r"))

    def save(self, file: Path) -> None:
        np.save(file, self.keys)

    def count(self, shingles: Shingles) -> Offsets:
        """Count how many of each text's shingles the benchmark has."""
        likely = np.flatnonzero(self._occupied[self._slots(shingles.hashes)])
        hashes = shingles.hashes[likely]
        found = likely[self.keys[np.searchsorted(self.keys[:-1], hashes)] == hashes]
        return np.diff(np.searchsorted(found, shingles.offsets))

    @cached_property
    def _occupied(self) -> Mask:
        """This table answers most look-ups with one read, where a binary search takes twenty."""
        occupied = np.zeros(1 << self._slot_bits, bool)
        occupied[self._slots(self.keys)] = True
        return occupied

    @property
    def _slot_bits(self) -> int:
        return (len(self.keys) * _SLOTS_FOR_EACH_KEY).bit_length()

    def _slots(self, hashes: Hashes) -> NDArray[np.int64]:
        return (hashes >> np.uint64(64 - self._slot_bits)).view(np.int64)


def as_whole(shingles: Shingles) -> Shingles:
    """Return the keys under which runs of words match a whole passage, but not a part of a longer one."""
    return Shingles(~shingles.hashes, shingles.offsets)


def _once_for_each_text(shingles: Shingles) -> Hashes:
    texts = np.repeat(np.arange(len(shingles.offsets) - 1, dtype=np.uint64), np.diff(shingles.offsets))
    return shingles.hashes[np.unique(shingles.hashes + texts, return_index=True)[1]]

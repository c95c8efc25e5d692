"""Small hash tables for kernels."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.markup import step
from lpdata.models.support.text import Hashes, kernel

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@step
def slot_of(value: np.uint64, slots: int) -> int:
    return int(np.int64((value * _GOLDEN_RATIO >> _HALF) * np.uint64(slots) >> _HALF))


@kernel
def first_equal(hashes: Hashes) -> NDArray[np.int32]:
    """For each hash, the position at which it first occurs."""
    table = np.full(2 * len(hashes), -1, np.int32)
    firsts = np.empty(len(hashes), np.int32)
    for at in range(len(hashes)):
        slot = slot_of(hashes[at], len(table))
        while table[slot] >= 0 and hashes[table[slot]] != hashes[at]:
            slot = (slot + 1) % len(table)
        if table[slot] < 0:
            table[slot] = at
        firsts[at] = table[slot]
    return firsts

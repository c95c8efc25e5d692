"""Which block each character belongs to, and each block's share of a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import CODE_POINTS, Bytes, Offsets, Utf8, kernel, read_character

Ranges = list[tuple[int, int]]  # first and last code points
Floats = NDArray[np.float64]

_RANGE = re.compile(r"([0-9A-F]{4,6})(?:\.\.([0-9A-F]{4,6}))?", re.IGNORECASE)


@dataclass(frozen=True)
class Blocks:
    """Blocks are named sets of code points. Where two overlap, the character belongs to the later one."""

    ranges: dict[str, Ranges]

    @classmethod
    def of_unicode(cls, pseudo_blocks: Sequence[str] = ()) -> "Blocks":
        """Take Unicode's blocks, and add pseudo-blocks written as in Blocks.txt: `0030..0039; ASCII digits`."""
        from fontTools.unicodedata.Blocks import RANGES, VALUES

        ranges: dict[str, Ranges] = {}
        for name, (first, following) in zip(VALUES, pairwise([*RANGES, CODE_POINTS]), strict=True):
            ranges.setdefault(name, []).append((first, following - 1))
        for written in pseudo_blocks:
            name, code_points = _pseudo_block(written)
            if name in ranges:
                raise InputError(f"two blocks are named {name!r}; give the pseudo-block another name")
            ranges[name] = code_points
        return cls(ranges)

    def only(self, names: Sequence[str]) -> "Blocks":
        """Keep the named blocks, each with exactly the characters that it has here."""
        starts = np.flatnonzero(np.diff(self._column_of, prepend=-1)).tolist()
        all_names = [*self.ranges, None]
        ranges: dict[str, Ranges] = {name: [] for name in names}
        for first, following in pairwise([*starts, CODE_POINTS]):
            name = all_names[self._column_of[first]]
            if name in ranges:
                ranges[name].append((first, following - 1))
        return Blocks(ranges)

    def shares(self, texts: pa.Array) -> Floats:
        """Each text has a row, and each block a column. The last column is for the characters in no block."""
        counts = _count_blocks(*Utf8.of(texts), self._column_of, len(self.ranges) + 1)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    @cached_property
    def _column_of(self) -> NDArray[np.uint16]:
        table = np.full(CODE_POINTS, len(self.ranges), np.uint16)
        for column, ranges in enumerate(self.ranges.values()):
            for first, last in ranges:
                table[first : last + 1] = column
        return table


def _pseudo_block(written: str) -> tuple[str, Ranges]:
    code_points, _, name = written.partition(";")
    matches = [_RANGE.fullmatch(part) for part in code_points.split()]
    ranges = [(int(match[1], 16), int(match[2] or match[1], 16)) for match in matches if match]
    is_well_formed = name.strip() and matches and all(matches)
    if not is_well_formed or not all(first <= last < CODE_POINTS for first, last in ranges):
        raise InputError(f"the pseudo-block {written!r} must be ranges and a name, as in '0030..0039; ASCII digits'")
    return name.strip(), ranges


@kernel
def _count_blocks(data: Bytes, bounds: Offsets, column_of: NDArray[np.uint16], columns: int) -> NDArray[np.int32]:
    counts = np.zeros((len(bounds) - 1, columns), np.int32)
    for text in range(len(bounds) - 1):
        at = bounds[text]
        end = bounds[text + 1]
        row = counts[text]
        while at < end:
            character, at = read_character(data, at)
            row[column_of[np.uint64(character)]] += 1
    return counts

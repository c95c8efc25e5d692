"""Kernels that find the runs of recurring lines at the edges of pages."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import Bytes, Offsets, inlined, kernel
from lpdata.stages.base import Mask
from lpdata.stages.lines.table import DIGITS, DIVIDED, PROSE

_MOST_STRAYS = 2  # lines of a page's own, such as a title or a timestamp, that a run can continue past
_HEADING_BYTES = 48  # a longer line is no heading, and a shorter run past a stray is no menu


@kernel
def count_pages(ids: Offsets, page_of: Offsets, counted: Mask) -> NDArray[np.int32]:
    """For each id, count the pages that have a counted line of that id."""
    counts = np.zeros(len(ids) + 1, np.int32)
    last_page = np.zeros(len(ids) + 1, np.int64)
    for line in range(len(ids)):
        if counted[line] and last_page[ids[line]] != page_of[line] + 1:
            last_page[ids[line]] = page_of[line] + 1
            counts[ids[line]] += 1
    return counts


@kernel
def edge_runs(opens: Mask, closes: Mask, sizes: Offsets, traits: Bytes, offsets: Offsets) -> tuple[Mask, Mask]:
    """Mark the run of `opens` lines at the top of each page, and the run of `closes` lines at its bottom."""
    head = np.zeros(len(sizes), np.bool_)
    tail = np.zeros(len(sizes), np.bool_)
    for page in range(len(offsets) - 1):
        _mark_run(head, opens, sizes, traits, offsets[page], offsets[page + 1], np.int64(1))
        _mark_run(tail, closes, sizes, traits, offsets[page + 1] - 1, offsets[page] - 1, np.int64(-1))
    return head, tail


@kernel
def _mark_run(run: Mask, member: Mask, sizes: Offsets, traits: Bytes, line: int, stop: int, step: np.int64) -> None:
    """A run continues past a stray line: to a menu below a title, or to a footer above a timestamp."""
    for strays in range(_MOST_STRAYS + 1):
        start = line
        size = 0
        prose = 0
        while line != stop and member[line]:
            size += sizes[line]
            prose |= traits[line] & PROSE
            line += int(step)
        if strays and step > 0 and prose:
            return
        if not strays or size >= _HEADING_BYTES:
            for inside in range(start, line, step):
                run[inside] = True
        if line == stop or traits[line] & PROSE or (step < 0 and traits[line] & (DIGITS | DIVIDED) != DIGITS):
            return
        line += int(step)


@kernel
def first_headings(head: Mask, tail: Mask, recurring: Mask, sizes: Offsets, traits: Bytes, offsets: Offsets) -> Mask:
    """Mark the line that ends a page's opening run, where it looks like the recurring headings further down."""
    headings = np.zeros(len(sizes), np.bool_)
    for page in range(len(offsets) - 1):
        first = -1
        for line in range(offsets[page], offsets[page + 1] - 1):
            if not head[line + 1] and not tail[line + 1] and recurring[line] and _heads_prose(sizes, traits, line):
                if head[line]:
                    first = line
                elif first >= 0:
                    headings[first] = True
    return headings


@inlined
def _heads_prose(sizes: Offsets, traits: Bytes, line: int) -> bool:
    return sizes[line] <= _HEADING_BYTES and not traits[line] & (PROSE | DIVIDED) and traits[line + 1] & PROSE > 0

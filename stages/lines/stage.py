"""Remove the menus, footers and disclaimers that a site puts around its pages.

That a line recurs does not make it boilerplate: so does every line of an article with several addresses. A line is
boilerplate when it opens, or closes, several pages that each have a body of their own.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import Field

from lpdata.models.support.text import Bytes, Offsets, inlined, kernel
from lpdata.stages.base import Check, Mask, Outcome, Settings, Stage
from lpdata.stages.lines.table import DIGITS, DIVIDED, PROSE, LineTable

_MOST_STRAYS = 2  # lines of a page's own, such as a title or a timestamp, that a run can continue past
_HEADING_BYTES = 48  # a longer line is no heading, and a shorter run past a stray is no menu
_BODY_BYTES = 400  # this much prose is a body, however long the menus around it
_SHARED_ARTICLE_BYTES = 1000  # this much recurring prose at the top is an article above its comments, not a notice


class LinesSettings(Settings):
    min_pages: int = Field(default=3, ge=2)
    """A line is boilerplate once it opens, or closes, this many different pages of a site. Two can be chance."""

    min_own_share: float = Field(default=0.5, gt=0, le=1)
    """A page with less text of its own is a near-copy: what it shares is not counted as boilerplate, and MinHash
    decides."""

    group_megabytes: float = Field(default=32, gt=0, le=1024)
    """A larger site is split into random groups of this size, which bounds a task's memory."""


class Lines(Stage[LinesSettings]):
    """Unlike other stages, this one compares documents: a batch must hold all the rows of each of its sites."""

    name = "lines"
    compares_documents = True

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts = documents["text"]
        sites = _numbered(documents["site"].cast(pa.string()))
        compared = (sites > 0) & (np.bincount(sites)[sites] >= self.settings.min_pages)
        chosen = texts.filter(compared)
        lines = LineTable.of(chosen, sites[compared])
        cleaned = lines.join(chosen, ~self._boilerplate(lines))
        emptied = np.zeros(len(texts), bool)
        emptied[compared] = (pc.binary_length(cleaned).to_numpy() == 0) & (np.diff(lines.offsets) > 0)
        return Outcome([Check("only_boilerplate", emptied)], {"text": pc.replace_with_mask(texts, compared, cleaned)})

    def _boilerplate(self, lines: LineTable) -> Mask:
        ids, sizes = _numbered(pa.array(lines.keys)), lines.ends - lines.starts
        pages = len(lines.text_keys)
        page_of = np.repeat(np.arange(pages), np.diff(lines.offsets))
        distinct = np.zeros(pages, bool)
        distinct[np.unique(lines.text_keys, return_index=True)[1]] = True

        def on_enough_pages(counted: Mask) -> Mask:
            return _count_pages(ids, page_of, counted & distinct[page_of])[ids] >= self.settings.min_pages

        def page_bytes(counted: Mask) -> NDArray[np.float64]:
            return np.bincount(page_of, sizes * counted, pages).astype(np.float64)

        every = np.ones(len(ids), bool)
        recurring = on_enough_pages(every)
        head, tail = _edge_runs(recurring, recurring, sizes, lines.traits, lines.offsets)
        own, prose, share = ~(head | tail), lines.traits & PROSE > 0, self.settings.min_own_share
        has_own_body = page_bytes(own) >= share * page_bytes(every)
        has_own_body |= page_bytes(own & prose & ~recurring) >= np.maximum(share * page_bytes(prose), _BODY_BYTES)
        has_own_body &= page_bytes(head & prose) < _SHARED_ARTICLE_BYTES
        opens, closes = on_enough_pages(head & has_own_body[page_of]), on_enough_pages(tail & has_own_body[page_of])
        head, tail = _edge_runs(opens, closes, sizes, lines.traits, lines.offsets)
        return (head | tail) & ~_first_headings(head, tail, recurring, sizes, lines.traits, lines.offsets)


def _numbered(values: pa.Array) -> Offsets:
    """Equal values get equal numbers, from 1. Null is 0."""
    return pc.dictionary_encode(values).indices.fill_null(-1).to_numpy().astype(np.int64) + 1


@kernel
def _count_pages(ids: Offsets, page_of: Offsets, counted: Mask) -> NDArray[np.int32]:
    """For each id, the number of pages with a counted line of that id."""
    counts, last_page = np.zeros(len(ids) + 1, np.int32), np.zeros(len(ids) + 1, np.int64)
    for line in range(len(ids)):
        if counted[line] and last_page[ids[line]] != page_of[line] + 1:
            last_page[ids[line]] = page_of[line] + 1
            counts[ids[line]] += 1
    return counts


@kernel
def _edge_runs(opens: Mask, closes: Mask, sizes: Offsets, traits: Bytes, offsets: Offsets) -> tuple[Mask, Mask]:
    """The run of `opens` lines at the top of each page, and the run of `closes` lines at its bottom."""
    head, tail = np.zeros(len(sizes), np.bool_), np.zeros(len(sizes), np.bool_)
    for page in range(len(offsets) - 1):
        _mark_run(head, opens, sizes, traits, offsets[page], offsets[page + 1], np.int64(1))
        _mark_run(tail, closes, sizes, traits, offsets[page + 1] - 1, offsets[page] - 1, np.int64(-1))
    return head, tail


@kernel
def _mark_run(run: Mask, member: Mask, sizes: Offsets, traits: Bytes, line: int, stop: int, step: np.int64) -> None:
    """A run continues past a stray line: to a menu below a title, or to a footer above a timestamp."""
    for strays in range(_MOST_STRAYS + 1):
        start, size, prose = line, 0, 0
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
def _first_headings(head: Mask, tail: Mask, recurring: Mask, sizes: Offsets, traits: Bytes, offsets: Offsets) -> Mask:
    """The line that ends a page's opening run, where it looks like the recurring headings further down."""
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

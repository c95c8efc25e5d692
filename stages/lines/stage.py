"""Remove the menus, footers and disclaimers that a site puts around its pages.

That a line recurs does not make it boilerplate: so does every line of an article with several addresses, and so does a
court's stock ruling. A line is a suspect when it opens, or closes, several pages that each have a body of their own.
Its wording, and the share of the site's pages that have it, then decide.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import Field

from lpdata.models.support.text import Offsets
from lpdata.stages.base import Check, Mask, Outcome, Settings, Stage
from lpdata.stages.lines.runs import count_pages, edge_runs, first_headings
from lpdata.stages.lines.table import DIVIDED, PROSE, LineTable
from lpdata.stages.lines.wording import Wording, wording_of

_BODY_BYTES = 400  # this much prose is a body, however long the menus around it
_SHARED_ARTICLE_BYTES = 1000  # this much recurring prose at the top is an article above its comments, not a notice
_TEMPLATE_SHARE = 2 / 3  # a line on this share of a site's pages is part of its template
_SHORTEST_MENU = 4  # in lines


class LinesSettings(Settings):
    min_pages: int = Field(default=3, ge=2)
    """A line can be boilerplate once it opens, or closes, this many different pages of a site. Two can be chance."""

    min_own_share: float = Field(default=0.5, gt=0, le=1)
    """A page with less text of its own is a near-copy: what it shares is not counted as boilerplate, and MinHash
    decides."""

    group_megabytes: float = Field(default=32, gt=0, le=1024)
    """A larger site is split into random groups of this size, which bounds a task's memory."""


class Lines(Stage[LinesSettings]):
    """Unlike most stages, this one compares documents: a batch must hold all the rows of each of its groups."""

    name = "lines"
    compares_documents = True

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts = documents["text"]
        sites = _numbered(documents["site_group" if "site_group" in documents.schema.names else "site"])
        compared = (sites > 0) & (np.bincount(sites)[sites] >= self.settings.min_pages)
        chosen = texts.filter(compared)
        pages = _Pages(chosen, sites[compared], self.settings)
        cleaned = pages.lines.join(chosen, ~pages.boilerplate())
        emptied = np.zeros(len(texts), bool)
        emptied[compared] = (pc.binary_length(cleaned).to_numpy() == 0) & (np.diff(pages.lines.offsets) > 0)
        return Outcome([Check("only_boilerplate", emptied)], {"text": pc.replace_with_mask(texts, compared, cleaned)})


class _Pages:
    """The pages of some sites. Equal lines of one site have one id, and equal pages count once."""

    def __init__(self, texts: pa.Array, sites: Offsets, settings: LinesSettings) -> None:
        self.lines = LineTable.of(texts, sites)
        self._texts = texts
        self._sites = sites
        self._settings = settings
        self._ids = _numbered(pa.array(self.lines.keys))
        self._sizes = self.lines.ends - self.lines.starts
        self._page_of = np.repeat(np.arange(len(texts)), np.diff(self.lines.offsets))
        self._is_distinct = np.zeros(len(texts), bool)
        self._is_distinct[np.unique(self.lines.text_keys, return_index=True)[1]] = True

    def boilerplate(self) -> Mask:
        """Tell for each line whether it is cut."""
        layout = (self._sizes, self.lines.traits, self.lines.offsets)
        enough = self._settings.min_pages
        pages_with_line = self._pages_with(np.ones(len(self._ids), bool))
        recurs = pages_with_line >= enough
        head, tail = edge_runs(recurs, recurs, *layout)
        is_beside_body = self._has_own_body(head, tail, recurs)[self._page_of]
        opens = self._pages_with(head & is_beside_body) >= enough
        closes = self._pages_with(tail & is_beside_body) >= enough
        head, tail = edge_runs(opens, closes, *layout)
        suspects = (head | tail) & ~first_headings(head, tail, recurs, *layout)
        if not suspects.any():
            return suspects

        wording = self._wording(suspects)
        site_sizes = np.bincount(self._sites, self._is_distinct)[self._sites]
        is_template = pages_with_line >= _TEMPLATE_SHARE * site_sizes[self._page_of]
        is_label = wording == Wording.LABEL
        cut = wording == Wording.SITE_TALK
        cut |= is_label & (is_template | self._is_in_menu(is_label | cut))
        cut |= (wording == Wording.SENTENCE) & is_template & is_beside_body & (self._sizes < _BODY_BYTES)
        cut &= ~(tail & is_label & self._is_above(suspects & (wording == Wording.CONTENT)))
        is_heading = wording == Wording.HEADING
        return cut | (is_heading & tail & ~self._has_below(~cut & ~is_heading))

    def _pages_with(self, counted: Mask) -> NDArray[np.int32]:
        """For each line, count the distinct pages on which it is among the counted lines."""
        return count_pages(self._ids, self._page_of, counted & self._is_distinct[self._page_of])[self._ids]

    def _bytes_of(self, counted: Mask) -> NDArray[np.float64]:
        return np.bincount(self._page_of, self._sizes * counted, len(self._sites)).astype(np.float64)

    def _has_own_body(self, head: Mask, tail: Mask, recurs: Mask) -> Mask:
        own = ~(head | tail)
        prose = self.lines.traits & PROSE > 0
        share = self._settings.min_own_share
        has_own_text = self._bytes_of(own) >= share * self._bytes_of(np.ones_like(own))
        has_own_prose = self._bytes_of(own & prose & ~recurs) >= np.maximum(share * self._bytes_of(prose), _BODY_BYTES)
        return (has_own_text | has_own_prose) & (self._bytes_of(head & prose) < _SHARED_ARTICLE_BYTES)

    def _wording(self, suspects: Mask) -> NDArray[np.int64]:
        """Each spelling of a suspect is read once. Any other line is content."""
        spellings = pc.dictionary_encode(self.lines.take(self._texts, suspects))
        wording = np.full(len(suspects), Wording.CONTENT)
        wording[suspects] = wording_of(spellings.dictionary)[spellings.indices.to_numpy()]
        return wording

    def _is_in_menu(self, items: Mask) -> Mask:
        """A menu is a line with dividers, or several short lines together."""
        runs = np.cumsum(~(items & np.roll(self._is_above(items), 1) & np.roll(items, 1)))
        return (np.bincount(runs)[runs] >= _SHORTEST_MENU) | (self.lines.traits & DIVIDED > 0)

    def _is_above(self, chosen: Mask) -> Mask:
        """Tell whether the next line of the same page is among the chosen."""
        is_above = np.zeros_like(chosen)
        is_above[:-1] = chosen[1:] & (self._page_of[1:] == self._page_of[:-1])
        return is_above

    def _has_below(self, chosen: Mask) -> Mask:
        """Tell whether any later line of the same page is among the chosen."""
        so_far = np.cumsum(chosen)
        return so_far < so_far[self.lines.offsets[self._page_of + 1] - 1]


def _numbered(values: pa.Array) -> Offsets:
    """Equal values get equal numbers, from 1. Null is 0."""
    return pc.dictionary_encode(values).indices.fill_null(-1).to_numpy().astype(np.int64) + 1

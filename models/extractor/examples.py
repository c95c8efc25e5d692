"""Training pages: parsed, labelled, and weighted so that the loss follows the mean F1 of a page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.blocks import LINKED, Blocks
from lpdata.models.extractor.decoding import to_utf8
from lpdata.models.extractor.labels import label_blocks
from lpdata.models.extractor.model import Evidence
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.prescan import prescan
from lpdata.models.extractor.refusal import Limits, Refusal
from lpdata.models.extractor.roles import own_roles
from lpdata.models.support.errors import InputError
from lpdata.models.support.formats import Row
from lpdata.models.support.text import Utf8, split_words

_BARE_STAKE = 0.2
_TRIMMED_STAKE = 0.1
_MOST_FOR_BLOCK = 0.3  # or a long page with a short reference would outweigh hundreds
_MOST_FOR_PAGE = 4.0


@dataclass(frozen=True)
class Example:
    page: Page
    evidence: Evidence
    gold: str
    kind: str
    site: str
    labels: Values  # the share of each block that is in `gold`
    stakes: Values  # what a wrong verdict on each block costs

    @classmethod
    def of(cls, row: Row, limits: Limits) -> "Example":
        html = row["html"]
        gold = row["gold"]
        if not isinstance(html, str | bytes) or not isinstance(gold, str):
            raise InputError(
                f"The columns html and gold must hold text, but one row has {type(html).__name__} and "
                f"{type(gold).__name__}. Fill in or remove that row."
            )
        payload = html.encode(errors="replace") if isinstance(html, str) else html
        page = Page.of(prescan(to_utf8(payload, limits.max_bytes), limits))
        labels, words = label_blocks(page, gold)
        if not (labels > 0.5).any():
            raise Refusal("gold_not_in_page")
        stakes = np.minimum((words + 2) / (labels @ words + 100), _MOST_FOR_BLOCK)
        stakes /= max(stakes.sum() / _MOST_FOR_PAGE, 1)
        site = (row.get("url") or "").split("//", 1)[-1].partition("/")[0].lower() or gold
        return cls(page, Evidence(page), gold, str(row.get("kind") or "all"), site, labels, stakes)

    def bare(self) -> "Example":
        """The page without its hints, which teaches the model old layouts and class names that it cannot read."""
        hints = np.zeros_like(self.page.hint_offsets)
        roles = own_roles(self.page.blocks.elements, self.page.hints, hints)
        page = self.page._replace(hint_offsets=hints, roles=roles, looks=np.zeros_like(self.page.looks))
        return replace(self, page=page, evidence=Evidence(page), stakes=self.stakes * _BARE_STAKE)

    def trimmed(self, links: int) -> "Example":
        """The main text and a few links: a contract or a judgment often comes with no more, and must stay whole."""
        texts, facts, elements = self.page.blocks
        kept = self.labels > 0.5
        kept[np.flatnonzero(~kept & (2 * facts[:, LINKED] > np.diff(texts.offsets)))[:links]] = True
        main = texts.to_arrow().filter(kept)
        page = self.page._replace(blocks=Blocks(Utf8.of(main), facts[kept], elements), words=split_words(main))
        stakes = self.stakes[kept] * _TRIMMED_STAKE
        return replace(self, page=page, evidence=Evidence(page), labels=self.labels[kept], stakes=stakes)


def read_examples(rows: Iterable[Row], limits: Limits) -> tuple[list[Example], dict[str, int]]:
    """The usable pages, and how many were not, by reason. Pages of a rare kind, or a small site, count for more."""
    examples = []
    unusable = Counter[str]()
    for row in rows:
        try:
            examples.append(Example.of(row, limits))
        except Refusal as refusal:
            unusable[str(refusal)] += 1
    sites = Counter(each.site for each in examples)
    kinds = Counter(each.kind for each in examples)
    for each in examples:
        each.stakes[:] *= (max(kinds.values()) / kinds[each.kind]) ** 0.2 / sites[each.site] ** 0.5
    return examples, dict(unusable)

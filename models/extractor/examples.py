"""Training pages: parsed, labelled, and weighted so that the loss follows the mean F1 of a page."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from models.errors import InputError
from models.extractor.decoding import to_utf8
from models.extractor.features import describe
from models.extractor.labels import label_blocks
from models.extractor.outline import outline
from models.extractor.page import Page
from models.extractor.prescan import prescan
from models.extractor.refusal import Limits, Refusal
from models.extractor.tokens import tokenise
from models.formats import Row
from models.holdout import _host, folds


class Example:
    def __init__(self, row: Row, limits: Limits) -> None:
        html, self.gold = row["html"], row["gold"]
        if not isinstance(html, str | bytes) or not isinstance(self.gold, str):
            raise InputError("the html and gold of a page must be text")
        html = html.encode(errors="replace") if isinstance(html, str) else html
        self.page = Page.of(prescan(to_utf8(html, limits.max_bytes), limits))
        self.labels, words = label_blocks(self.page, self.gold)
        if not (self.labels > 0.5).any():
            raise Refusal("gold_not_in_page")
        self.kind = str(row.get("kind") or "all")
        self.site = _host(row.get("url") or "") or self.gold
        self.fold = int(folds(pa.table({"text": [self.site]}))[0])
        self.rows = describe(self.page)
        self.outline = outline(self.page, self.rows)
        self.tokens = tokenise(self.page, self.rows, self.outline)
        self.beliefs = np.zeros(len(words))
        stakes = np.minimum((words + 2) / (self.labels @ words + 100), 0.3)
        self.stakes = stakes / max(stakes.sum() / 4, 1)


def read_examples(rows: Iterable[Row], limits: Limits) -> tuple[list[Example], dict[str, int]]:
    """The usable pages, and how many were not, by reason."""
    examples, unusable = [], Counter[str]()
    for row in rows:
        try:
            examples.append(Example(row, limits))
        except Refusal as refusal:
            unusable[str(refusal)] += 1
    sites, kinds = Counter(e.site for e in examples), Counter(e.kind for e in examples)
    for example in examples:
        example.stakes *= (max(kinds.values()) / kinds[example.kind]) ** 0.3 / sites[example.site] ** 0.5
    return examples, dict(unusable)

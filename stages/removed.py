"""Keep out the pages and sites that were taken out of the corpus."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa

from stages.base import Check, Mask, Outcome, Settings, Stage
from stages.sites import AddressList, page_name, sites_of


class Removals:
    """An entry is a site (`example.com`, with its subdomains), a folder (`example.com/a/*`) or else one page."""

    def __init__(self, entries: Iterable[str]) -> None:
        written = list(entries)
        AddressList.of(entry.removesuffix("/*") for entry in written)  # refuses what is no address
        wide = [entry for entry in written if entry.endswith("/*") or "/" not in entry]
        self._wide = AddressList.of(entry.removesuffix("/*") for entry in wide)
        self._pages = {page_name(entry) for entry in written}
        self._sites = set(written)  # such as blog.naver.com/NAME

    def cover(self, urls: pa.Array) -> Mask:
        pairs = zip(urls.to_pylist(), sites_of(urls).to_pylist(), strict=True)
        named = (url is not None and (page_name(url) in self._pages or site in self._sites) for url, site in pairs)
        return self._wide.matches(urls) | np.fromiter(named, bool, len(urls))


class RemovedSettings(Settings):
    entries: list[str]


class Removed(Stage[RemovedSettings]):
    name = "optout"
    rule = "removed"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome([Check(self.rule, self._removals.cover(documents["url"]))])

    @cached_property
    def _removals(self) -> Removals:
        return Removals(self.settings.entries)

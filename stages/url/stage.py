"""Drop a page for its address, before any parsing, and name its site."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import pyarrow as pa

from lpdata.models.support.folder import locate
from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage
from lpdata.stages.support.compiled import compile_once
from lpdata.stages.support.sites.addresses import AddressList, covering_keys
from lpdata.stages.support.sites.lists import read_addresses
from lpdata.stages.support.sites.names import sites_of
from lpdata.stages.support.sites.parts import UrlParts
from lpdata.stages.url.words import Topic, names_topic


class UrlFilterSettings(Settings):
    blocklists: list[Asset] = []
    """These are UT1 folders or tarballs, or files of domains and URLs. None is bundled, because UT1 changes daily."""

    categories: list[str] = ["adult", "dating", "gambling", "malware", "phishing"]
    """These UT1 categories are blocked. The default spares bank, financial, bitcoin, drogue and sexual_education, which
    hold finance and medicine, and mixed_adult, which lists general sites such as vice.com."""

    allowlists: list[Asset] = []
    """The domains and URLs in these files pass both the blocklists and the word rules."""

    word_rules: list[Topic] = ["adult", "gambling"]
    """These narrow rules on the words of an address need no list."""


class UrlFilter(Stage[UrlFilterSettings]):
    name = "url"
    columns: ClassVar = {"site": pa.string()}

    def prepare(self, cache: Path) -> UrlFilterSettings:
        # A part of UT1 may lack some of the default categories, which nobody can have misspelt.
        compiled = {
            "blocklists": self._compile(self.settings.blocklists, cache, optional=UrlFilterSettings().categories),
            "allowlists": self._compile(self.settings.allowlists, cache, optional=self.settings.categories),
        }
        return self.settings.model_copy(update=compiled)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        urls = UrlParts.of(documents["url"])
        keys = covering_keys(urls)
        suspect = ~self._allowed.covers(*keys)
        checks = [Check("blocklist", suspect & self._blocked.covers(*keys))]
        checks += [Check(f"{topic}_words", suspect & names_topic(urls, topic)) for topic in self.settings.word_rules]
        return Outcome(checks, {"site": sites_of(documents["url"])})

    def _compile(self, names: Sequence[Asset], cache: Path, optional: Sequence[str]) -> list[Asset]:
        """Merge the lists into one file, if there are any."""
        sources = [locate(name) for name in names]
        categories = sorted(self.settings.categories)

        def write(file: Path) -> None:
            read_addresses(sources, categories, optional).save(file)

        return [compile_once(cache, f"addresses 2 {categories} {optional}", sources, write)] if sources else []

    @cached_property
    def _blocked(self) -> AddressList:
        return _load(self.settings.blocklists)

    @cached_property
    def _allowed(self) -> AddressList:
        return _load(self.settings.allowlists)


def _load(compiled: Sequence[Asset]) -> AddressList:
    return AddressList.load(locate(compiled[0])) if compiled else AddressList.of([])

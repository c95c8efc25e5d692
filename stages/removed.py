"""Keep out the pages and sites that were taken out of the corpus."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import Hashes
from lpdata.stages.base import Check, Mask, Outcome, Settings, Stage
from lpdata.stages.support.sites import AddressList, sites_of
from lpdata.stages.support.sites.addresses import covering_keys, entry_keys
from lpdata.stages.support.sites.parts import UrlParts


class Removals:
    """An entry is a site (`example.com`, with its subdomains), a folder (`example.com/a/*`) or else one page."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = list(entries)
        names = [entry.removesuffix("/*") for entry in self.entries]
        written = pa.array([name if name.isprintable() else "" for name in names], pa.string())
        keys, valid = entry_keys(written)
        for entry, name, is_address in zip(self.entries, names, valid, strict=True):
            if not is_address or name.endswith("*") or " " in name:
                raise InputError(f"{entry[:200]!r} is not one page's URL, a site (example.com) or a folder (a.com/b/*)")
        self._is_wide = np.array([entry.endswith("/*") or "/" not in entry.rstrip("/") for entry in self.entries], bool)
        self._keys = np.where(self._is_wide, keys, _keys_of(written)[1])
        self._wide, self._pages = (AddressList(np.sort(self._keys[kind])) for kind in (self._is_wide, ~self._is_wide))
        self._publishers = list(map(_publisher, self.entries, sites_of(written).to_pylist()))

    def cover(self, urls: pa.Array) -> Mask:
        keys, offsets = covering_keys(UrlParts.of(urls))
        covered = self._wide.covers(keys, offsets) | self._pages.covers(keys[offsets[1:] - 1], np.arange(len(offsets)))
        if publishers := set(filter(None, self._publishers)):
            covered |= np.array([site in publishers for site in sites_of(urls).to_pylist()], bool)
        return covered

    def unmatched(self, urls: pa.Array) -> list[str]:
        """The entries that cover none of the URLs."""
        above, own = _keys_of(urls)
        matched = np.where(self._is_wide, np.isin(self._keys, above), np.isin(self._keys, own))
        sites = set(sites_of(urls).drop_null().to_pylist())
        rows = zip(self.entries, matched, self._publishers, strict=True)
        return [entry for entry, is_matched, publisher in rows if not is_matched and publisher not in sites]


def _keys_of(urls: pa.Array) -> tuple[Hashes, Hashes]:
    """The keys of all the domains and folders above the URLs, and the key of each URL itself."""
    keys, offsets = covering_keys(UrlParts.of(urls))
    return keys, keys[offsets[1:] - 1]


def _publisher(entry: str, site: str | None) -> str | None:
    """The site that an entry such as `blog.naver.com/kim` names. Its pages have addresses of several forms."""
    name = entry.removesuffix("/*").split("//")[-1] if entry.endswith("/*") else entry.rstrip("/")
    return site if "/" in name and name.lower() == site else None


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


def read_entries(content: bytes, source: str) -> list[str]:
    """One on each line. Unlike a blocklist, the file may have no title: one that named a site would remove it."""
    try:
        lines = [line.partition(" #")[0].strip() for line in content.decode("utf-8-sig").splitlines()]
        return Removals(line for line in lines if line and not line.startswith("#")).entries
    except UnicodeDecodeError:
        raise InputError(f"{source} is not UTF-8 text: save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{source} must have one address on each line, and {error}") from None

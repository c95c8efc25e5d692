"""The entries of `removed.txt`, and the documents that each of them names."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError
from lpdata.stages.support.sites import page_names, sites_of
from lpdata.stages.support.sites.addresses import covering_keys, entry_keys
from lpdata.stages.support.sites.parts import UrlParts

_ID_OR_PREFIX = re.compile(r"[0-9a-f]{16}|[0-9a-f]{32}")


class Removals:
    """An entry is one of these:

    - a site, such as `example.com`, with its subdomains;
    - a folder, such as `example.com/a/*`;
    - a document's id, or its first half, which stands for all captures of a page;
    - or else one page's URL.
    """

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = list(dict.fromkeys(entries))
        self.ids = [entry for entry in self.entries if _ID_OR_PREFIX.fullmatch(entry)]
        addresses = [entry for entry in self.entries if not _ID_OR_PREFIX.fullmatch(entry)]
        _check_addresses(addresses)
        self.areas = [entry for entry in addresses if _is_area(entry)]
        self.pages = [entry for entry in addresses if not _is_area(entry)]

    def naming(self, documents: pa.RecordBatch) -> pa.StringArray:
        """Give each document an entry that names it, or null. One that names its text comes before one for its site."""
        urls = documents["url"]
        found = [pa.nulls(len(documents), pa.string())]
        if self.ids:
            ids = pa.array(self.ids)
            found.append(_look_up(documents["id"], ids, ids))
            found.append(_look_up(pc.utf8_slice_codeunits(documents["id"], 0, 16), ids, ids))
        if self.pages:
            found.append(_look_up(page_names(urls), self._page_names, pa.array(self.pages)))
        if self.areas:
            found.append(self._area_of(urls))
            found.append(_look_up(sites_of(urls), self._publishers, pa.array(self.areas)))
        return pc.coalesce(*found)

    def _area_of(self, urls: pa.Array) -> pa.StringArray:
        keys, offsets = covering_keys(UrlParts.of(urls))
        positions = pc.index_in(pa.array(keys), self._area_keys).fill_null(-1).to_numpy()
        matches = np.maximum.reduceat(positions, offsets[:-1]) if len(urls) else positions
        return pa.array(self.areas).take(pa.array(matches, mask=matches < 0))

    @cached_property
    def _page_names(self) -> pa.StringArray:
        return page_names(pa.array(self.pages))

    @cached_property
    def _area_keys(self) -> pa.Array:
        keys, _ = entry_keys(_without_wildcards(self.areas))
        return pa.array(keys)

    @cached_property
    def _publishers(self) -> pa.StringArray:
        """An entry such as `blog.naver.com/kim` names a site whose pages have addresses of several forms."""
        sites = sites_of(_without_wildcards(self.areas)).to_pylist()
        return pa.array(
            [site if _is_publisher(entry) else None for entry, site in zip(self.areas, sites, strict=True)], pa.string()
        )


def read_entries(content: bytes, source: str) -> list[str]:
    """A line has one entry. Unlike a blocklist, the file may have no title: one that named a site would remove it."""
    try:
        return Removals(read_lines(content, source)).entries
    except _NoEntry as error:
        raise InputError(f"{source} must have one address on each line, and {error}") from None


def read_lines(content: bytes, source: str) -> list[str]:
    """Blank lines and comments are left out."""
    try:
        lines = [line.partition(" #")[0].strip() for line in content.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise InputError(f"{source} is not UTF-8 text: save it as UTF-8") from None
    return [line for line in lines if line and not line.startswith("#")]


class _NoEntry(InputError):
    pass


def _check_addresses(entries: list[str]) -> None:
    names = [entry.removesuffix("/*") for entry in entries]
    _, valid = entry_keys(pa.array([name if name.isprintable() else "" for name in names], pa.string()))
    for entry, name, is_address in zip(entries, names, valid, strict=True):
        if not is_address or name.endswith("*") or " " in name:
            raise _NoEntry(
                f"{entry[:200]!r} is not one page's URL, a site (example.com), a folder (a.com/b/*) or a document's id"
            )


def _is_area(entry: str) -> bool:
    return entry.endswith("/*") or "/" not in entry.rstrip("/") or _is_publisher(entry)


def _is_publisher(entry: str) -> bool:
    name = entry.removesuffix("/*").split("//")[-1] if entry.endswith("/*") else entry.rstrip("/")
    return "/" in name and "//" not in name and name.lower() == sites_of(pa.array([name]))[0].as_py()


def _without_wildcards(areas: list[str]) -> pa.StringArray:
    return pa.array([area.removesuffix("/*") for area in areas], pa.string())


def _look_up(values: pa.Array, keys: pa.Array, entries: pa.Array) -> pa.StringArray:
    return entries.take(pc.index_in(values, keys, skip_nulls=True))

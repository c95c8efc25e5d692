"""Which column of a table holds the text, the address, the date and so on."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lpdata.pipeline.inputs.settings import InputSettings

ColumnPath = tuple[str, ...]

# Names are compared by `key_of`, and the earlier name wins.
NESTS = ("metadata", "meta", "warcheaders")  # datatrove and Dolma, RedPajama, OSCAR
_URLS = ("url", "uri", "u", "link", "sourceurl", "pageurl", "canonicalurl", "permalink", "warctargeturi", "targeturi")
_DATES = (
    *("fetchedat", "date", "timestamp", "datedownload", "ts", "warcdate"),  # lpdata, FineWeb, C4, CCNet, HPLT, DCLM
    *("crawledat", "crawldate", "downloaddate", "fetchtime", "retrievedat", "scrapedat"),
)
_IDS = ("id", "sourceid", "docid", "documentid", "uuid")
_PUBLISHED = ("publishedat", "published", "publisheddate", "publishdate", "publicationdate", "datepublished", "pubdate")
_NOT_IN_KEY = re.compile(r"[\s_-]")


class Columns(NamedTuple):
    """Each field lists the places where a row may hold its value, best first."""

    text: list[ColumnPath]
    url: list[ColumnPath]
    date: list[ColumnPath]
    id: list[ColumnPath]
    title: list[ColumnPath]
    published: list[ColumnPath]
    truncated: list[ColumnPath]
    carried: list[list[ColumnPath]]

    @property
    def paths(self) -> list[ColumnPath]:
        fields = (self.text, self.url, self.date, self.id, self.title, self.published, self.truncated, *self.carried)
        return [path for paths in fields for path in paths]


def find_columns(present: Sequence[ColumnPath], settings: InputSettings) -> Columns:
    """Choose among the columns that are present. One that the settings name has no stand-in."""
    by_key: dict[str, list[ColumnPath]] = {}
    for path in present:
        by_key.setdefault(key_of(".".join(path)), []).append(path)

    def named(name: str) -> list[ColumnPath]:
        return sorted(by_key.get(key_of(name), ()), key=lambda path: ".".join(path) != name)

    def usual(keys: Iterable[str]) -> list[ColumnPath]:
        nests = ("", *(f"{nest}." for nest in NESTS))
        return [path for nest in nests for key in keys for path in by_key.get(nest + key, ())]

    return Columns(
        text=named(settings.text)[:1],
        url=named(settings.url) if settings.url else usual(_URLS),
        date=named(settings.date) if settings.date else usual(_DATES),
        id=named(settings.id) if settings.id else usual(_IDS),
        title=usual(["title"]),
        published=usual(_PUBLISHED),
        truncated=named("truncated"),
        carried=[named(source) for source in settings.carried.values()],
    )


def nests_of(settings: InputSettings) -> set[str]:
    """These are the keys of the columns that may hold wanted values inside them."""
    named = filter(None, (settings.text, settings.url, settings.date, settings.id, *settings.carried.values()))
    return {*NESTS, *(key_of(part) for name in named for part in name.split(".")[:-1])}


@lru_cache(4096)
def key_of(name: str) -> str:
    """`WARC-Date`, `warc_date` and `warcDate` have one key."""
    return _NOT_IN_KEY.sub("", name).lower()

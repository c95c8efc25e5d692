"""Common Crawl's two listings: the crawls, and each crawl's WARC files."""

import gzip
import json
import logging
import re
import zlib
from dataclasses import replace

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.storage import Storage, absolute, redact
from lpdata.stages.base import Section

BUCKET = "s3://commoncrawl"
WEBSITE = "https://data.commoncrawl.org"
# The crawls before 2013 (CC-MAIN-2012, CC-MAIN-2009-2010, CC-MAIN-2008-2009) are in the ARC format.
WARC_CRAWL = re.compile(r"CC-MAIN-\d{4}-\d{2}")
_SHORT_PATIENCE_SECONDS = 20

log = logging.getLogger(__name__)


class CommonCrawlSettings(Section):
    base_url: str = "https://data.commoncrawl.org"
    """The default needs no account. In AWS us-east-1, use s3://commoncrawl."""

    index_url: str = "https://index.commoncrawl.org/collinfo.json"
    """`cc:latest` and `sync` read the list of crawls from here."""


def list_crawls(storage: Storage, settings: CommonCrawlSettings, output: str | None = None) -> list[str]:
    """Return the ids of the crawls that have WARC files, oldest first. They are year-week, so they sort as text.

    The index server is often down. Then the crawls that the folder `output` holds or has begun stand in for its list.
    """
    begun = _crawls_in(output, storage) if output else []
    if not begun:
        return _indexed_crawls(storage, settings)
    try:
        return _indexed_crawls(_less_patient(storage), settings)
    except InputError:
        raise
    except LpdataError as error:
        log.warning("No new crawl can be found now: %s. Going on with those up to %s.", error, begun[-1])
        return begun


def _crawls_in(output: str, storage: Storage) -> list[str]:
    names = {name for part in (layout.DUMPS, layout.WORK) for name in storage.children(f"{output}/{part}").folders}
    return sorted(filter(WARC_CRAWL.fullmatch, names))


def _less_patient(storage: Storage) -> Storage:
    keys = ("patience_seconds", "throttled_patience_seconds")
    shorter = {key: min(getattr(storage.settings, key), _SHORT_PATIENCE_SECONDS) for key in keys}
    return replace(storage, settings=storage.settings.model_copy(update=shorter))


def _indexed_crawls(storage: Storage, settings: CommonCrawlSettings) -> list[str]:
    address = absolute(settings.index_url)
    advice = "try again later, or name a crawl"
    try:
        ids = {crawl["id"] for crawl in json.loads(storage.read(address))}
        crawls = sorted(filter(WARC_CRAWL.fullmatch, ids))
    except FileNotFoundError:
        raise InputError(f"commoncrawl.index_url: {redact(address)} does not exist") from None
    except (ValueError, TypeError, KeyError):
        raise LpdataError(f"commoncrawl.index_url: {redact(address)} is not a JSON list of crawls; {advice}") from None
    if not crawls:
        raise LpdataError(f"commoncrawl.index_url: {redact(address)} lists no crawl; {advice}")
    return crawls


def resolve_crawl(name: str, storage: Storage, settings: CommonCrawlSettings, output: str | None = None) -> str:
    """Return the id that `cc:NAME` stands for."""
    if name == "latest":
        return list_crawls(storage, settings, output)[-1]
    if not WARC_CRAWL.fullmatch(name):
        raise InputError(
            f"cc:{name} is not a crawl with WARC files (2013 on): write cc:latest or an id like cc:CC-MAIN-2024-10"
        )
    return name


def list_warc_paths(crawl: str, storage: Storage, settings: CommonCrawlSettings) -> list[str]:
    """Return the crawl's WARC files, relative to `base_url`."""
    address = f"{absolute(settings.base_url)}/crawl-data/{crawl}/warc.paths.gz"
    try:
        return gzip.decompress(storage.read(address)).decode().split()
    except FileNotFoundError:
        raise InputError(f"cc:{crawl}: no such crawl, for {redact(address)} does not exist") from None
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError):
        raise LpdataError(f"cc:{crawl}: {redact(address)} is not a gzipped list of paths") from None

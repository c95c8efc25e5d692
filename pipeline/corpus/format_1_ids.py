"""Format 1 began a page's ids with another hash if its URL had a port, a user, tracking parameters or EUC-KR.

Such a document keeps its id. Its capture has the id that it would get today, with the old one as its `stored_id`.
"""

import re
from collections.abc import Collection, Iterable
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_hexdigest

from lpdata.pipeline.corpus.manifest import FORMAT_VERSION, Contents
from lpdata.pipeline.corpus.sorted_files import numbers_of
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import ADDRESS_DIGITS, id_prefixes

_ADDRESS = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://)?(?:www\.)?([^/?#]*)([^#]*)", re.IGNORECASE)


def with_capture_ids(records: pa.RecordBatch) -> pa.RecordBatch:
    """Give records of format 1 the `id` and the `stored_id` of their captures. Their URLs must not be masked yet."""

    def current(stored: str, url: str | None, prefix: str) -> str:
        is_old = url is not None and stored.startswith(_prefix(url))
        return prefix + stored[ADDRESS_DIGITS:] if is_old else stored

    stored_ids = records["id"]
    urls = records["url"]
    ids = pa.array(map(current, stored_ids.to_pylist(), urls.to_pylist(), id_prefixes(urls).to_pylist()), pa.string())
    return with_columns(records, {"id": ids, "stored_id": pc.if_else(pc.equal(ids, stored_ids), None, stored_ids)})


def known_capture_ids(documents: pa.RecordBatch) -> pa.Array:
    """An id that does not begin as its URL's would today may be of format 1, so its capture's is left null."""
    ids = documents["id"]
    is_current = pc.equal(pc.utf8_slice_codeunits(ids, 0, ADDRESS_DIGITS), id_prefixes(documents["url"]))
    return pc.if_else(pc.or_kleene(documents["url"].is_null(), is_current), ids, None)


def old_prefixes(urls: Iterable[str], dumps: Iterable[Contents]) -> set[str]:
    """Give the first halves that format 1 gave these pages' ids, if it made any of the dumps."""
    has_old_ids = any(dump.migrated or dump.format_version < FORMAT_VERSION for dump in dumps)
    return set(map(_prefix, urls)) if has_old_ids else set()


def old_ids(ids: Collection[str], dump: Contents, corpus: Corpus) -> dict[str, str]:
    """Find the old ids of the dump's documents at the addresses of these ids. Each comes with today's."""
    if not dump.migrated:
        return {}
    with corpus.lookup(dump.files_of("captures")) as lookup:
        captures = (
            row for _, rows in lookup.rows(numbers_of(ids)) for row in rows.select(["id", "stored_id"]).to_pylist()
        )
        return {capture["stored_id"]: capture["id"] for capture in captures if capture["stored_id"]}


def _prefix(url: str) -> str:
    parts = _ADDRESS.match(url)
    assert parts  # every part of the pattern may be empty
    name = unquote(parts[1].lower() + parts[2]).rstrip().rstrip("/")
    return xxh3_64_hexdigest(name.encode(errors="replace"))

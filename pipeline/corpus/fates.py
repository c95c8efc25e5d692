"""What became of a page. Files are sorted by id, so an answer takes one row group from each kind of file."""

import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa

from lpdata.pipeline.corpus.manifest import Manifest, StoredFile
from lpdata.pipeline.corpus.sorted_files import read_between
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.pipeline.records.ids import id_prefix
from lpdata.stages.support.sites import page_name
from lpdata.stages.support.sites.parts import UrlParts

Fate = dict[str, Any]

MOST_CAPTURES = 20  # of one address in one dump
_LONGEST_CHAIN = 8  # of copies of copies


def fates_of(url: str, corpus: Corpus, dumps: Mapping[str, Manifest]) -> list[Fate]:
    """A row of the corpus or the ledger for each capture. A copy's row holds its original's, as `original`."""
    fates = [fate for dump in dumps.values() for prefix in _prefixes(url) for fate in _find(prefix, corpus, dump)]
    for fate in fates:
        for _ in range(_LONGEST_CHAIN):
            dump = dumps.get(fate.get("duplicate_dump") or fate["dump"])
            if not (fate.get("duplicate_of") and dump):
                break
            found = [other for other in _find(fate["duplicate_of"], corpus, dump) if other != fate]
            if not found:
                break
            fate["original"] = fate = found[0]
    return fates


def with_originals(fate: Fate) -> list[Fate]:
    return [fate, *(with_originals(fate["original"]) if "original" in fate else ())]


def _prefixes(url: str) -> list[str]:
    """A row without a URL is asked for by its id. Crawlers write in Punycode a host that browsers show in Hangul."""
    if re.fullmatch(r"[0-9a-f]{32}", url):
        return [url]
    host, rest = re.split(r"(?=[:/?]|$)", page_name(url), maxsplit=1)
    in_punycode = UrlParts.of(pa.array([host.encode(errors="replace")])).hosts[0].as_py() + rest
    return [id_prefix(url), *([] if host.isascii() else [id_prefix(in_punycode)])]


def _find(prefix: str, corpus: Corpus, dump: Manifest) -> list[Fate]:
    """What was kept comes first, and last what is a copy of a record with the same id."""

    def search(item: tuple[str, StoredFile]) -> list[Fate]:
        path, file = item
        place = {"dump": dump.dump, "kept": file.kind == "corpus", "file": corpus.address(path)}
        cell = {"language": file.language, "domain": file.domain} if file.kind == "corpus" else {}
        batches = read_between(corpus.storage, corpus.root, {path: file}, prefix, prefix + "g", without=["text"])
        return [row | place | cell for batch in batches for row in batch[:MOST_CAPTURES].to_pylist()]

    with ThreadPoolExecutor(THREADS) as threads:
        files = dump.files_of("corpus") | dump.files_of("ledger")
        fates = [fate for found in threads.map(search, files.items()) for fate in found]
    return sorted(fates, key=lambda fate: (not fate["kept"], fate.get("duplicate_of") == fate["id"]))[:MOST_CAPTURES]

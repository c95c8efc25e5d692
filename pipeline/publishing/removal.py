"""Take pages out of a stored corpus. Their rows move to the ledger, and the index stops answering for them."""

import secrets
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from lpdata.pipeline.config.provenance import forget
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.lineage import Dumps
from lpdata.pipeline.corpus.manifest import FileKind, Manifest, StoredFile
from lpdata.pipeline.corpus.sorted_files import open_stored, write_sorted
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.pipeline.publishing.publication import publish, writing
from lpdata.pipeline.publishing.traces import forget_copies, names_any, purge_work
from lpdata.pipeline.records.batches import conform, count_values, join, with_columns
from lpdata.pipeline.records.schema import LEDGER, subset
from lpdata.pipeline.storage import Lock
from lpdata.stages.removed import Removals, Removed

_REASON = f"{Removed.name}/{Removed.rule}"
_TAKEN = LEDGER.append(pa.field("site", pa.string()))


class _Rewritten(NamedTuple):
    path: str
    file: StoredFile
    taken: pa.RecordBatch


class Removal(NamedTuple):
    documents: dict[str, int]  # taken out of each dump
    unmatched: list[str]  # the entries that named none of them


def remove(corpus: Corpus, wanted: Removals) -> Removal:
    """The list is stored first, so any later `remove` finishes this one."""
    corpus.require_dumps()
    with writing(corpus) as lock:
        removals = Removals(dict.fromkeys([*corpus.removed(), *wanted.entries]))
        corpus.storage.write(corpus.address(layout.REMOVED), "".join(f"{line}\n" for line in removals.entries).encode())
        dumps, taken = corpus.dumps(), {}
        for name in dumps:
            dumps[name], taken[name] = _remove_from(dumps[name], dumps, corpus, removals, lock)
        purge_work(corpus, removals)
    documents = {name: len(urls) for name, urls in taken.items()}
    return Removal(documents, wanted.unmatched(pa.concat_arrays(list(taken.values()))))


def _remove_from(
    stored: Manifest, dumps: Dumps, corpus: Corpus, removals: Removals, lock: Lock
) -> tuple[Manifest, pa.Array]:
    """The new manifest, and the URLs of the documents that it took out."""
    token = secrets.token_hex(8)
    staging = f"{layout.STAGING}/{token}"
    with ThreadPoolExecutor(THREADS) as threads:
        rewrite = partial(_rewrite, corpus, removals, staging)
        changed = list(filter(None, threads.map(rewrite, stored.files_of("corpus").items())))
    insights = corpus.insights(stored.dump)
    before = insights.model_copy(deep=True)
    taken = join([pa.RecordBatch.from_pylist([], _TAKEN), *(file.taken for file in changed)]).sort_by("id")
    insights.sites -= Counter(count_values(taken["site"]))
    forget(insights, removals)
    forget_copies(insights, corpus, dumps, removals)
    if not changed and insights == before:
        return stored, taken["url"]

    staged = {path: file for path, file, _ in changed}
    notes: dict[str, tuple[FileKind, pa.Schema]] = {
        layout.ledger_file(stored.dump, f"removed-{token}"): ("ledger", LEDGER),
        layout.tombstone_file(stored.dump, token): ("tombstones", subset(LEDGER, ["id"])),
    }
    for path, (kind, schema) in notes.items() if changed else ():
        staged[path] = write_sorted(corpus.storage, corpus.address(f"{staging}/{path}"), kind, schema, [taken])
    files = {path: file for path, file in (stored.files | staged).items() if file.rows or file.kind != "corpus"}
    dropped = stored.dropped | ({_REASON: stored.dropped.get(_REASON, 0) + len(taken)} if changed else {})
    manifest = stored.model_copy(update={"kept": stored.kept - len(taken), "dropped": dropped, "files": files})
    publish(corpus, manifest, insights, staging, staged.keys() & files.keys(), lock)
    return manifest, taken["url"]


def _rewrite(corpus: Corpus, removals: Removals, staging: str, item: tuple[str, StoredFile]) -> _Rewritten | None:
    """Only the addresses are read, unless the file holds a page that must go."""
    path, stored = item
    taken: list[pa.RecordBatch] = []
    with open_stored(corpus.storage, corpus.address(path)) as source:
        if not names_any(source, removals):
            return None

        def remaining() -> Iterator[pa.RecordBatch]:
            reason = {"stage": Removed.name, "rule": Removed.rule, "language": stored.language}
            for documents in source.iter_batches(batch_size=1024):
                gone = removals.cover(documents["url"])
                labels = {name: pa.repeat(value, gone.sum()) for name, value in reason.items()}
                taken.append(conform(with_columns(documents.filter(gone), labels), _TAKEN))
                yield documents.filter(~gone)

        target = corpus.address(f"{staging}/{path}")
        file = write_sorted(corpus.storage, target, "corpus", source.schema_arrow, remaining())
    return _Rewritten(path, file.model_copy(update={"language": stored.language, "domain": stored.domain}), join(taken))

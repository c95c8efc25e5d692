"""The one way to change an output folder: stage files, write a publish record, and roll forward."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from pydantic import BaseModel

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.lineage import is_stale
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.pipeline.report.files import write_overview, write_report
from lpdata.pipeline.storage import Lock


class _Publication(BaseModel):
    staging: str  # within the output folder, which may have been moved since
    staged: list[str]
    obsolete: list[str]
    manifest: Manifest


@contextmanager
def writing(corpus: Corpus) -> Iterator[Lock]:
    """Hold the lock. What a dead run had begun to publish is finished first, and its other staged files go."""
    with corpus.storage.lock(corpus.root) as lock:
        if corpus.is_publishing():
            record = corpus.storage.read(corpus.address(layout.PUBLISH_RECORD))
            _roll_forward(corpus, _Publication.model_validate_json(record))
        corpus.storage.delete_folder(corpus.address(layout.STAGING))
        yield lock


def publish(
    corpus: Corpus, manifest: Manifest, insights: Insights, staging: str, staged: Iterable[str], lock: Lock
) -> None:
    """Until the record is written the old dump is untouched; from then on, the new one is certain to appear."""
    insights_file = layout.insights(manifest.dump)
    corpus.storage.write(corpus.address(f"{staging}/{insights_file}"), insights.model_dump_json().encode())
    obsolete = sorted(corpus.present_files(manifest.dump) - manifest.files.keys())
    record = _Publication(staging=staging, staged=[*staged, insights_file], obsolete=obsolete, manifest=manifest)
    lock.verify()
    corpus.storage.write(corpus.address(layout.PUBLISH_RECORD), record.model_dump_json().encode())
    _roll_forward(corpus, record)


def _roll_forward(corpus: Corpus, record: _Publication) -> None:
    """Every step may be repeated."""
    storage = corpus.storage

    def move(path: str) -> None:
        staged = corpus.address(f"{record.staging}/{path}")
        if storage.stat(staged):
            storage.move(staged, corpus.address(path))

    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(move, record.staged))
        list(threads.map(storage.delete, map(corpus.address, record.obsolete)))
    published = record.manifest.dump
    dumps = dict(sorted((corpus.dumps() | {published: record.manifest}).items()))
    changed = [name for name, dump in dumps.items() if name != published and dump.stale != is_stale(name, dumps)]
    for name in (*changed, published):
        dumps[name].stale = is_stale(name, dumps)
    write_overview(corpus, dumps)
    for name in (*changed, published):
        write_report(corpus, name, dumps)
        storage.write(corpus.address(layout.manifest(name)), dumps[name].model_dump_json(indent=1).encode())
    storage.delete(corpus.address(layout.PUBLISH_RECORD))
    storage.delete_folder(corpus.address(layout.STAGING))

"""The one way to change an output folder: stage files, write a publish record, and roll forward."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel, model_validator

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.lineage import Dumps, is_stale
from lpdata.pipeline.corpus.manifest import Contents, Manifest, Summary
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.pipeline.report.files import write_overview, write_report
from lpdata.pipeline.spark import Batches, Engine, Phase
from lpdata.pipeline.spark.in_process import MOST_STORED_BYTES
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import Lock, is_local

_MOVES_IN_A_TASK = 32


@dataclass(frozen=True)
class Writer:
    """Whoever has this holds the folder's lock."""

    corpus: Corpus
    lock: Lock
    engine: Engine


@dataclass
class Change:
    """A change is staged bit by bit, and then appears whole."""

    corpus: Corpus
    dumps: dict[str, Summary]  # all of them, as they are to be
    new_dump: str | None = None  # the one that a run has just made
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    changed: set[str] = field(default_factory=set)  # names of dumps
    staged: set[str] = field(default_factory=set)  # paths within the output folder
    edited_insights: dict[str, Insights] = field(default_factory=dict)
    read_insights: dict[str, Insights] = field(default_factory=dict)

    @property
    def staging(self) -> str:
        return self.corpus.address(f"{layout.STAGING}/{self.token}")

    def address(self, path: str) -> str:
        """Say where a file can be read as it is to be."""
        return f"{self.staging}/{path}" if path in self.staged else self.corpus.address(path)

    def set_dump(self, manifest: Summary, staged: Iterable[str] = ()) -> None:
        self.dumps[manifest.dump] = manifest
        self.changed.add(manifest.dump)
        self.staged.update(staged)

    def add_orphans(self, dump: str, count: int, are_of_revisions: bool = False) -> None:
        """Note that so many of the dump's dropped copies might be kept if it were run again."""
        manifest = self.dumps[dump]
        update = {
            "orphans": manifest.orphans + count,
            "orphans_of_revisions": manifest.orphans_of_revisions + (count if are_of_revisions else 0),
        }
        self.set_dump(manifest.model_copy(update=update))

    def set_insights(self, dump: str, insights: Insights) -> None:
        self.edited_insights[dump] = insights
        self.changed.add(dump)

    def insights(self, dump: str) -> Insights:
        if dump in self.edited_insights:
            return self.edited_insights[dump]
        if dump not in self.read_insights:
            self.read_insights[dump] = self.corpus.insights(dump)
        return self.read_insights[dump]

    def set_file(self, path: str, content: bytes) -> None:
        self.corpus.storage.write(f"{self.staging}/{path}", content)
        self.staged.add(path)


class _Record(BaseModel):
    staging: str  # within the output folder, which may have been moved since
    staged: list[str]
    obsolete: list[str]
    manifests: list[Manifest | Summary]

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, fields: Any) -> Any:
        return {"manifests": [fields["manifest"]]} | fields if "manifest" in fields else fields


def publish(change: Change, writer: Writer) -> None:
    """Until the record is written the old files are untouched; from then on, the change is certain to appear."""
    corpus = writer.corpus
    for dump, insights in change.edited_insights.items():
        change.set_file(layout.insights(dump), insights.model_dump_json().encode())
    manifests = [change.dumps[name] for name in sorted(change.changed)]
    obsolete = sorted(corpus.present_files(change.changed).difference(*(dump.files for dump in manifests)))
    staging = change.staging.removeprefix(corpus.address(""))
    record = _Record(staging=staging, staged=sorted(change.staged), obsolete=obsolete, manifests=manifests)
    writer.lock.verify()
    corpus.storage.write(corpus.address(layout.PUBLISH_RECORD), record.model_dump_json().encode())
    _roll_forward(record, change.dumps, writer)


def recover(writer: Writer) -> None:
    """Finish what a dead command had begun to publish, and delete its other staged files."""
    corpus = writer.corpus
    if corpus.is_publishing():
        record = _Record.model_validate_json(corpus.storage.read(corpus.address(layout.PUBLISH_RECORD)))
        _roll_forward(record, corpus.dumps(), writer)
    corpus.storage.delete_folder(corpus.address(layout.STAGING))


def _roll_forward(record: _Record, stored: Dumps, writer: Writer) -> None:
    """Every step may be repeated."""
    corpus = writer.corpus
    published = {dump.dump: dump for dump in record.manifests}
    _move_staged(record, writer)
    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(corpus.storage.delete, map(corpus.address, record.obsolete)))
    dumps = dict(sorted({**stored, **published}.items()))
    changed = [name for name, dump in dumps.items() if name in published or dump.stale != is_stale(name, dumps)]
    for name in changed:
        dumps[name].stale = is_stale(name, dumps)
    if changed:
        write_overview(corpus, dumps)
    for name in changed:
        _describe(name, dumps, corpus)
    corpus.storage.delete(corpus.address(layout.PUBLISH_RECORD))
    corpus.storage.delete_folder(corpus.address(layout.STAGING))


def _describe(name: str, dumps: Mapping[str, Summary], corpus: Corpus) -> None:
    write_report(corpus, name, dumps)
    contents = dumps[name].model_dump_json(include=set(Contents.model_fields))
    corpus.storage.write(corpus.address(layout.contents(name)), contents.encode())
    corpus.storage.write(corpus.address(layout.manifest(name)), corpus.with_shards(dumps[name]).as_stored())


def _move_staged(record: _Record, writer: Writer) -> None:
    """On disk a move is a renaming, but on S3 it is a copy, so there the executors share a large one."""
    staged = set(record.staged)
    size = sum(file.bytes for dump in record.manifests for path, file in dump.files.items() if path in staged)
    shares = [record.staged[at : at + _MOVES_IN_A_TASK] for at in range(0, len(record.staged), _MOVES_IN_A_TASK)]
    runner = writer.engine.runner(is_small=is_local(writer.corpus.root) or size <= MOST_STORED_BYTES)
    runner.run(Phase("publish", len(shares), partial(_move_share, writer.corpus, record.staging, shares)))


def _move_share(
    corpus: Corpus, staging: str, shares: Sequence[Sequence[str]], number: int, _: Batches, __: Tally
) -> None:
    def move(path: str) -> None:
        source = corpus.address(f"{staging}/{path}")
        if corpus.storage.stat(source):
            corpus.storage.move(source, corpus.address(path))

    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(move, shares[number]))

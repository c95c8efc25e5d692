"""An output folder, and the one way to change it: stage files, write a publish record, roll forward."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import BaseModel

from lpdata.models.support.errors import InputError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.lineage import is_stale
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.ownership import write_card
from lpdata.pipeline.report import render_card, render_report
from lpdata.pipeline.storage import Lock, Storage
from lpdata.stages.removed import read_entries

_PUBLISH_RECORD = f"{layout.STAGING}/publish.json"
THREADS = 16


class _Publication(BaseModel):
    staging: str  # within the output folder, which may have been moved since
    staged: list[str]
    obsolete: list[str]
    manifest: Manifest


@dataclass(frozen=True)
class Corpus:
    root: str
    storage: Storage

    def address(self, path: str) -> str:
        return f"{self.root}/{path}"

    def dump(self, name: str) -> Manifest | None:
        address = self.address(layout.manifest(name))
        try:
            manifest = Manifest.parse(self.storage.read(address), address)
        except FileNotFoundError:
            return None
        if manifest.dump != name:  # or the dump would be deduplicated against its own copy
            raise InputError(f"{address} describes dump {manifest.dump}: move that folder out of {layout.DUMPS}/")
        return manifest

    def dumps(self) -> dict[str, Manifest]:
        """The published dumps, by name."""
        names = sorted(self.storage.children(self.address(layout.DUMPS)).folders)
        with ThreadPoolExecutor(THREADS) as threads:
            return {dump.dump: dump for dump in threads.map(self.dump, names) if dump}

    def require_dumps(self) -> dict[str, Manifest]:
        if dumps := self.dumps():
            return dumps
        raise InputError(f"{self.root} holds no finished dump: name the folder that `lpdata run` got as --output")

    def present_files(self, dump: str) -> set[str]:
        """The Parquet files in the dump's folders, whatever its manifest says."""
        entries = (entry for folder in layout.folders_of(dump) for entry in self.storage.list(self.address(folder)))
        paths = (entry.address.removeprefix(self.address("")) for entry in entries)
        return {path for path in paths if layout.is_part_of(dump, path)}

    def is_whole(self, dump: Manifest) -> bool:
        return self.present_files(dump.dump) == dump.files.keys()

    def insights(self, dump: str) -> Insights:
        try:
            return Insights.model_validate_json(self.storage.read(self.address(layout.insights(dump))))
        except FileNotFoundError:  # a report without examples is no reason to stop another dump's publishing
            return Insights()

    def removed(self) -> list[str]:
        """The addresses and sites that the corpus must not hold."""
        address = self.address(layout.REMOVED)
        try:
            return read_entries(self.storage.read(address), address)
        except FileNotFoundError:
            return []

    def is_publishing(self) -> bool:
        return self.storage.stat(self.address(_PUBLISH_RECORD)) is not None

    @contextmanager
    def writing(self) -> Iterator[Lock]:
        """Hold the lock. What a dead run had begun to publish is finished first, and its other staged files go."""
        with self.storage.lock(self.root) as lock:
            if self.is_publishing():
                self._roll_forward(_Publication.model_validate_json(self.storage.read(self.address(_PUBLISH_RECORD))))
            self.storage.delete_folder(self.address(layout.STAGING))
            yield lock

    def publish(self, manifest: Manifest, insights: Insights, staging: str, staged: Iterable[str], lock: Lock) -> None:
        """Until the record is written the old dump is untouched; from then on, the new one is certain to appear."""
        insights_file = layout.insights(manifest.dump)
        self.storage.write(self.address(f"{staging}/{insights_file}"), insights.model_dump_json().encode())
        obsolete = sorted(self.present_files(manifest.dump) - manifest.files.keys())
        record = _Publication(staging=staging, staged=[*staged, insights_file], obsolete=obsolete, manifest=manifest)
        lock.verify()
        self.storage.write(self.address(_PUBLISH_RECORD), record.model_dump_json().encode())
        self._roll_forward(record)

    def write_report(self, name: str, dumps: Mapping[str, Manifest]) -> str:
        address = self.address(layout.report(name))
        page = render_report(dumps[name], self.insights(name), list(dumps.values()))
        self.storage.write(address, page.encode(errors="replace"))
        return address

    def _roll_forward(self, record: _Publication) -> None:
        """Every step may be repeated."""

        def move(path: str) -> None:
            staged = self.address(f"{record.staging}/{path}")
            if self.storage.stat(staged):
                self.storage.move(staged, self.address(path))

        with ThreadPoolExecutor(THREADS) as threads:
            list(threads.map(move, record.staged))
            list(threads.map(self.storage.delete, map(self.address, record.obsolete)))
        published = record.manifest.dump
        dumps = dict(sorted((self.dumps() | {published: record.manifest}).items()))
        changed = [name for name, dump in dumps.items() if name != published and dump.stale != is_stale(name, dumps)]
        for name in (*changed, published):
            dumps[name].stale = is_stale(name, dumps)
        write_card(self.root, self.storage, render_card(list(dumps.values())))
        for name in (*changed, published):
            self.write_report(name, dumps)
            self.storage.write(self.address(layout.manifest(name)), dumps[name].model_dump_json(indent=1).encode())
        self.storage.delete(self.address(_PUBLISH_RECORD))
        self.storage.delete_folder(self.address(layout.STAGING))

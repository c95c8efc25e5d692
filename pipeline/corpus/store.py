"""An output folder, and the one way to change it: stage files, write a publish record, roll forward."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pydantic import BaseModel

from models.errors import InputError
from pipeline.corpus import layout
from pipeline.corpus.lineage import is_stale
from pipeline.corpus.manifest import Manifest
from pipeline.insights import Insights
from pipeline.report import render_card, render_report
from pipeline.storage import Lock, Storage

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

    def dumps(self) -> dict[str, Manifest]:
        """The published dumps, by name."""

        def read(name: str) -> Manifest | None:
            address = self.address(layout.manifest(name))
            with suppress(FileNotFoundError):
                return Manifest.parse(self.storage.read(address), address)
            return None

        names = sorted(self.storage.children(self.address(layout.DUMPS)).folders)
        with ThreadPoolExecutor(THREADS) as threads:
            return {name: dump for name, dump in zip(names, threads.map(read, names), strict=True) if dump}

    def require_dumps(self) -> dict[str, Manifest]:
        if dumps := self.dumps():
            return dumps
        raise InputError(f"{self.root} holds no finished dump: name the folder that `lpdata run` got as --output")

    def insights(self, dump: str) -> Insights:
        return Insights.model_validate_json(self.storage.read(self.address(layout.insights(dump))))

    def removed(self) -> list[str]:
        """The addresses and sites that the corpus must not hold."""
        try:
            return self.storage.read(self.address(layout.REMOVED)).decode("utf-8-sig").splitlines()
        except FileNotFoundError:
            return []

    def is_publishing(self) -> bool:
        return self.storage.stat(self.address(_PUBLISH_RECORD)) is not None

    @contextmanager
    def writing(self) -> Iterator[Lock]:
        """Hold the lock. What a dead run had begun to publish is finished first, and its other staged files go."""
        with self.storage.lock(self.root) as lock:
            with suppress(FileNotFoundError):
                self._roll_forward(_Publication.model_validate_json(self.storage.read(self.address(_PUBLISH_RECORD))))
            self.storage.delete_folder(self.address(layout.STAGING))
            yield lock

    def publish(self, manifest: Manifest, insights: Insights, staging: str, staged: Iterable[str], lock: Lock) -> None:
        """Until the record is written the old dump is untouched; from then on, the new one is certain to appear."""
        insights_file = layout.insights(manifest.dump)
        self.storage.write(self.address(f"{staging}/{insights_file}"), insights.model_dump_json().encode())
        old = self.dumps().get(manifest.dump)
        obsolete = sorted(set(old.files if old else ()) - set(manifest.files))
        record = _Publication(staging=staging, staged=[*staged, insights_file], obsolete=obsolete, manifest=manifest)
        lock.verify()
        self.storage.write(self.address(_PUBLISH_RECORD), record.model_dump_json().encode())
        self._roll_forward(record)

    def write_report(self, name: str, dumps: dict[str, Manifest]) -> str:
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
        self._write_card(dumps)
        for name in (*changed, published):
            self.write_report(name, dumps)
            self.storage.write(self.address(layout.manifest(name)), dumps[name].model_dump_json(indent=1).encode())
        self.storage.delete(self.address(_PUBLISH_RECORD))
        self.storage.delete_folder(self.address(layout.STAGING))

    def _write_card(self, dumps: dict[str, Manifest]) -> None:
        self.storage.write(self.address(layout.CARD), render_card(list(dumps.values())).encode(errors="replace"))

    def check_own_folder(self) -> None:
        """Refuse a folder where a run would overwrite or delete files that are not lpdata's."""
        if self.storage.stat(self.root):
            raise InputError(f"{self.root} is a file; the output must be a folder")
        folders, _ = self.storage.children(self.root)
        if self.storage.stat(self.address(layout.CARD)) and layout.DUMPS not in folders:
            raise InputError(f"{self.root} has a {layout.CARD} that lpdata would overwrite; choose another folder")

"""An export's folder. Shards are staged, then moved into place, and the manifest is written last."""

import re
import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import ValidationError

from lpdata.models.support.errors import InputError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.ownership import write_signed
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.pipeline.export.manifest import ExportManifest
from lpdata.pipeline.export.splits import TRAIN, VALIDATION
from lpdata.pipeline.storage import Lock, Storage

MANIFEST = "manifest.json"
_STAGING = "_lpdata-export"
_CLAIM = f"{_STAGING}/unfinished"  # While this file is there, the folder is lpdata's even without a manifest.
_SHARD = re.compile(rf"(?:{TRAIN}|{VALIDATION})/part-\d+\.(?:jsonl|parquet)")


@dataclass(frozen=True)
class ExportFolder:
    root: str
    storage: Storage

    def address(self, path: str) -> str:
        return f"{self.root}/{path}"

    def check_outside(self, corpus: Corpus) -> None:
        for name in layout.RESERVED:
            if self.address("").startswith(corpus.address(f"{name}/")):
                raise InputError(f"{self.root} lies among the files of the corpus; choose another folder")

    def stored(self) -> ExportManifest | None:
        """Return the manifest of the export that is here. Refuse a folder in which a user's files could be lost."""
        if self.storage.stat(self.root):
            raise InputError(f"{self.root} is a file; the output must be a folder")
        manifest = self._manifest()
        foreign = self._files_under(self.root)
        if manifest or self.storage.stat(self.address(_CLAIM)):
            foreign = (path for path in self._files_of_splits() if not _SHARD.fullmatch(path))
        if path := next(foreign, None):
            raise InputError(f"{self.root} holds {path}, which no export wrote; choose a new or empty folder")
        return manifest

    def is_whole(self, manifest: ExportManifest) -> bool:
        return set(self._files_of_splits()) == manifest.files.keys()

    @contextmanager
    def staging(self) -> Iterator[str]:
        """Give a folder for shards. It is new each time, since a dead run's task may still write to its own."""
        self.storage.write(self.address(_CLAIM), b"")
        for name in self.storage.children(self.address(_STAGING)).folders:
            self.storage.delete_folder(self.address(f"{_STAGING}/{name}"))
        staging = self.address(f"{_STAGING}/{secrets.token_hex(8)}")
        try:
            yield staging
        finally:
            self.storage.delete_folder(staging)
        self.storage.delete_folder(self.address(_STAGING))

    def publish(self, staging: str, manifest: ExportManifest, card: str, lock: Lock) -> None:
        """An earlier export stands until now. Its shards all go first, so that two exports are never mixed."""

        def move(path: str) -> None:
            self.storage.move(f"{staging}/{path}", self.address(path))

        lock.verify()
        self.storage.delete(self.address(MANIFEST))
        earlier = [self.address(path) for path in self._files_of_splits() if _SHARD.fullmatch(path)]
        with ThreadPoolExecutor(THREADS) as threads:
            list(threads.map(self.storage.delete, earlier))
            list(threads.map(move, manifest.files))
        write_signed(self.address(layout.CARD), self.storage, card)
        self.storage.write(self.address(MANIFEST), manifest.model_dump_json(indent=1).encode())

    def _manifest(self) -> ExportManifest | None:
        try:
            return ExportManifest.model_validate_json(self.storage.read(self.address(MANIFEST)))
        except FileNotFoundError:
            return None
        except ValidationError:
            raise InputError(
                f"{self.address(MANIFEST)} is not that of an export; choose a new or empty folder"
            ) from None

    def _files_of_splits(self) -> Iterator[str]:
        for split in (TRAIN, VALIDATION):
            yield from self._files_under(self.address(split))

    def _files_under(self, folder: str) -> Iterator[str]:
        return (entry.address.removeprefix(self.address("")) for entry in self.storage.list(folder))

"""An output folder, as its readers see it. `lpdata.pipeline.publishing` changes it."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from pydantic import ValidationError

from lpdata.models.support.errors import InputError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.manifest import FORMAT_VERSION, Contents, Manifest, StoredFile, Summary, read_head
from lpdata.pipeline.corpus.sorted_files import Lookup
from lpdata.pipeline.corpus.takedowns import RemovalRecord, without_secrets
from lpdata.pipeline.storage import Storage
from lpdata.stages.support.removals import read_entries

THREADS = 16
_MANIFESTS_AT_ONCE = 4  # one of format 1 is read whole, and a crawl's has over 20 MB

Kind = TypeVar("Kind", bound=Summary)
Dump = TypeVar("Dump", bound=Contents)


@dataclass(frozen=True)
class Corpus:
    root: str
    storage: Storage

    def address(self, path: str) -> str:
        return f"{self.root}/{path}"

    def dump(self, name: str) -> Manifest | None:
        return self._read_manifest(Manifest, name, self.storage.read)

    def summary(self, name: str) -> Summary | None:
        """The whole manifest is read only if it was rearranged, or is of format 1, which had no `shards_read`."""
        with suppress(InputError):
            summary = self._read_manifest(Summary, name, self._read_head)
            if summary is None or summary.format_version == FORMAT_VERSION:
                return summary
        return self.dump(name)

    def with_shards(self, summary: Summary) -> Manifest:
        """Only a run changes a dump's shards, so any other change keeps the stored ones."""
        if isinstance(summary, Manifest):
            return summary
        return Manifest(**dict(summary), shards=self.require_dump(summary.dump).shards)

    def require_dump(self, name: str) -> Manifest:
        if dump := self.dump(name):
            return dump
        raise InputError(f"{self.root} has no dump {name}, only {', '.join(self.contents())}")

    def dumps(self) -> dict[str, Summary]:
        """Read the summaries of the published dumps, by name."""
        with ThreadPoolExecutor(_MANIFESTS_AT_ONCE) as threads:
            return {dump.dump: dump for dump in threads.map(self.summary, self._dump_folders()) if dump}

    def require_dumps(self) -> dict[str, Summary]:
        return self._refuse_empty(self.dumps())

    def require_contents(self) -> dict[str, Contents]:
        return self._refuse_empty(self.contents())

    def present_files(self, dumps: Collection[str]) -> set[str]:
        """List the Parquet files in these dumps' folders, whatever their manifests say."""
        cells = [cell for language in self._subfolders(layout.CORPUS) for cell in self._subfolders(language)]
        present: set[str] = set()
        for dump in dumps:
            for folder in layout.folders_of(dump, cells):
                paths = (
                    entry.address.removeprefix(self.address("")) for entry in self.storage.list(self.address(folder))
                )
                present.update(path for path in paths if layout.is_part_of(dump, path))
        return present

    def is_whole(self, dump: Summary) -> bool:
        return self.present_files([dump.dump]) == dump.files.keys()

    def insights(self, dump: str) -> Insights:
        try:
            return Insights.model_validate_json(self.storage.read(self.address(layout.insights(dump))))
        except FileNotFoundError:  # a report without examples is no reason to stop another dump's publishing
            return Insights()

    def contents(self) -> dict[str, Contents]:
        """List the files of each published dump, without reading the manifests where that can be spared."""

        def read(name: str) -> Contents | None:
            try:
                contents = Contents.model_validate_json(self.storage.read(self.address(layout.contents(name))))
            except (FileNotFoundError, ValidationError):
                return self.summary(name)
            is_current = (contents.dump, contents.format_version) == (name, FORMAT_VERSION)
            return contents if is_current else self.summary(name)

        with ThreadPoolExecutor(THREADS) as threads:
            return {dump.dump: dump for dump in threads.map(read, self._dump_folders()) if dump}

    def lookup(self, files: Mapping[str, StoredFile], without: Collection[str] = ()) -> Lookup:
        return Lookup(self.storage, self.root, files, without)

    def removed(self) -> list[str]:
        """These entries name what the corpus must not hold."""
        address = self.address(layout.REMOVED)
        try:
            return list(_entries_in(self.storage.read(address), address))
        except FileNotFoundError:
            return []

    def removal_record(self) -> RemovalRecord:
        try:
            return RemovalRecord.model_validate_json(self.storage.read(self.address(layout.REMOVAL_RECORD)))
        except FileNotFoundError:
            return RemovalRecord()

    def _read_manifest(self, kind: type[Kind], name: str, read: Callable[[str], bytes]) -> Kind | None:
        address = self.address(layout.manifest(name))
        try:
            manifest = kind.parse(read(address), address)
        except FileNotFoundError:
            return None
        if manifest.dump != name:  # or the dump would be deduplicated against its own copy
            raise InputError(f"{address} describes dump {manifest.dump}: move that folder out of {layout.DUMPS}/")
        return manifest

    def _read_head(self, address: str) -> bytes:
        with self.storage.open(address) as stream:
            return read_head(stream)

    def _subfolders(self, path: str) -> list[str]:
        return [f"{path}/{name}" for name in self.storage.children(self.address(path)).folders]

    def _refuse_empty(self, dumps: dict[str, Dump]) -> dict[str, Dump]:
        if dumps:
            return dumps
        raise InputError(f"{self.root} holds no finished dump: name the folder that `lpdata run` got as --output")

    def _dump_folders(self) -> list[str]:
        return sorted(self.storage.children(self.address(layout.DUMPS)).folders)

    def is_publishing(self) -> bool:
        return self.storage.stat(self.address(layout.PUBLISH_RECORD)) is not None


@lru_cache(maxsize=1)
def _entries_in(content: bytes, address: str) -> tuple[str, ...]:
    """The user may edit the list during a long run, so it is read each time, but parsed only when it has changed."""
    return tuple(without_secrets(read_entries(content, address)))

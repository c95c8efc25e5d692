"""An output folder, as its readers see it. `lpdata.pipeline.publishing` changes it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from lpdata.models.support.errors import InputError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.storage import Storage
from lpdata.stages.removed import read_entries

THREADS = 16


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
        return self.storage.stat(self.address(layout.PUBLISH_RECORD)) is not None

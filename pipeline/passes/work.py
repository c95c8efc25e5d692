"""A pass's working files. Each is committed alone, with its tally, so that a rerun redoes only what is missing."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipeline.batches import rebatch
from pipeline.storage import Storage
from pipeline.tally import Tally, WorkFile

ROW_BYTES = 200  # of a record beside its text, roughly
_LEAST_TASK_BYTES = 2 << 20
_TALLY = b"lpdata.tally"


class Piece(NamedTuple):
    file: str
    row_group: int


@dataclass(frozen=True)
class Workspace:
    """A folder whose name is the fingerprint of everything that decides its content."""

    storage: Storage
    folder: str

    def once(self, key: str, run: Callable[[], Tally]) -> tuple["Finished", bool]:
        """The pass's result, and whether an earlier run had left it."""
        record = f"{self.folder}/done-{key}.json"
        present = {entry.address for entry in self.storage.list(self.folder)}
        if record in present:
            tally = Tally.model_validate_json(self.storage.read(record))
            if all(f"{self.folder}/{name}" in present for name in tally.work_files):
                return Finished(self, tally), True
        tally = run()
        if not tally.unreachable and not tally.refused:
            self.storage.write(record, tally.model_dump_json().encode())
        return Finished(self, tally), False

    def commit(self, name: str, schema: pa.Schema, produce: Callable[[Tally], Iterable[pa.RecordBatch]]) -> Tally:
        """Of several attempts at a file, the first to finish stands, and all return its tally."""
        address = f"{self.folder}/{name}"
        if not self.storage.stat(address):
            with suppress(FileExistsError), self.storage.create(address, overwrite=False) as stream:
                _write(stream, name, schema, produce)
        with self.storage.open(address) as stream:
            return Tally.model_validate_json(pq.read_metadata(stream).metadata[_TALLY])

    def read(self, pieces: Iterable[Piece], columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
        groups: dict[str, list[int]] = {}
        for piece in pieces:
            groups.setdefault(piece.file, []).append(piece.row_group)
        for name, row_groups in groups.items():
            with self.storage.open(f"{self.folder}/{name}") as stream:
                file = pq.ParquetFile(stream)
                for row_group in row_groups:
                    yield from file.read_row_group(row_group, columns, use_threads=False).to_batches()


@dataclass(frozen=True)
class Finished:
    workspace: Workspace
    tally: Tally

    @property
    def size(self) -> int:
        return sum(file.text_bytes for file in self.tally.work_files.values()) + ROW_BYTES * self.tally.records

    def files(self) -> list[list[Piece]]:
        work_files = sorted(self.tally.work_files.items())
        return [[Piece(name, group) for group in range(file.row_groups)] for name, file in work_files]

    def split(self, tasks: int) -> list[list[Piece]]:
        """Its row groups, shared among at most so many tasks, and at least one."""
        pieces = [piece for file in self.files() for piece in file]
        tasks = max(1, min(tasks, len(pieces)))
        return [pieces[len(pieces) * task // tasks : len(pieces) * (task + 1) // tasks] for task in range(tasks)]


def plan_tasks(size: int, task_megabytes: float, cores: int) -> int:
    """Enough tasks that none is too large, in full rounds of the cores unless the data is tiny."""
    rounds = math.ceil(size / (task_megabytes * 2**20) / cores)
    return max(1, min(rounds * cores, math.ceil(size / min(_LEAST_TASK_BYTES, task_megabytes * 2**20))))


def _write(stream: object, name: str, schema: pa.Schema, produce: Callable[[Tally], Iterable[pa.RecordBatch]]) -> None:
    tally, file = Tally(), WorkFile(row_groups=0, text_bytes=0)
    with pq.ParquetWriter(stream, schema, compression="lz4", use_dictionary=False, write_statistics=False) as writer:
        for batch in rebatch(produce(tally)):
            with tally.timing("working files"):
                writer.write_batch(batch, row_group_size=len(batch))
            tally.records += len(batch)
            tally.alive += batch["stage"].null_count
            file.row_groups += 1
            file.text_bytes += pc.sum(pc.binary_length(batch["text"]), min_count=0).as_py()
        tally.work_files[name] = file
        writer.add_key_value_metadata({_TALLY: tally.model_dump_json()})

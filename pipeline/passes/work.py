"""A pass's working files. Each is committed alone, with its tally, so that a rerun redoes only what is missing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpdata.pipeline.records.batches import gather
from lpdata.pipeline.spark.tally import Tally, WorkFile
from lpdata.pipeline.storage import Storage

ROW_BYTES = 200  # of a record beside its text, roughly
_TALLY = b"lpdata.tally"


class Piece(NamedTuple):
    file: str
    row_groups: range


@dataclass(frozen=True)
class Workspace:
    """The folder's name is the fingerprint of everything that decides its content."""

    storage: Storage
    folder: str

    def result(self, key: str) -> Tally | None:
        """Return the tally of the whole pass, if it was finished and none of its files has been deleted since."""
        present = {entry.address.rpartition("/")[2] for entry in self.storage.list(self.folder)}
        if _result_name(key) not in present:
            return None
        tally = Tally.model_validate_json(self.storage.read(f"{self.folder}/{_result_name(key)}"))
        return tally if present.issuperset(tally.work_files) else None

    def keep_result(self, key: str, tally: Tally) -> None:
        self.storage.write(f"{self.folder}/{_result_name(key)}", tally.model_dump_json().encode())

    def commit(self, name: str, schema: pa.Schema, produce: Callable[[Tally], Iterable[pa.RecordBatch]]) -> Tally:
        """Of several attempts at a file, the first to finish stands, and all return its tally."""
        address = f"{self.folder}/{name}"
        if not self.storage.stat(address):
            with suppress(FileExistsError), self.storage.create(address, overwrite=False) as stream:
                _write(stream, name, schema, produce)
        with self.storage.open(address) as stream:
            return Tally.model_validate_json(pq.read_metadata(stream).metadata[_TALLY])

    def read(self, pieces: Iterable[Piece], columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
        for name, row_groups in pieces:
            yield from self.read_file(name, columns, row_groups)

    def read_file(
        self, name: str, columns: Sequence[str] | None = None, row_groups: range | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Each row group comes as one batch."""
        with self.storage.open(f"{self.folder}/{name}") as stream:
            file = pq.ParquetFile(stream)
            for row_group in range(file.num_row_groups) if row_groups is None else row_groups:
                yield from file.read_row_group(row_group, columns, use_threads=False).combine_chunks().to_batches()

    def delete_all_but(self, key: str, tally: Tally) -> None:
        """Delete what earlier runs left here, which may be the text of input that has been withdrawn since."""
        current = {_result_name(key), *tally.work_files}
        for entry in list(self.storage.list(self.folder)):
            if entry.address.rpartition("/")[2] not in current:
                self.storage.delete(entry.address)


@dataclass(frozen=True)
class Finished:
    workspace: Workspace
    fingerprint: str
    key: str
    tally: Tally

    @property
    def size(self) -> int:
        return sum(file.text_bytes for file in self.tally.work_files.values()) + ROW_BYTES * self.tally.records

    def files(self) -> list[Piece]:
        return [Piece(name, range(file.row_groups)) for name, file in sorted(self.tally.work_files.items())]

    def split(self, tasks: int) -> list[list[Piece]]:
        """Share the row groups evenly among at most so many tasks, and at least one."""
        total = sum(file.row_groups for file in self.tally.work_files.values())
        shares: list[list[Piece]] = [[] for _ in range(max(1, min(tasks, total)))]
        position = count()
        for name, row_groups in self.files():
            for task, run in groupby(row_groups, lambda _: next(position) * len(shares) // total):
                taken = list(run)
                shares[task].append(Piece(name, range(taken[0], taken[-1] + 1)))
        return shares


def _result_name(key: str) -> str:
    return f"done-{key}.json"


def _write(stream: object, name: str, schema: pa.Schema, produce: Callable[[Tally], Iterable[pa.RecordBatch]]) -> None:
    tally = Tally()
    file = WorkFile(row_groups=0, text_bytes=0)
    with pq.ParquetWriter(stream, schema, compression="lz4", use_dictionary=False, write_statistics=False) as writer:
        for batch in gather(produce(tally)):  # a row group is never cut, so whole sites stay together
            with tally.timing("working files"):
                writer.write_batch(batch, row_group_size=len(batch))
            file.row_groups += 1
            if "text" in schema.names:
                tally.records += len(batch)
                tally.alive += batch["stage"].null_count
                file.text_bytes += pc.sum(pc.binary_length(batch["text"]), min_count=0).as_py()
        tally.work_files[name] = file
        writer.add_key_value_metadata({_TALLY: tally.model_dump_json()})

"""Write and read published Parquet files. Each is sorted, so a range of it is read without the rest."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpdata.models.support.errors import LpdataError
from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus.manifest import FileKind, StoredFile
from lpdata.pipeline.records.batches import conform, rebatch
from lpdata.pipeline.records.ids import ADDRESS_DIGITS, address_numbers
from lpdata.pipeline.storage import Storage

_ROW_GROUP_BYTES = 16 << 20
_HASH_GROUP_BYTES = 1 << 20  # small, because many tasks each read a narrow range of these files
_REPETITIVE = ["media_type", "state", "site", "source_file", "language", "stage", "rule", "duplicate_dump"]
_UNCOMPRESSIBLE = ("key", "signature", "bands")


def write_sorted(
    storage: Storage, address: str, kind: FileKind, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> StoredFile:
    """The batches must come sorted by the schema's first column."""
    file = StoredFile(kind=kind, rows=0, bytes=0, first=None, last=None)
    options = {
        "compression": {name: "none" if name in _UNCOMPRESSIBLE else "zstd" for name in schema.names},
        "use_dictionary": _REPETITIVE,
        "write_statistics": [name for name in schema.names if name not in ("text", "signature", "bands")],
    }
    group_bytes = _HASH_GROUP_BYTES if kind in ("index", "captures") else _ROW_GROUP_BYTES
    with storage.create(address) as stream:
        counted = pa.PythonFile(stream, "w")
        with pq.ParquetWriter(counted, schema, **options) as writer:
            for batch in rebatch((conform(batch, schema) for batch in batches), group_bytes):
                writer.write_batch(batch)
                _count(batch, file)
        file.bytes = counted.tell()
    return file


def _count(batch: pa.RecordBatch, file: StoredFile) -> None:
    if not file.rows:
        file.first = batch[0][0].as_py()
    file.last = batch[0][-1].as_py()
    file.rows += len(batch)
    if file.kind == "corpus":
        file.words += pc.sum(batch["words"], min_count=0).as_py()
        file.tokens += pc.sum(batch["tokens"], min_count=0).as_py()
    if "source_id" in batch.schema.names:
        file.source_ids += len(batch) - batch["source_id"].null_count


@contextmanager
def open_stored(storage: Storage, address: str) -> Iterator[pq.ParquetFile]:
    """Open a file that a manifest lists."""
    with ExitStack() as stack:
        try:
            file = pq.ParquetFile(stack.enter_context(storage.open(address)))
        except (FileNotFoundError, pa.ArrowInvalid):
            raise LpdataError(f"{address} is missing or damaged: delete it, and run its dump again") from None
        yield file


def read_whole(storage: Storage, address: str, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    with open_stored(storage, address) as file:
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group, columns, use_threads=False).to_batches()


class Lookup(ExitStack):
    """Find the rows of sorted files by number: an index key, or the first half of an id.

    Only row groups that may hold a wanted number are read. If the numbers rise from call to call, none is read twice.
    """

    def __init__(
        self, storage: Storage, root: str, files: Mapping[str, StoredFile], without: Collection[str] = ()
    ) -> None:
        super().__init__()
        self._storage = storage
        self._root = root
        self._without = without
        self._paths = [path for path, file in files.items() if file.rows]
        self._file_bounds = _bounds((files[path].first, files[path].last) for path in self._paths)
        self._path: str | None = None

    def __enter__(self) -> Self:
        return self

    def rows(self, wanted: Hashes) -> Iterator[tuple[str, pa.RecordBatch]]:
        """The numbers must be sorted. Each batch comes with the path of its file."""
        for position in _ranges_holding(self._file_bounds, wanted):
            path = self._paths[position]
            self._open(path)
            for group in _ranges_holding(self._group_bounds, wanted):
                self._load(group)
                is_wanted = wanted[np.searchsorted(wanted[:-1], self._numbers)] == self._numbers
                if is_wanted.any():
                    yield path, self._rows.filter(is_wanted)

    def _open(self, path: str) -> None:
        if path == self._path:
            return
        self.close()
        self._file = self.enter_context(open_stored(self._storage, f"{self._root}/{path}"))
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        statistics = (group.column(0).statistics for group in groups)
        self._group_bounds = _bounds((column.min, column.max) for column in statistics)
        self._path = path
        self._group: int | None = None

    def _load(self, group: int) -> None:
        if group == self._group:
            return
        columns = [name for name in self._file.schema_arrow.names if name not in self._without]
        (self._rows,) = self._file.read_row_group(group, columns, use_threads=False).combine_chunks().to_batches()
        order = self._rows[0]
        self._numbers = address_numbers(order) if order.type == pa.string() else order.to_numpy().view(np.uint64)
        self._group = group


def number_of(value: str | int | None) -> int:
    """Read an index key, an id or an id's first half as the number by which `Lookup` finds it."""
    return int(value[:ADDRESS_DIGITS], 16) if isinstance(value, str) else value or 0


def numbers_of(ids: Iterable[str]) -> Hashes:
    """Turn ids into the sorted numbers that `Lookup` takes."""
    return np.unique(np.array([number_of(one) for one in ids], np.uint64))


def _bounds(pairs: Iterable[tuple[Any, Any]]) -> Hashes:
    return np.array([(number_of(first), number_of(last)) for first, last in pairs], np.uint64).reshape(-1, 2)


def _ranges_holding(bounds: Hashes, wanted: Hashes) -> list[int]:
    is_held = np.searchsorted(wanted, bounds[:, 0]) < np.searchsorted(wanted, bounds[:, 1], "right")
    return np.flatnonzero(is_held).tolist()

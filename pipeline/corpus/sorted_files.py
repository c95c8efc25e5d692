"""Published Parquet files. Each is sorted, so a range of it is read without the rest."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.corpus.manifest import FileKind, StoredFile
from lpdata.pipeline.records.batches import conform, rebatch
from lpdata.pipeline.storage import Storage

_ROW_GROUP_BYTES = 16 << 20
_REPETITIVE = ["site", "source_file", "language", "stage", "rule", "duplicate_dump"]
_UNCOMPRESSIBLE = ("key", "signature")


def write_sorted(
    storage: Storage, address: str, kind: FileKind, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> StoredFile:
    """The batches come sorted by the schema's first column."""
    file = StoredFile(kind=kind, rows=0, bytes=0, first=None, last=None)
    options = {
        "compression": {name: "none" if name in _UNCOMPRESSIBLE else "zstd" for name in schema.names},
        "use_dictionary": _REPETITIVE,
        "write_statistics": [name for name in schema.names if name not in ("text", "signature")],
    }
    with storage.create(address) as stream:
        counted = pa.PythonFile(stream, "w")
        with pq.ParquetWriter(counted, schema, **options) as writer:
            for batch in rebatch((conform(batch, schema) for batch in batches), _ROW_GROUP_BYTES):
                writer.write_batch(batch)
                file.first, file.last = file.first if file.rows else batch[0][0].as_py(), batch[0][-1].as_py()
                file.rows += len(batch)
                file.words += _total(batch, "words")
                file.tokens += _total(batch, "tokens")
        file.bytes = counted.tell()
    return file


@contextmanager
def open_stored(storage: Storage, address: str) -> Iterator[pq.ParquetFile]:
    """A file that a manifest lists."""
    with ExitStack() as stack:
        try:
            file = pq.ParquetFile(stack.enter_context(storage.open(address)))
        except (FileNotFoundError, pa.ArrowInvalid):
            raise LpdataError(f"{address} is missing or damaged: delete it, and run its dump again") from None
        yield file


def read_between(
    storage: Storage, root: str, files: Mapping[str, StoredFile], low: Any, high: Any, without: Collection[str] = ()
) -> Iterator[pa.RecordBatch]:
    """The rows whose sort column lies from `low` to `high`."""
    for path, stored in files.items():
        if not stored.rows or high < stored.first or low > stored.last:
            continue
        with open_stored(storage, f"{root}/{path}") as file:
            columns = [name for name in file.schema_arrow.names if name not in without]
            for group in range(file.num_row_groups):
                bounds = file.metadata.row_group(group).column(0).statistics
                if low <= bounds.max and bounds.min <= high:
                    table = file.read_row_group(group, columns, use_threads=False)
                    wanted = pc.and_(pc.greater_equal(table[0], low), pc.less_equal(table[0], high))
                    yield from filter(len, table.filter(wanted).to_batches())


def _total(batch: pa.RecordBatch, column: str) -> int:
    return pc.sum(batch[column], min_count=0).as_py() if column in batch.schema.names else 0

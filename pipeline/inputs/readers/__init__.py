"""Read WARC, WET, JSON Lines and Parquet files as batches of records, streaming and past damage."""

import logging
from collections.abc import Callable, Iterator
from itertools import count
from typing import BinaryIO

import pyarrow as pa

from lpdata.pipeline.inputs.readers.formats import open_rows
from lpdata.pipeline.inputs.readers.rows import batches

__all__ = ["check_format", "read_records"]

MAX_DAMAGE_REPORTS = 10


def read_records(
    stream: BinaryIO, name: str, on_damage: Callable[[str], None] | None = None
) -> Iterator[pa.RecordBatch]:
    """Batches of `RECORD`, in file order. `stream` stands at its start, and is left open.

    `on_damage` is told of the first few places where the file is cut or corrupt; by default they are logged.
    A file of no known format raises `InputError`. Whatever the stream itself raises passes through.
    """
    tell = on_damage or (lambda description: logging.getLogger(__name__).warning("%s: %s", name, description))
    reports = count()

    def report(description: str) -> None:
        if next(reports) < MAX_DAMAGE_REPORTS:
            tell(description)

    return batches(open_rows(stream, name, report))


def check_format(stream: BinaryIO, name: str) -> None:
    """Raise what `read_records` would, from the head of the file (or Parquet's footer) alone, and rewind."""
    open_rows(stream, name, lambda _: None)
    stream.seek(0)

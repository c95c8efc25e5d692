"""Read archives, tables and loose documents as batches of records, streaming and past damage."""

import logging
from collections.abc import Callable, Iterator
from typing import BinaryIO

import pyarrow as pa

from lpdata.pipeline.inputs.readers.formats import open_rows
from lpdata.pipeline.inputs.readers.rows import RECORD, batches
from lpdata.pipeline.inputs.settings import InputSettings

__all__ = ["RECORD", "read_records"]


def read_records(
    stream: BinaryIO, name: str, on_damage: Callable[[str], None] | None = None, settings: InputSettings | None = None
) -> Iterator[pa.RecordBatch]:
    """Yield batches of `RECORD`, in file order. `stream` stands at its start, and is left open.

    `on_damage` is told of the first few places where the file is cut or corrupt; by default they are logged.
    A file of no known format raises `InputError`. Whatever the stream itself raises passes through.
    """

    def log(description: str) -> None:
        logging.getLogger(__name__).warning("%s: %s", name, description)

    settings = settings or InputSettings()
    rows = open_rows(stream, name, name.rpartition("/")[2], settings, on_damage or log)
    return batches(rows, list(settings.carried))

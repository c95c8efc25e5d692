"""Rows from Parquet."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers.guard import GuardedStream
from lpdata.pipeline.inputs.readers.rows import BATCH_BYTES, Row
from lpdata.pipeline.inputs.readers.tables import COLUMNS, NESTED, no_text_column, table_row

_BUFFER_BYTES = 8 << 20  # for each column; without one, Arrow reads a whole row group at once
_MOST_ROWS = 128  # at a time, because the footer's sizes understate a text that is repeated
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())


def open_parquet(stream: BinaryIO, name: str, on_damage: Callable[[str], None]) -> Iterator[Row]:
    guard = GuardedStream(stream)
    with guard.catching_damage():
        file = pq.ParquetFile(guard, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True)
        types = {field.name: _value_type(field.type) for field in file.schema_arrow}
    if guard.damage:
        raise InputError(f"{name} is Parquet with a cut or corrupt footer, without which no row can be read")
    if "text" not in types:
        raise no_text_column(name, types)
    if types["text"] not in (*_TEXT_TYPES, pa.null()):
        raise InputError(f"{name}: the column 'text' holds {types['text']}, not text")
    return _rows(file, guard, on_damage)


def _rows(file: pq.ParquetFile, guard: GuardedStream, on_damage: Callable[[str], None]) -> Iterator[Row]:
    columns = [*COLUMNS, *(f"{NESTED}.{column}" for column in COLUMNS if column != "text")]
    first = 1
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        size = min(max(group.num_rows * BATCH_BYTES // max(group.total_byte_size, 1), 1), _MOST_ROWS)
        number = first
        with guard.catching_damage():
            for batch in file.iter_batches(size, [index], columns, use_threads=False):
                for values in _values(batch.to_struct_array()):
                    yield table_row(number, values)
                    number += 1
        first += group.num_rows
        if guard.damage or number < first:
            on_damage(f"rows {number} to {first - 1} are corrupt")


def _values(column: pa.Array) -> list[Any]:
    """Python values as JSON would have them. Text is read as bytes, since no writer is bound to check it."""
    kind = _value_type(column.type)
    if pa.types.is_struct(kind):
        names, fields = [field.name for field in kind], map(_values, column.flatten())
        return [dict(zip(names, values, strict=True)) for values in zip(*fields, strict=True)]
    if kind in _TEXT_TYPES:
        texts = column.cast(kind).cast(pa.large_binary()).to_pylist()
        return [text and text.decode(errors="replace") for text in texts]
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False).cast(pa.string()).to_pylist()
    return column.to_pylist() if pa.types.is_boolean(kind) else [None] * len(column)


def _value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind

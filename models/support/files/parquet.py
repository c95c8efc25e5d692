"""Read Parquet one row group at a time, so that a corrupt group costs only itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.files.guard import GuardedStream

_BUFFER_BYTES = 8 << 20  # for each column; without one, Arrow reads a whole row group at once
_BATCH_BYTES = 16 << 20
_MOST_ROWS = 128  # at a time, because the footer's sizes understate a text that is repeated
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())


class ParquetRows:
    """The footer is read at once, and the rows when they are asked for. The stream stays the caller's."""

    def __init__(self, stream: Any, name: str) -> None:
        import pyarrow.parquet as pq  # slow to import

        self._guard = GuardedStream(stream)
        with self._guard.catching_damage():
            self._file = pq.ParquetFile(
                self._guard, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
            )
            self.schema: pa.Schema = self._file.schema_arrow
        if self._guard.damage:
            raise InputError(f"{name} cannot be read: it is not Parquet, or has a cut or corrupt footer")

    def __len__(self) -> int:
        return int(self._file.metadata.num_rows)

    def read(self, columns: Sequence[str], on_damage: Callable[[str], None]) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield each row with its number, from 1. A dot in a column's name reaches into a struct."""
        first = 1
        for index in range(self._file.num_row_groups):
            group = self._file.metadata.row_group(index)
            rows_that_fit = group.num_rows * _BATCH_BYTES // max(group.total_byte_size, 1)
            batch_rows = min(max(rows_that_fit, 1), _MOST_ROWS)
            number = first
            with self._guard.catching_damage():
                for batch in self._file.iter_batches(batch_rows, [index], columns, use_threads=False):
                    for values in python_rows(batch):
                        yield number, values
                        number += 1
            first += group.num_rows
            if self._guard.damage or number < first:
                on_damage(f"rows {number} to {first - 1} are corrupt")


def python_rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    return _python_values(batch.to_struct_array())


def is_text(kind: pa.DataType) -> bool:
    return _value_type(kind) in _TEXT_TYPES


def _python_values(column: pa.Array) -> list[Any]:
    """No writer is bound to check that its text is UTF-8, or that its dates are ones that Python can hold."""
    kind = _value_type(column.type)
    if pa.types.is_struct(kind):
        fields = {field.name: _python_values(values) for field, values in zip(kind, column.flatten(), strict=True)}
        return [{name: values[row] for name, values in fields.items()} for row in range(len(column))]
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us", kind.tz and "UTC"), safe=False)
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError):
        return [_repaired(value) for value in column.cast(kind)]


def _repaired(value: pa.Scalar) -> Any:
    try:
        return value.as_py()
    except (ValueError, OverflowError):
        return value.as_buffer().to_pybytes().decode(errors="replace") if is_text(value.type) else None


def _value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind

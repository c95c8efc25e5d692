"""Small operations on Arrow record batches."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.stages.base import Mask

BATCH_BYTES = 4 << 20  # larger batches are no faster, and their arrays outgrow the caches


def with_columns(batch: pa.RecordBatch, columns: Mapping[str, Any]) -> pa.RecordBatch:
    """Add or replace columns."""
    for name, values in columns.items():
        position = batch.schema.get_field_index(name)
        batch = batch.append_column(name, values) if position < 0 else batch.set_column(position, name, values)
    return batch


def conform(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """Give the batch exactly the schema's columns. Those that it lacks are null."""
    if batch.schema.equals(schema, check_metadata=True):
        return batch
    present = dict(zip(batch.schema.names, batch.columns, strict=True))
    columns = [present[field.name] if field.name in present else pa.nulls(len(batch), field.type) for field in schema]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def where(batch: pa.RecordBatch, mask: Mask) -> pa.RecordBatch:
    """Filter the batch, without a copy when every row stays."""
    return batch if mask.all() else batch.filter(mask)


def no_rows(schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist([], schema)


def starts_run(values: NDArray[Any]) -> Mask:
    """Say whether each value differs from the one before it."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def equals(column: pa.Array, value: object) -> Mask:
    """A null equals nothing."""
    return pc.equal(column, value).fill_null(False).to_numpy(zero_copy_only=False)


def is_null(column: pa.Array) -> Mask:
    return column.is_null().to_numpy(zero_copy_only=False)


def rebatch(batches: Iterable[pa.RecordBatch], size: int = BATCH_BYTES) -> Iterator[pa.RecordBatch]:
    """Join small batches and cut large ones, so that each has about `size` bytes. None is empty."""
    return gather((part for whole in batches for part in cut(whole, size)), size)


def gather(batches: Iterable[pa.RecordBatch], size: int = BATCH_BYTES) -> Iterator[pa.RecordBatch]:
    """Join small batches until they have `size` bytes, and cut none. None is empty."""
    held: list[pa.RecordBatch] = []
    held_bytes = 0
    for batch in filter(len, batches):
        held.append(batch)
        held_bytes += batch.nbytes
        if held_bytes >= size:
            joined = join(held)
            held = []
            held_bytes = 0
            yield joined
    if held:
        yield join(held)


def cut(batch: pa.RecordBatch, size: int = BATCH_BYTES) -> Iterator[pa.RecordBatch]:
    """Cut slices of `size` bytes or a little more, taking the rows to be of equal size."""
    rows = max(1, math.ceil(len(batch) / max(1, batch.nbytes // size)))
    return (batch.slice(start, rows) for start in range(0, len(batch), rows))


def join(batches: list[pa.RecordBatch]) -> pa.RecordBatch:
    filled = [batch for batch in batches if len(batch)] or batches[:1]
    return filled[0] if len(filled) == 1 else pa.concat_batches(filled)


def count_values(column: pa.Array) -> dict[str, int]:
    """Nulls are not counted."""
    values, counts = column.drop_null().value_counts().flatten()
    return dict(zip(values.to_pylist(), counts.to_pylist(), strict=True))

"""Read the rows of a Parquet file, or of Arrow data that is already in memory."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.files.parquet import ParquetRows, is_text, python_rows
from lpdata.pipeline.inputs.readers.columns import ColumnPath, find_columns, key_of, nests_of
from lpdata.pipeline.inputs.readers.file import File
from lpdata.pipeline.inputs.readers.rows import Row
from lpdata.pipeline.inputs.readers.tables import Table, no_text_column
from lpdata.pipeline.inputs.settings import InputSettings


def open_parquet(file: File) -> Iterator[Row] | None:
    if not file.head.startswith(b"PAR1") or file.document_type:
        return None
    if file.is_compressed:
        raise InputError(f"{file.name} is Parquet inside a compressed file; unpack it")
    rows = ParquetRows(file.stream, file.name)
    if not len(rows):
        return iter(())
    columns = [".".join(path) for path in wanted_columns(rows.schema, file.name, file.settings)]
    table = Table(file.name, file.settings)
    return (table.row(number, values) for number, values in rows.read(columns, file.on_damage))


def arrow_rows(batch: pa.RecordBatch, name: str, settings: InputSettings, first: int = 1) -> Iterator[Row]:
    """The rows are numbered from `first`."""
    columns = dict.fromkeys(path[0] for path in wanted_columns(batch.schema, name, settings))
    table = Table(name, settings)
    return (table.row(number, values) for number, values in enumerate(python_rows(batch.select(columns)), first))


def wanted_columns(schema: pa.Schema, name: str, settings: InputSettings) -> list[ColumnPath]:
    """Return the columns that a record is made from, or refuse a table that has no text."""
    types = dict(_types(schema))
    columns = find_columns(list(types), settings)
    if not columns.text:
        raise no_text_column(name, schema.names, settings)
    text_type = types[columns.text[0]]
    if not (is_text(text_type) or pa.types.is_null(text_type)):
        raise InputError(
            f"{name}: the column {settings.text!r} holds {text_type}, not text. Name the text's column with input.text."
        )
    nests = nests_of(settings)
    packed = [path for path, kind in types.items() if key_of(path[-1]) in nests and not pa.types.is_struct(kind)]
    return list(dict.fromkeys([*columns.paths, *packed]))


def _types(fields: Iterable[pa.Field], above: ColumnPath = ()) -> Iterator[tuple[ColumnPath, pa.DataType]]:
    for field in fields:
        path = (*above, field.name)
        yield path, field.type
        if pa.types.is_struct(field.type):
            yield from _types(field.type, path)

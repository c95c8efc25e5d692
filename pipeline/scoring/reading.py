"""Turn files, tables, strings and bytes into the records that a run would read from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.inputs.readers import media
from lpdata.pipeline.inputs.readers.parquet import arrow_rows, wanted_columns
from lpdata.pipeline.inputs.readers.rows import Row, batches
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import read_shards
from lpdata.pipeline.inputs.sources import find_shards
from lpdata.pipeline.storage import Storage

_NO_DOCUMENT = pa.array(["http_status", "not_html"])
_ROWS_AT_A_TIME = 256
_TABLE = "the table"


def read_files(
    inputs: Sequence[str], config: Config, on_damage: Callable[[str, str], None]
) -> Iterator[pa.RecordBatch]:
    """Yield the pages, PDFs and texts in order. `on_damage` gets a file's name, and what is wrong with it."""
    storage = Storage(config.storage)
    shards = find_shards(inputs, storage, config.commoncrawl).shards
    for records in read_shards(shards, storage, config.input, on_damage):
        skipped = pc.is_in(records["unusable"], _NO_DOCUMENT)
        yield records.filter(pc.invert(skipped)) if skipped.true_count else records


def read_body(body: bytes, url: str | None, content_type: str | None) -> pa.RecordBatch:
    """A body of no declared type is taken for a page, unless it starts as a PDF does."""
    row = Row(0, url=url).with_body(memoryview(body), content_type, "" if content_type else media.HTML)
    return next(batches(iter([row])))


def read_texts(texts: Any) -> Iterator[pa.RecordBatch]:
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        return read_table(pa.table({"text": texts}), InputSettings())
    is_many = isinstance(texts, Iterable) and not isinstance(texts, str | bytes)
    return batches(_text_rows(texts if is_many else [texts]))


def read_table(table: pa.Table, settings: InputSettings) -> Iterator[pa.RecordBatch]:
    wanted_columns(table.schema, _TABLE, settings)  # This refuses a table without text, even if it has no rows.
    rows = (row for batch in table.to_batches(_ROWS_AT_A_TIME) for row in arrow_rows(batch, _TABLE, settings))
    return batches(rows, list(settings.carried))


def _text_rows(texts: Iterable[object]) -> Iterator[Row]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str | None):
            raise InputError(
                f"document {number} is of type {type(text).__name__}, not a string; "
                "lpdata.score takes texts, and lpdata.extract gives the text of a page or a PDF"
            )
        yield Row(number, media_type=media.PLAIN_TEXT).with_text(text)

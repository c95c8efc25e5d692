"""Turn files, tables, strings and bytes into the records that a run would read from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.inputs.readers import media
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, Row, batches
from lpdata.pipeline.inputs.readers.tables import Table, no_text_column
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import read_shards
from lpdata.pipeline.inputs.sources import find_shards
from lpdata.pipeline.storage import Storage

_NO_DOCUMENT = pa.array(["http_status", "not_html"])
_ROWS_AT_A_TIME = 128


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
    payload = memoryview(body)
    media_type = media.media_type(payload, content_type or media.HTML)
    row = Row(0, url=url, media_type=media_type, content_type=content_type)
    if media_type not in (media.HTML, media.PDF):
        row = row._replace(unusable="not_html")
    elif len(payload) > MAX_RECORD_BYTES:
        row = row._replace(unusable="too_large")
    else:
        row = row._replace(payload=payload)
    return next(batches(iter([row])))


def read_texts(texts: Any) -> Iterator[pa.RecordBatch]:
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        return read_table(pa.table({"text": texts}))
    is_many = isinstance(texts, Iterable) and not isinstance(texts, str | bytes)
    return batches(_text_rows(texts if is_many else [texts]))


def read_table(table: pa.Table) -> Iterator[pa.RecordBatch]:
    if "text" not in table.column_names:
        raise no_text_column("the table", table.column_names, InputSettings())
    needed = table.select([name for name in ("text", "url", "truncated") if name in table.column_names])
    rows = (values for batch in needed.to_batches(_ROWS_AT_A_TIME) for values in batch.to_pylist())
    reader = Table("the table", InputSettings())
    return batches(reader.row(number, values) for number, values in enumerate(rows, 1))


def _text_rows(texts: Iterable[object]) -> Iterator[Row]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str | None):
            raise InputError(
                f"document {number} is of type {type(text).__name__}, not a string; "
                "lpdata.score takes texts, and lpdata.extract gives the text of a page or a PDF"
            )
        yield Row(number, media_type=media.PLAIN_TEXT).with_text(text)

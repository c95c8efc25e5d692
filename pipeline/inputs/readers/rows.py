"""One record of any format, and batches of them."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from lpdata.models.support.text import normalise
from lpdata.pipeline.records.schema import RECORD

MAX_RECORD_BYTES = 16 << 20  # Common Crawl cuts payloads at 5 MiB
BATCH_BYTES = 16 << 20
BATCH_ROWS = 4096

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_TIME = datetime.max.replace(tzinfo=UTC)


class Row(NamedTuple):
    """The columns of `RECORD`."""

    source_offset: int
    url: str | None = None
    fetched_at: int | None = None  # in microseconds
    text: bytes | None = None  # valid UTF-8
    payload: memoryview | None = None
    media_type: str | None = None
    content_type: str | None = None
    source_id: str | None = None
    directives: str | None = None
    cld2: str | None = None
    truncated: bool = False
    unusable: str | None = None

    def with_text(self, text: object) -> "Row":
        if not isinstance(text, str) or not (text := normalise(text)) or text.isspace():
            return self._replace(unusable="no_text")
        encoded = text.encode(errors="replace")
        return self._replace(unusable="too_large") if len(encoded) > MAX_RECORD_BYTES else self._replace(text=encoded)

    @property
    def size(self) -> int:
        return sum(map(len, filter(None, (self.url, self.text, self.payload, self.directives))))


def parse_time(value: object) -> int | None:
    """An ISO 8601 date or time, in UTC unless it names a zone. Other spellings are ambiguous, so they are null."""
    if not isinstance(value, str):
        return None
    try:
        time = datetime.fromisoformat(value.strip())
    except ValueError:
        return None
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    return (time - _EPOCH) // timedelta(microseconds=1) if _EPOCH <= time <= _LAST_TIME else None


def batches(rows: Iterator[Row]) -> Iterator[pa.RecordBatch]:
    while batch := _next_batch(rows):
        yield batch


def _next_batch(rows: Iterator[Row]) -> pa.RecordBatch | None:
    """Payloads go straight into one buffer: growing an Arrow builder costs more than inflating them."""
    payloads = pa.allocate_buffer(BATCH_BYTES + MAX_RECORD_BYTES)
    writer = pa.FixedSizeBufferWriter(payloads)
    held: list[Row] = []
    offsets = [0]
    indices = []
    size = 0
    for row in islice(rows, BATCH_ROWS):
        offsets.append(offsets[-1] + writer.write(row.payload or b""))
        indices.append(None if row.payload is None else len(held))
        held.append(row._replace(payload=None))
        size += row.size
        if size >= BATCH_BYTES:
            break
    if not held:
        return None
    buffers = [None, pa.array(offsets, pa.int32()).buffers()[1], payloads[: offsets[-1]]]
    columns = dict(zip(Row._fields, zip(*held, strict=True), strict=True))
    columns["payload"] = pa.DictionaryArray.from_arrays(
        pa.array(indices, pa.int32()), pa.Array.from_buffers(pa.binary(), len(held), buffers)
    )
    return pa.RecordBatch.from_pydict(columns, RECORD)

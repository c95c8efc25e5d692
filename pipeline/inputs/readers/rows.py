"""One record of any format, and batches of them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from lpdata.models.support.text import normalise
from lpdata.pipeline.inputs.readers import media
from lpdata.pipeline.inputs.readers.payloads import Payloads

MAX_RECORD_BYTES = 16 << 20  # Common Crawl cuts payloads at 5 MiB
MAX_FILE_BYTES = 128 << 20  # for a PDF or a page that is a file of its own
BATCH_BYTES = 16 << 20
BATCH_ROWS = 4096
PAYLOAD_BYTES = 3 * BATCH_BYTES  # little of a page is text, and each batch has a fixed cost

RECORD = pa.schema(
    [
        ("url", pa.string()),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("text", pa.string()),  # null for a page or a PDF
        # The bytes of a page or a PDF, without framing or compression. A dictionary, so that a filter copies none.
        ("payload", pa.dictionary(pa.int32(), pa.binary())),
        ("media_type", pa.string()),
        ("content_type", pa.string()),  # the HTTP header, which may name the charset
        ("title", pa.string()),  # a row's own
        ("published_at", pa.timestamp("us", "UTC")),  # a row's own
        ("directives", pa.string()),  # headers such as `x-robots-tag: noai`, one on each line, in lower case
        ("cld2", pa.string()),  # the language codes that the crawler found, such as `ko,en`
        ("truncated", pa.bool_()),
        ("source_id", pa.string()),  # a row's own id, or a loose file's path inside the input
        ("source_file", pa.string()),
        ("source_offset", pa.int64()),  # the place of the record in an archive, or the number of the row
        ("unusable", pa.string()),  # the `read` rule that the record breaks, if any
    ]
)


class Row(NamedTuple):
    """These are the columns of `RECORD`, with times in microseconds, and then the values of the carried columns."""

    source_offset: int
    source_file: str | None = None
    url: str | None = None
    fetched_at: int | None = None
    text: bytes | None = None  # valid UTF-8
    payload: memoryview | None = None
    media_type: str | None = None
    content_type: str | None = None
    title: str | None = None
    published_at: int | None = None
    directives: str | None = None
    cld2: str | None = None
    truncated: bool = False
    source_id: str | None = None
    unusable: str | None = None
    carried: tuple[str | None, ...] = ()

    def with_text(self, text: object) -> "Row":
        text = normalise(text) if isinstance(text, str) else ""
        if not text or text.isspace():
            return self._replace(unusable="no_text")
        encoded = text.encode(errors="replace")
        if len(encoded) > MAX_RECORD_BYTES:
            return self._replace(unusable="too_large")
        return self._replace(text=encoded)

    def with_body(self, body: memoryview, content_type: str | None, identified_type: str = "") -> "Row":
        """The body becomes the payload if it is a page or a PDF, by `media.media_type`."""
        media_type = media.media_type(body, content_type or "", identified_type)
        row = self._replace(media_type=media_type, content_type=content_type)
        if media_type not in (media.HTML, media.PDF):
            return row._replace(unusable="not_html")
        if len(body) > MAX_FILE_BYTES:
            return row._replace(unusable="too_large")
        return row._replace(payload=body)

    @property
    def size(self) -> int:
        """This leaves out the payload."""
        parts = (self.url, self.text, self.title, self.directives, self.source_id, *self.carried)
        return sum(map(len, filter(None, parts)))


def batches(rows: Iterator[Row], carried: Sequence[str] = ()) -> Iterator[pa.RecordBatch]:
    """The batches have the columns of `RECORD`, and a text column for each name in `carried`."""
    schema = pa.schema([*RECORD, *((name, pa.string()) for name in carried)])
    while batch := _next_batch(rows, carried, schema):
        yield batch


def _next_batch(rows: Iterator[Row], carried: Sequence[str], schema: pa.Schema) -> pa.RecordBatch | None:
    payloads = Payloads(PAYLOAD_BYTES + MAX_RECORD_BYTES)
    held: list[Row] = []
    size = 0
    for row in islice(rows, BATCH_ROWS):
        payloads.append(row.payload)
        held.append(row._replace(payload=None))
        size += row.size
        if size >= BATCH_BYTES or payloads.size >= PAYLOAD_BYTES:
            break
    if not held:
        return None
    columns = dict(zip(Row._fields, zip(*held, strict=True), strict=True))
    columns["payload"] = payloads.to_arrow()
    for position, name in enumerate(carried):
        columns[name] = tuple(row.carried[position] if row.carried else None for row in held)
    return pa.RecordBatch.from_pydict(columns, schema)

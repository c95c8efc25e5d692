"""The columns of a record, from the reader to the corpus."""

import pyarrow as pa

RECORD = pa.schema(
    [
        ("url", pa.string()),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("text", pa.string()),  # of a WET record or a row; null for a page
        ("payload", pa.binary()),  # a page's HTTP body, without chunk framing; null for text
        ("content_type", pa.string()),
        ("directives", pa.string()),  # `x-robots-tag: ...` and `tdm-reservation: ...` lines, in lower case
        ("cld2", pa.string()),  # the language codes that the crawler found, such as `ko,en`
        ("truncated", pa.bool_()),
        ("source_offset", pa.int64()),  # of the record in an archive, or the number of the row
        ("unusable", pa.string()),  # the `read` rule that the record breaks, if any
    ]
)

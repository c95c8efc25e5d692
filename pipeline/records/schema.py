"""The columns of a record, from the reader to the corpus."""

from collections.abc import Iterable, Mapping

import pyarrow as pa

RECORD = pa.schema(
    [
        ("url", pa.string()),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("text", pa.string()),  # of a WET record or a row; null for a page
        # A page's HTTP body, without chunk framing; null for text. A dictionary, so that a filter copies no page.
        ("payload", pa.dictionary(pa.int32(), pa.binary())),
        ("directives", pa.string()),  # `x-robots-tag: ...` and `tdm-reservation: ...` lines, in lower case
        ("cld2", pa.string()),  # the language codes that the crawler found, such as `ko,en`
        ("truncated", pa.bool_()),
        ("source_offset", pa.int64()),  # of the record in an archive, or the number of the row
        ("unusable", pa.string()),  # the `read` rule that the record breaks, if any
    ]
)

SCORES = ["language_score", "uniblock_score", "quality_score", "domain_score"]

# Between the passes, every record is a row of this. One that has been dropped has a `stage`, and no text.
DOCUMENT = pa.schema(
    [
        ("id", pa.string()),
        ("url", pa.string()),
        ("site", pa.string()),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("text", pa.string()),
        ("words", pa.int32()),
        ("tokens", pa.int32()),
        *((score, pa.float32()) for score in SCORES),
        ("duplicates", pa.int32()),
        ("truncated", pa.bool_()),
        ("source_file", pa.string()),
        ("source_offset", pa.int64()),
        ("language", pa.string()),
        ("domain", pa.string()),
        ("stage", pa.string()),
        ("rule", pa.string()),
        ("value", pa.float32()),
        ("threshold", pa.float32()),
        ("duplicate_of", pa.string()),  # an id
        ("duplicate_dump", pa.string()),  # null within the same dump
        ("directives", pa.string()),
        ("text_bytes", pa.int64()),
        ("text_hash", pa.int64()),  # before any cleaning
        ("bands", pa.binary()),
        ("signature", pa.binary()),
    ]
)


def subset(schema: pa.Schema, names: Iterable[str]) -> pa.Schema:
    return pa.schema(map(schema.field, names))


EXTRACTED = subset(  # what is known of a record when it is shuffled to its site
    DOCUMENT,
    [
        *("id", "url", "site", "fetched_at", "text", "text_hash", "truncated", "source_file", "source_offset"),
        *("language", "language_score", "stage", "rule", "value", "threshold"),
    ],
)
CORPUS = subset(DOCUMENT, DOCUMENT.names[: DOCUMENT.names.index("language")])  # its folders name the rest
LEDGER = subset(
    DOCUMENT,
    [
        *("id", "url", "stage", "rule", "value", "threshold", "duplicate_of", "duplicate_dump"),
        *("language", "fetched_at", "source_file", "source_offset"),
    ],
)


def extended(schema: pa.Schema, columns: Mapping[str, pa.DataType]) -> pa.Schema:
    """With the columns that stages of the user's own add."""
    return pa.schema([*schema, *(pa.field(name, kind) for name, kind in columns.items() if name not in DOCUMENT.names)])

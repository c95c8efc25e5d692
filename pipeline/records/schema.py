"""The columns of a record, from the reader to the corpus."""

from collections.abc import Iterable, Mapping

import pyarrow as pa

from lpdata.pipeline.recipe import STAGES, StageClass

RECORD = pa.schema(
    [
        ("url", pa.string()),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("text", pa.string()),  # of a WET record or a row; null for a page
        # A page's HTTP body, without chunk framing; null for text. A dictionary, so that a filter copies no page.
        ("payload", pa.dictionary(pa.int32(), pa.binary())),
        ("media_type", pa.string()),
        ("content_type", pa.string()),  # the HTTP header, which may name the charset
        ("source_id", pa.string()),  # an input row's own `id`
        ("directives", pa.string()),  # `x-robots-tag: ...` and `tdm-reservation: ...` lines, in lower case
        ("cld2", pa.string()),  # the language codes that the crawler found, such as `ko,en`
        ("truncated", pa.bool_()),
        ("source_offset", pa.int64()),  # of the record in an archive, or the number of the row
        ("unusable", pa.string()),  # the `read` rule that the record breaks, if any
    ]
)

_OPENING_COLUMNS = {"id": pa.string(), "url": pa.string(), "fetched_at": pa.timestamp("us", "UTC"), "text": pa.string()}
_STAGE_COLUMNS = {name: kind for stage in STAGES for name, kind in stage.columns.items()}
_CLOSING_COLUMNS = {
    "duplicates": pa.int32(),
    "truncated": pa.bool_(),
    "media_type": pa.string(),
    "source_id": pa.string(),
    "source_file": pa.string(),
    "source_offset": pa.int64(),
}
_REASON_COLUMNS = {
    "stage": pa.string(),
    "rule": pa.string(),
    "value": pa.float32(),
    "threshold": pa.float32(),
    "duplicate_of": pa.string(),  # an id
    "duplicate_dump": pa.string(),  # null within the same dump
}
_WORKING_COLUMNS = {
    "site_group": pa.string(),  # the site, or a part of a giant one
    "text_bytes": pa.int64(),
    "text_hash": pa.int64(),  # before any cleaning
    **{name: kind for stage in STAGES for name, kind in stage.working_columns.items()},
}
_PUBLISHED_COLUMNS = _OPENING_COLUMNS | _STAGE_COLUMNS | _CLOSING_COLUMNS
_IN_FOLDER_NAMES = ("language", "domain")

SCORES = [name for name in _STAGE_COLUMNS if name.endswith("_score")]

# Between the passes, every record is a row of this. One that has been dropped has a `stage`, and no text.
DOCUMENT = pa.schema(_PUBLISHED_COLUMNS | _REASON_COLUMNS | _WORKING_COLUMNS)


def subset(schema: pa.Schema, names: Iterable[str]) -> pa.Schema:
    return pa.schema(map(schema.field, names))


def known_before(later: Iterable[StageClass]) -> pa.Schema:
    """These are a document's columns without those that the later stages add. Spark would shuffle even nulls."""
    later = set(later)
    earlier = {name for stage in set(STAGES) - later for name in (*stage.columns, *stage.working_columns)}
    missing = {name for stage in later for name in (*stage.columns, *stage.working_columns)} - earlier
    return subset(DOCUMENT, (name for name in DOCUMENT.names if name not in missing))


CORPUS = subset(DOCUMENT, (name for name in _PUBLISHED_COLUMNS if name not in _IN_FOLDER_NAMES))
LEDGER = subset(
    DOCUMENT,
    [
        *("id", "url", "site", "stage", "rule", "value", "threshold", "duplicate_of", "duplicate_dump"),
        *("language", "fetched_at", "media_type", "source_id", "source_file", "source_offset"),
    ],
)


def extended(schema: pa.Schema, columns: Mapping[str, pa.DataType]) -> pa.Schema:
    """With the columns that stages of the user's own add."""
    return pa.schema([*schema, *(pa.field(name, kind) for name, kind in columns.items() if name not in DOCUMENT.names)])

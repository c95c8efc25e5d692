"""The columns of a record, from the reader to the corpus."""

from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.recipe import STAGES, StageClass

TEXT_MARKS = pa.schema(
    [
        ("final_hash", pa.int64()),  # of the text as it is published
        ("ending_hash", pa.int64()),  # of its last few words
        ("url_hash", pa.int64()),  # with any tracking parameters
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
    "replaced_by": pa.string(),  # the id of a later capture, which holds a revision or opts out
    "replaced_dump": pa.string(),  # null within the same dump
    "removed_by": pa.string(),  # an entry of removed.txt
}
_WORKING_COLUMNS = {
    "site_group": pa.string(),  # the site, or a part of a giant one
    "text_bytes": pa.int64(),
    "text_hash": pa.int64(),  # before any cleaning
    **dict(zip(TEXT_MARKS.names, TEXT_MARKS.types, strict=True)),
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
NAMES = subset(DOCUMENT, ["id", "url", "fetched_at"])  # by which a takedown or an opt-out finds a record
LEDGER = subset(
    DOCUMENT,
    [
        *("id", "url", "site", *_REASON_COLUMNS),
        *("language", "fetched_at", "media_type", "source_id", "source_file", "source_offset"),
    ],
)


def extended(schema: pa.Schema, columns: Mapping[str, pa.DataType]) -> pa.Schema:
    """Add the columns that the user's own stages and settings bring."""
    return pa.schema([*schema, *(pa.field(name, kind) for name, kind in columns.items() if name not in DOCUMENT.names)])


def cells_of(documents: pa.RecordBatch) -> pa.Array:
    """Name each document's part of the corpus, as `language/domain`."""
    return pc.binary_join_element_wise(documents["language"], documents["domain"], "/")


def reasons_of(dropped: pa.RecordBatch) -> pa.Array:
    """Name the reason for which each record was dropped, as `stage/rule`."""
    return pc.binary_join_element_wise(dropped["stage"], dropped["rule"], "/")

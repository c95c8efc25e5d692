"""What later dumps are compared with. Neither kind of file holds any text.

`index/dump=NAME/` leads from a key to a document. There is a key for each MinHash band, and one for the exact text.
`dumps/NAME/captures/` describes each capture that passed the filters or opted out. The index never changes once it
is written, so only the captures say whether a document is still in the corpus.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.text import Hashes
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import hash_texts, range_of
from lpdata.pipeline.records.schema import TEXT_MARKS
from lpdata.stages.minhash import as_matrix
from lpdata.stages.support.sites import page_names

INDEX = pa.schema([("key", pa.int64()), ("id", pa.string())])
CAPTURES = pa.schema(
    [
        ("id", pa.string()),
        ("stored_id", pa.string()),  # the id in the corpus, where format 1 gave the document another
        ("state", pa.string()),
        ("is_revision", pa.bool_()),  # whether it was known to revise an earlier capture
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("words", pa.int32()),
        ("truncated", pa.bool_()),
        ("text_hash", pa.int64()),
        *TEXT_MARKS,
        ("signature", pa.binary()),
        ("bands", pa.binary()),
    ]
)
KEPT = "kept"
NOT_KEPT = "not_kept"
OPTED_OUT = "opted_out"

EXACT = 1  # the last bit of a key

_ENDING_BYTES = 40


def text_marks(documents: pa.RecordBatch) -> dict[str, NDArray[np.int64]]:
    """Compute the columns of `TEXT_MARKS`, for texts as they are published."""
    endings = pc.binary_slice(documents["text"].cast(pa.binary()), -_ENDING_BYTES).cast(pa.string(), safe=False)
    hashed = {"final_hash": documents["text"], "ending_hash": endings, "url_hash": page_names(documents["url"])}
    return {name: hash_texts(values).view(np.int64) for name, values in hashed.items()}


def keyed(documents: pa.RecordBatch) -> pa.RecordBatch:
    """Repeat each document for each of its keys. The documents must have `bands` and `text_hash`."""
    bands = as_matrix(documents["bands"]).copy().view("<u8")
    keys = band_keys(np.column_stack([bands, documents["text_hash"].to_numpy().view(np.uint64)]))
    keys[:, -1] |= EXACT
    rows = documents.drop_columns(["bands", "text_hash"]).take(np.repeat(np.arange(len(documents)), keys.shape[1]))
    return with_columns(rows, {"key": pa.array(keys.ravel())})


def band_keys(bands: Hashes) -> NDArray[np.int64]:
    """Keys are never negative, so that Spark, Parquet and NumPy sort them alike."""
    return (bands >> np.uint64(2)).astype(np.int64) << 1


def key_ranges(rows: pa.RecordBatch, ranges: int) -> NDArray[np.int32]:
    return range_of(rows["key"].to_numpy().astype(np.uint64) << np.uint64(1), ranges)

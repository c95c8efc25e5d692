"""`index/dump=NAME/`: the hashes of a dump's published documents, sorted by key, for later dumps to match.

A document has a key for each MinHash band, and one for its exact text before cleaning.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.text import Utf8
from lpdata.pipeline.corpus.manifest import Manifest, StoredFile
from lpdata.pipeline.corpus.sorted_files import read_between
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import range_of
from lpdata.pipeline.storage import Storage

INDEX = pa.schema([("key", pa.int64()), ("id", pa.string()), ("signature", pa.binary())])
KEY_SOURCES = ["bands", "text_hash"]
EXACT = 1  # the last bit of a key


def keyed(documents: pa.RecordBatch) -> pa.RecordBatch:
    """A row for each key of each document, which must have bands. Keys are never negative."""
    if not len(documents):
        return with_columns(documents, {"key": pa.array([], pa.int64())})
    data, offsets = Utf8.of(documents["bands"])
    bands = data[offsets[0] : offsets[-1]].copy().view("<u8").reshape(len(documents), -1)
    hashes = np.column_stack([bands, documents["text_hash"].to_numpy().view(np.uint64)])
    keys = (hashes >> np.uint64(2)).astype(np.int64) << 1
    keys[:, -1] |= EXACT
    rows = documents.drop_columns(KEY_SOURCES).take(np.repeat(np.arange(len(documents)), keys.shape[1]))
    return with_columns(rows, {"key": pa.array(keys.ravel())})


def key_ranges(rows: pa.RecordBatch, ranges: int) -> NDArray[np.int32]:
    return range_of(rows["key"].to_numpy().astype(np.uint64) << np.uint64(1), ranges)


@dataclass(frozen=True)
class DumpIndex:
    dump: str
    storage: Storage
    root: str
    files: Mapping[str, StoredFile]
    tombstones: Mapping[str, StoredFile]  # the ids of documents that were removed after publishing

    @classmethod
    def of(cls, dump: Manifest, storage: Storage, root: str) -> "DumpIndex":
        return cls(dump.dump, storage, root, dump.files_of("index"), dump.files_of("tombstones"))

    def between(self, low: int, high: int) -> Iterator[pa.RecordBatch]:
        for rows in read_between(self.storage, self.root, self.files, low, high):
            yield rows.filter(pc.invert(pc.is_in(rows["id"], self._removed))) if self.tombstones else rows

    @cached_property
    def _removed(self) -> pa.Array:
        batches = read_between(self.storage, self.root, self.tombstones, "0", "g")
        return pa.concat_arrays([batch["id"] for batch in batches])

"""Cut a batch of records into parts that take about equally long, so that workers can share it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.inputs.readers.media import HTML, PDF
from lpdata.pipeline.records.batches import with_columns

# Each of these is work for a few tenths of a second, which dwarfs the fixed cost of a part.
_TEXT_BYTES = 2 << 20
_ROWS = {HTML: 256, PDF: 8}


def even_parts(records: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    shares = pc.binary_length(records["text"]).fill_null(0).to_numpy() / _TEXT_BYTES
    for media_type, rows in _ROWS.items():
        shares += pc.equal(records["media_type"], media_type).fill_null(False).to_numpy(zero_copy_only=False) / rows
    part_of_row = np.floor(np.cumsum(shares) - shares)
    _, starts = np.unique(part_of_row, return_index=True)
    for start, stop in pairwise([*starts.tolist(), len(records)]):
        part = records[start:stop]
        yield with_columns(part, {"payload": _own_payloads(part["payload"])})


def _own_payloads(payloads: pa.DictionaryArray) -> pa.DictionaryArray:
    """A slice keeps the payloads of its whole batch, which would all be copied to the worker."""
    used = payloads.indices.drop_null().to_numpy()
    first = used.min() if len(used) else np.int32(0)
    stop = used.max(initial=-1) + 1
    return pa.DictionaryArray.from_arrays(pc.subtract(payloads.indices, first), payloads.dictionary[first:stop])

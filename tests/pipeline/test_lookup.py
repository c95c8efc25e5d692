"""Finding rows in sorted files, against a plain filter."""

import tempfile
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.corpus import sorted_files
from lpdata.pipeline.corpus.index import INDEX
from tests.storage_kit import storage_with

KEYS = st.lists(st.integers(0, 300), max_size=200).map(sorted)
READ_ROW_GROUP = pq.ParquetFile.read_row_group


@given(KEYS, KEYS, st.integers(1, 50))
def test_rising_lookups_find_every_row_and_read_no_row_group_twice(monkeypatch, stored, wanted, step):
    reads = Counter()

    def counted(file, group, *arguments, **options):
        table = READ_ROW_GROUP(file, group, *arguments, **options)
        reads[table["id"][0].as_py()] += 1
        return table

    monkeypatch.setattr(sorted_files, "_HASH_GROUP_BYTES", 200)
    monkeypatch.setattr(pq.ParquetFile, "read_row_group", counted)
    rows = pa.record_batch([stored, list(map(str, range(len(stored))))], INDEX)
    wanted = np.unique(np.array(wanted, np.uint64))
    with tempfile.TemporaryDirectory() as folder:
        parts = {str(at): rows[at : at + 70] for at in range(0, 210, 70)}
        files = {
            name: sorted_files.write_sorted(storage_with(), f"{folder}/{name}", "index", INDEX, [part])
            for name, part in parts.items()
        }
        with sorted_files.Lookup(storage_with(), folder, files) as lookup:
            found = [batch for at in range(0, len(wanted), step) for _, batch in lookup.rows(wanted[at : at + step])]
    assert [key for batch in found for key in batch["key"].to_pylist()] == [key for key in stored if key in wanted]
    assert set(reads.values()) <= {1}

from itertools import pairwise

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.passes import sites
from lpdata.pipeline.passes.context import plan_tasks


@given(st.lists(st.sampled_from([None, *"abcde"])), st.integers(1, 6), st.integers(4, 80))
def test_batches_keep_every_row_and_split_no_site(monkeypatch, names, rows, size):
    monkeypatch.setattr(sites, "BATCH_BYTES", size)
    names.sort(key=lambda name: name or "")
    batches = (
        pa.record_batch({"site_group": pa.array(names[at : at + rows], pa.string())})
        for at in range(0, len(names), rows)
    )
    groups = [batch["site_group"].to_pylist() for batch in sites.whole_groups(batches)]
    assert [name for group in groups for name in group] == names
    assert all(before[-1] is None or before[-1] != after[0] for before, after in pairwise(groups))


@given(st.integers(0, 10**13), st.integers(1, 1024))
def test_no_planned_task_is_too_large(size, cores):
    tasks = plan_tasks(size, 256, cores)
    assert size / tasks <= 256 << 20
    assert tasks <= size / (256 << 20) + cores

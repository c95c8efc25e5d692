"""The streaming comparison of hashes, against a plain statement of its rule."""

import functools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.passes import duplicates
from lpdata.pipeline.records import batches
from lpdata.pipeline.spark.tally import Tally

DOCUMENTS = st.lists(
    st.fixed_dictionaries(
        {
            "keys": st.lists(st.integers(0, 3), min_size=2, max_size=2),
            "text_hash": st.integers(0, 30),
            "family": st.integers(0, 1),
            "text_bytes": st.integers(1, 3),
        }
    ),
    min_size=1,
    max_size=24,
)


class OneFile:
    def __init__(self, documents):
        self.documents = documents

    def read(self, pieces, columns):
        return [self.documents.select(columns)]


def shuffled(rows, phase):
    table = pa.Table.from_batches([batches.conform(batch, phase.sends) for batch in rows], phase.sends)
    ordered = table.sort_by([(name, "ascending") for name in phase.sorted_by]) if phase.sorted_by else table
    return iter(ordered.to_batches(max_chunksize=5))


def leader_by_definition(document, documents):
    def rank(one):
        return -one["text_bytes"], one["id"]

    leaders = [min((other for other in documents if other["text_hash"] == document["text_hash"]), key=rank)]
    for band, key in enumerate(document["keys"]):
        best = min((other for other in documents if other["keys"][band] == key), key=rank)
        leaders += [best] * (best["family"] == document["family"])
    return min((one for one in leaders if one is not document), key=rank, default={"id": None})["id"]


@given(DOCUMENTS)
def test_a_copy_loses_to_the_best_verified_leader_of_its_keys(monkeypatch, documents):
    monkeypatch.setattr(duplicates, "rebatch", functools.partial(batches.rebatch, size=400))
    for number, document in enumerate(documents):
        document["id"] = f"{number * 7 % 24:032x}"
        document["bands"] = (np.array(document["keys"], "<u8") + np.array([0, 9], "<u8") << np.uint64(8)).tobytes()
        document["signature"] = bytes([0x11 * document["family"]] * 56)
    batch = pa.RecordBatch.from_pylist(documents)
    batch = batches.with_columns(batch, {"text_hash": pc.multiply(batch["text_hash"], 4)})
    rows = iter(())
    for phase in duplicates.Comparison(OneFile(batch), [[]], [], 0.8, tasks=1).phases():
        rows = shuffled(list(phase.task(0, rows, Tally())), phase)
    verdicts = duplicates.Verdicts(rows)
    judged = pa.Table.from_batches([verdicts.attach(batch[:3]), verdicts.attach(batch[3:])])

    expected = [leader_by_definition(document, documents) for document in documents]
    assert judged["duplicate_of"].to_pylist() == expected
    assert judged["duplicates"].to_pylist() == [expected.count(document["id"]) for document in documents]

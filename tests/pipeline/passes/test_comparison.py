"""The distributed choice among copies, against a plain statement of its rule."""

import functools
import tempfile

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from lpdata.pipeline.passes.choice import matches, versions
from lpdata.pipeline.passes.choice.copies import Resolution
from lpdata.pipeline.passes.choice.ranges import CANDIDATES, Ranges
from lpdata.pipeline.passes.choice.ranking import rank
from lpdata.pipeline.passes.choice.verdicts import Delivery, with_verdicts
from lpdata.pipeline.passes.history import History
from lpdata.pipeline.passes.work import Workspace
from lpdata.pipeline.records import batches
from lpdata.pipeline.spark.in_process import InProcess
from tests.storage_kit import storage_with

DOCUMENTS = st.lists(
    st.fixed_dictionaries(
        {
            "keys": st.lists(st.integers(0, 5), min_size=2, max_size=2),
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
        return [self.documents[:3].select(columns), self.documents[3:].select(columns)]


def rank_of(document):
    return -document["text_bytes"], document["id"]


def originals_by_definition(documents):
    """From the best to the worst, each goes for the best of its verified leaders that has stayed."""
    originals = {}
    for document in sorted(documents, key=rank_of):
        leaders = [min((other for other in documents if other["text_hash"] == document["text_hash"]), key=rank_of)]
        for band, key in enumerate(document["keys"]):
            best = min((other for other in documents if other["keys"][band] == key), key=rank_of)
            leaders += [best] * (best["family"] == document["family"])
        staying = [one for one in leaders if one is not document and originals[one["id"]] is None]
        originals[document["id"]] = min(staying, key=rank_of, default={"id": None})["id"]
    return [originals[document["id"]] for document in documents]


def as_batch(documents):
    for number, document in enumerate(documents):
        keys = (np.array(document["keys"], "<u8") + np.array([0, 9], "<u8")) << np.uint64(60)
        document["id"] = f"{number * 7 % 24 * 10:02x}".ljust(32, "0")
        document["bands"] = keys.tobytes()
        document["signature"] = bytes([0x11 * document["family"]] * 56)
    rows = [
        one | {"text_hash": one["text_hash"] * 4, "final_hash": number, "url_hash": number}
        for number, one in enumerate(documents)
    ]
    texts = [(name, pa.string()) for name in ("stage", "removed_by")]
    numbers = [(name, pa.int64()) for name in ("text_bytes", "quality_score", "junk_score")]
    batch = pa.RecordBatch.from_pylist(rows, pa.schema([*CANDIDATES, *texts, *numbers]))
    return batches.with_columns(batch, {name: pa.repeat("any", len(batch)) for name in ("language", "domain")})


@settings(max_examples=30)
@given(DOCUMENTS, st.integers(1, 4))
def test_a_copy_loses_to_the_best_verified_leader_that_stays(monkeypatch, documents, tasks):
    monkeypatch.setattr(matches, "rebatch", functools.partial(batches.rebatch, size=400))
    batch = as_batch(documents)
    source, history, runner = OneFile(batch), History(None, {}, {}), InProcess()
    with tempfile.TemporaryDirectory() as folder:
        ranges = Ranges(Workspace(storage_with(), folder), tasks)
        runner.run(*versions.VersionChoice(source, [None], history, ranges, True, True).phases())
        resolution = Resolution(ranges)
        tally = runner.run(*matches.Matching(ranges, history, [], 0.8, tasks).phases(), resolution.first_round())
        while tally.undecided:
            resolution = resolution.next()
            tally = runner.run(*resolution.later_round())
        runner.run(*Delivery(resolution, source, [None]).phases())
        judged = pa.Table.from_batches(with_verdicts([batch[:3], batch[3:]], 0, Ranges(ranges.workspace, 1)))

    expected = originals_by_definition(documents)
    assert judged["duplicate_of"].to_pylist() == expected
    assert judged["duplicates"].to_pylist() == [expected.count(document["id"]) for document in documents]


def test_a_whole_copy_beats_a_cut_one_and_a_clean_one_a_longer_with_spam():
    best_first = [
        {"truncated": False, "text_bytes": 3100, "quality_score": 0.6, "junk_score": 0.01},
        {"truncated": False, "text_bytes": 3000, "quality_score": 0.6, "junk_score": 0.01},
        {"truncated": False, "text_bytes": 3200, "quality_score": 0.58, "junk_score": 0.05},
        {"truncated": True, "text_bytes": 9000, "quality_score": 0.9, "junk_score": 0.0},
    ]
    assert np.argsort(rank(pa.RecordBatch.from_pylist(best_first))).tolist() == [0, 1, 2, 3]

"""Find near-duplicates by shuffling hashes alone.

Documents are ranked: published ones first, then the longer, then by id. One is a copy when the best-ranked
document that shares one of its keys has a signature that agrees with its own. That takes one comparison for
each key, however many documents share it, and no graph of clusters.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.pipeline.corpus.index import EXACT, INDEX, KEY_SOURCES, DumpIndex, key_ranges, keyed
from lpdata.pipeline.passes.work import Piece, Workspace
from lpdata.pipeline.records.batches import conform, is_null, join, rebatch, with_columns
from lpdata.pipeline.spark import Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.minhash import similarity

_ROW_BITS = 32  # a place is the number of a file of pass 2, then that of a row in it
_PUBLISHED = -(2**62)  # a rank before that of any length

_KEYS = pa.schema([*INDEX, ("rank", pa.int64()), ("place", pa.int64())])
_VERDICT = [("duplicate_of", pa.string()), ("duplicate_dump", pa.string()), ("similarity", pa.float32())]
_MATCHES = pa.schema([("place", pa.int64()), *_VERDICT, ("leader_rank", pa.int64()), ("leader_place", pa.int64())])
_VERDICTS = pa.schema([("place", pa.int64()), *_VERDICT, ("duplicates", pa.int32())])
_BEST_FIRST = [
    *((name, "ascending") for name in ("place", "leader_rank", "duplicate_of", "leader_place")),
    ("similarity", "descending"),
]


@dataclass(frozen=True)
class Comparison:
    """Its last phase sends verdicts to a task for each file of pass 2, where `Verdicts` attaches them."""

    source: Workspace
    files: Sequence[Piece]
    history: Sequence[DumpIndex]
    min_similarity: float
    tasks: int

    def phases(self) -> list[Phase]:
        return [
            Phase("send hashes", len(self.files), self._send_keys, _KEYS, sorted_by=["key", "rank", "id", "place"]),
            Phase("compare hashes", self.tasks, self._match, _MATCHES),
            Phase("choose among copies", len(self.files), self._decide, _VERDICTS),
        ]

    def _send_keys(self, number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        place = number << _ROW_BITS
        for documents in self.source.read([self.files[number]], ["id", "signature", "text_bytes", *KEY_SOURCES]):
            with tally.timing("minhash"):
                ranks = -documents["text_bytes"].fill_null(0).to_numpy()
                placed = with_columns(documents, {"rank": ranks, "place": place + np.arange(len(documents))})
                rows = keyed(placed.filter(~is_null(documents["bands"])))
                place += len(documents)
            yield addressed(rows, key_ranges(rows, self.tasks))

    def _match(self, _: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        leader: list[pa.RecordBatch] = []  # of the last key, whose rows may go on in the next batch
        for batch in rebatch(batches):
            with tally.timing("minhash"):
                rows = join([*leader, batch])
                leads = starts_run(rows["key"])
                leaders = np.flatnonzero(leads)[np.cumsum(leads) - 1]
                within_dump = self._verified(rows.filter(~leads), rows.take(leaders[~leads]))
                matches, leader = [within_dump, *self._against_history(batch)], [rows.take(leaders[-1:])]
            for found in matches:
                yield addressed(found, found["place"].to_numpy() >> _ROW_BITS)

    def _against_history(self, rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        keys = rows["key"].to_numpy()
        for index in self.history:
            for published in filter(len, index.between(int(keys[0]), int(keys[-1]))):
                known = published["key"].to_numpy()
                near = np.arange(keys.searchsorted(known[0]), keys.searchsorted(known[-1], "right"))
                at = known.searchsorted(keys[near])
                hit = known[at] == keys[near]
                origin = {"rank": np.full(hit.sum(), _PUBLISHED), "dump": pa.repeat(index.dump, hit.sum())}
                yield self._verified(rows.take(near[hit]), with_columns(published.take(at[hit]), origin))

    def _verified(self, rows: pa.RecordBatch, leaders: pa.RecordBatch) -> pa.RecordBatch:
        agreement = np.where(rows["key"].to_numpy() & EXACT, 1, similarity(rows["signature"], leaders["signature"]))
        names = {"id": "duplicate_of", "dump": "duplicate_dump", "rank": "leader_rank", "place": "leader_place"}
        leaders = leaders.rename_columns([names.get(name, name) for name in leaders.schema.names])
        matches = with_columns(leaders, {"place": rows["place"], "similarity": agreement.astype(np.float32)})
        return _best(conform(matches, _MATCHES).filter(agreement >= self.min_similarity))

    def _decide(self, _: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        best = pa.RecordBatch.from_pylist([], _MATCHES)
        for matches in rebatch(batches):
            with tally.timing("minhash"):
                best = _best(join([best, matches]))
        leaders, copies = np.unique(best["leader_place"].drop_null().to_numpy(), return_counts=True)
        for verdicts in best, pa.record_batch({"place": leaders, "duplicates": copies.astype(np.int32)}):
            yield addressed(verdicts, verdicts["place"].to_numpy() >> _ROW_BITS)


class Verdicts:
    """Those of one file, to attach to its batches in order."""

    def __init__(self, batches: Iterator[pa.RecordBatch]) -> None:
        self._verdicts = join([pa.RecordBatch.from_pylist([], _VERDICTS), *batches]).sort_by("place")
        self._rows = self._verdicts["place"].to_numpy() & (1 << _ROW_BITS) - 1
        self._next_row = 0

    def attach(self, documents: pa.RecordBatch) -> pa.RecordBatch:
        first, last = self._rows.searchsorted([self._next_row, self._next_row + len(documents)])
        verdicts, rows = self._verdicts[first:last], self._rows[first:last] - self._next_row
        self._next_row += len(documents)
        is_loss = ~is_null(verdicts["duplicate_of"])
        loss_of = np.full(len(documents), -1)
        loss_of[rows[is_loss]] = np.flatnonzero(is_loss)
        losses = verdicts.take(pa.array(loss_of, mask=loss_of < 0))
        copies = np.bincount(rows, verdicts["duplicates"].fill_null(0).to_numpy(), len(documents))
        return with_columns(
            documents, {name: losses[name] for name, _ in _VERDICT} | {"duplicates": copies.astype(np.int32)}
        )


def starts_run(column: pa.Array) -> NDArray[np.bool_]:
    """Whether each number, none of them negative, differs from the one before it."""
    return np.diff(column.to_numpy(), prepend=-1) != 0


def _best(matches: pa.RecordBatch) -> pa.RecordBatch:
    """Each document's match with the best-ranked leader."""
    ordered = matches.sort_by(_BEST_FIRST)
    return ordered.filter(starts_run(ordered["place"]))

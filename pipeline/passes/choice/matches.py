"""Find the better documents that each document is like, by shuffling hashes alone.

Each is compared with the best-ranked document of each of its keys, and with the one that each other dump's index
gives for that key. That is one comparison for each key, however many documents share it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus.index import EXACT, KEPT, key_ranges, keyed
from lpdata.pipeline.passes.choice import versions
from lpdata.pipeline.passes.choice.copies import MATCHES, PUBLISHED
from lpdata.pipeline.passes.choice.mirrors import Mirrors
from lpdata.pipeline.passes.choice.ranges import Ranges, file_of, numbered
from lpdata.pipeline.passes.choice.ranking import NO_REVISION
from lpdata.pipeline.passes.history import History, HistoryReader
from lpdata.pipeline.records.batches import conform, equals, is_null, join, no_rows, rebatch, starts_run, with_columns
from lpdata.pipeline.records.ids import address_numbers, range_of
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.base import Mask
from lpdata.stages.minhash import similarity

_KEYS = pa.schema(
    [
        ("key", pa.int64()),
        ("rank", pa.int64()),
        ("position", pa.int64()),  # in the files of the versions step
        ("id", pa.string()),
        ("signature", pa.binary()),
        ("final_hash", pa.int64()),
        ("url_hash", pa.int64()),
        ("truncated", pa.bool_()),
    ]
)
_WITH_SUSPECTS = pa.unify_schemas([MATCHES, _KEYS])
_LEADERS = pa.schema([*_KEYS, ("stored_id", pa.string()), ("dump", pa.string())])
_RETIRED = pa.schema([("id", pa.string()), ("dump", pa.string())])


@dataclass(frozen=True)
class Matching:
    """Its last phase sends `MATCHES` to the range of each copy."""

    ranges: Ranges
    history: History
    originals: Sequence[str]  # the dumps whose every document counts; of the others, only revisions do
    min_similarity: float
    key_tasks: int

    def phases(self) -> list[Phase]:
        send = Phase("send hashes", self.ranges.count, self._send, _KEYS, sorted_by=["key", "rank", "position"])
        if not self.history.indexes:
            return [send, Phase("compare hashes", self.key_tasks, self._compare, MATCHES)]
        return [
            send,
            Phase("compare hashes", self.key_tasks, self._compare, _WITH_SUSPECTS, sorted_by=["duplicate_of"]),
            Phase("compare with other dumps", self.ranges.count, self._verify, MATCHES),
        ]

    def _send(self, number: int, _: Batches, tally: Tally) -> Batches:
        for captures, positions in numbered(self.ranges.read(versions.STEP, number), number):
            is_open = is_null(captures["verdict"]) & ~is_null(captures["bands"])
            if is_open.any():
                with tally.timing("minhash"):
                    documents = with_columns(captures, {"position": positions}).filter(is_open)
                    rows = keyed(documents.select([*_KEYS.names[1:], "bands", "text_hash"]))
                yield addressed(rows, key_ranges(rows, self.key_tasks))

    def _compare(self, _: int, batches: Batches, tally: Tally) -> Batches:
        last_leader = no_rows(_KEYS)  # its key's rows may go on in the next batch
        with self.history.reading() as history:
            for batch in rebatch(batches):
                with tally.timing("minhash"):
                    rows = join([last_leader, batch])
                    leads = starts_run(rows["key"].to_numpy())
                    leaders = rows.take(np.flatnonzero(leads)[np.cumsum(leads) - 1])
                    last_leader = leaders[-1:]
                    matches = self._alike(rows.filter(~leads), leaders.filter(~leads))
                    suspects = list(_suspects(batch, history))
                yield addressed(matches, file_of(matches["position"]))
                for pairs in suspects:
                    yield addressed(pairs, range_of(address_numbers(pairs["duplicate_of"]), self.ranges.count))

    def _verify(self, number: int, batches: Batches, tally: Tally) -> Batches:
        """Compare each suspect with the stored document, if that is still in the corpus and is to stay there."""
        retired = _names(self.ranges.read_all(versions.STEP, number, _RETIRED)).drop_null()
        rivals = []
        with self.history.reading() as history:
            for batch in rebatch(batches):
                is_suspect = ~is_null(batch["duplicate_dump"])
                found = [conform(batch.filter(~is_suspect), MATCHES)]
                with tally.timing("minhash"):
                    for rows, leaders in self._with_stored(batch.filter(is_suspect), history, retired):
                        found.append(self._alike(rows, leaders))
                        rivals.append(self._rivals(rows, leaders))
                for matches in found:
                    yield addressed(matches, file_of(matches["position"]))
        tally.add(Mirrors(self.ranges).note_rivals(number, rivals))

    def _with_stored(
        self, suspects: pa.RecordBatch, history: HistoryReader, retired: pa.Array
    ) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
        wanted = pc.binary_join_element_wise(suspects["duplicate_of"], suspects["duplicate_dump"], "")
        originals = pa.array(self.originals, pa.string())
        for stored in history.captures_at(address_numbers(suspects["duplicate_of"])):
            stays = equals(stored["state"], KEPT) & is_null(pc.index_in(_names(stored), retired))
            counts = equals(stored["is_revision"], True) | ~is_null(pc.index_in(stored["dump"], originals))
            leaders = _as_leaders(stored.filter(stays & counts))
            at = pc.index_in(wanted, _names(leaders))
            yield suspects.filter(at.is_valid()), leaders.take(at.drop_null())

    def _rivals(self, rows: pa.RecordBatch, leaders: pa.RecordBatch) -> pa.RecordBatch:
        """Keep the stored near-copies of revisions. A page that was revised itself is a source, and no mirror."""
        is_alike = similarity(rows["signature"], leaders["signature"]) >= self.min_similarity
        is_elsewhere = address_numbers(rows["id"]) != address_numbers(leaders["id"])
        is_rival = _is_revision(rows) & is_alike & is_elsewhere & ~equals(leaders["is_revision"], True)
        return with_columns(leaders, {"position": rows["position"]}).filter(is_rival)

    def _alike(self, rows: pa.RecordBatch, leaders: pa.RecordBatch) -> pa.RecordBatch:
        """Keep the pairs in which the row is a copy of the leader."""

        def agree(column: str) -> Mask:
            return rows[column].to_numpy() == leaders[column].to_numpy()

        is_same = (rows["key"].to_numpy() & EXACT > 0) | agree("final_hash")
        agreement = np.where(is_same, 1, similarity(rows["signature"], leaders["signature"]))
        # Whole captures of one address that differ are versions, and the step before has let both stay.
        at_one_url = (address_numbers(rows["id"]) == address_numbers(leaders["id"])) & agree("url_hash")
        is_version = at_one_url & ~equals(rows["truncated"], True)
        # What another dump published may be a copy of the very text that the row has revised.
        may_be_newer = _is_revision(rows) & equals(leaders["rank"], PUBLISHED)
        is_copy = is_same | ((agreement >= self.min_similarity) & ~is_version & ~may_be_newer)
        leaders = conform(leaders, _LEADERS)
        columns = {
            "leader_rank": leaders["rank"],
            "leader_position": leaders["position"],
            "duplicate_of": pc.coalesce(leaders["stored_id"], leaders["id"]),
            "duplicate_dump": leaders["dump"],
            "similarity": agreement.astype(np.float32),
        }
        return conform(with_columns(rows, columns), MATCHES).filter(is_copy)


def _suspects(rows: pa.RecordBatch, history: HistoryReader) -> Batches:
    """Pair each row with the documents that other dumps have under its key."""
    keys = rows["key"].to_numpy()
    for published in history.documents_with(rows["key"]):
        known = published["key"].to_numpy()
        near = np.arange(keys.searchsorted(known[0]), keys.searchsorted(known[-1], "right"))
        at = known.searchsorted(keys[near])
        is_hit = known[at] == keys[near]
        originals = published.take(at[is_hit])
        yield with_columns(
            rows.take(near[is_hit]), {"duplicate_of": originals["id"], "duplicate_dump": originals["dump"]}
        )


def _is_revision(rows: pa.RecordBatch) -> Mask:
    return rows["rank"].to_numpy() & NO_REVISION == 0


def _names(captures: pa.RecordBatch) -> pa.Array:
    """Two dumps can hold the same id, so the name of a stored document includes its dump."""
    return pc.binary_join_element_wise(captures["id"], captures["dump"], "")


def _as_leaders(stored: pa.RecordBatch) -> pa.RecordBatch:
    columns = {"rank": np.full(len(stored), PUBLISHED), "position": np.full(len(stored), PUBLISHED)}
    return with_columns(stored, columns)

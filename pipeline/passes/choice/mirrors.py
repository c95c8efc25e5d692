"""Retire the published mirrors of a text that this dump has revised.

Within a dump, a revision is the better of two copies. This gives the same outcome when the other one is published.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus.index import CAPTURES, KEPT
from lpdata.pipeline.passes.choice.ranges import CANDIDATES, CHOSEN, Ranges, file_of, numbered
from lpdata.pipeline.records.batches import conform, count_values, equals, join, no_rows, with_columns
from lpdata.pipeline.records.schema import subset
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.base import Mask
from lpdata.stages.minhash import similarity
from lpdata.stages.verdicts import IN_OTHER_DUMP

MIRRORS = "mirrors"
"""These files hold the stored documents that are to be retired as copies of a revision."""

_RIVALS_STEP = "rivals"
_RIVALS = pa.schema(
    [
        ("position", pa.int64()),  # of the revision
        ("dump", pa.string()),
        *subset(CAPTURES, ["id", "stored_id", "fetched_at", "final_hash", "signature"]),
    ]
)


@dataclass(frozen=True)
class Mirrors:
    """A rival is a published near-copy of a revision. Its fate waits until the revision is known to stay."""

    ranges: Ranges

    def note_rivals(self, number: int, rivals: Sequence[pa.RecordBatch]) -> Tally:
        return self.ranges.commit(_RIVALS_STEP, number, _RIVALS, lambda _: (conform(rows, _RIVALS) for rows in rivals))

    def phases(self, noted: Tally) -> list[Phase]:
        if not any(file.row_groups for name, file in noted.work_files.items() if name.startswith(_RIVALS_STEP)):
            return []
        return [
            Phase("send the rivals of revisions", self.ranges.count, self._send, _RIVALS),
            Phase("find outdated mirrors", self.ranges.count, self._judge),
        ]

    def _send(self, number: int, _: Batches, __: Tally) -> Batches:
        for rivals in self.ranges.read(_RIVALS_STEP, number):
            yield addressed(rivals, file_of(rivals["position"]))

    def _judge(self, number: int, batches: Batches, tally: Tally) -> None:
        tally.add(self.ranges.commit(MIRRORS, number, CANDIDATES, partial(self._outdated, number, batches)))

    def _outdated(self, number: int, batches: Batches, tally: Tally) -> Batches:
        received = join([no_rows(_RIVALS), *batches])
        rivals = pa.Table.from_batches([received]).group_by(_RIVALS.names, use_threads=False).aggregate([])
        for captures, positions in numbered(self.ranges.read(CHOSEN, number), number):
            for pairs in rivals.to_batches():
                at = pc.index_in(pairs["position"], pa.array(positions))
                mirrors = _as_copies(pairs.filter(at.is_valid()), captures.take(at.drop_null()))
                tally.retired.update(count_values(mirrors["dump"]))
                yield mirrors


def _as_copies(rivals: pa.RecordBatch, revisions: pa.RecordBatch) -> pa.RecordBatch:
    columns = {"verdict": pa.repeat(IN_OTHER_DUMP, len(rivals)), "duplicate_of": revisions["id"]}
    goes = equals(revisions["state"], KEPT) & _is_outdated(rivals, revisions)
    return conform(with_columns(rivals, columns), CANDIDATES).filter(goes)


def _is_outdated(rivals: pa.RecordBatch, revisions: pa.RecordBatch) -> Mask:
    """A rival that was fetched after the revision may be newer still, unless it has the very text that was revised."""
    to_old_text = similarity(rivals["signature"], revisions["outdated_signature"])
    to_new_text = similarity(rivals["signature"], revisions["signature"])
    is_not_later = equals(pc.less_equal(rivals["fetched_at"], revisions["fetched_at"]), True)
    has_old_text = equals(pc.equal(rivals["final_hash"], revisions["outdated_hash"]), True)
    return has_old_text | (is_not_later & (to_old_text >= to_new_text))

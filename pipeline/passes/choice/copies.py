"""Decide the matches: a document goes only for a better one that stays.

That rule has one solution, which deciding the documents from the best to the worst gives. Each task does so for its
own range. A document whose better match lies in another range waits for a later round to bring that match's fate.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.text import kernel
from lpdata.pipeline.passes.choice.ranges import ROW_BITS, Ranges, file_of
from lpdata.pipeline.records.batches import equals, join, no_rows, rebatch, starts_run, with_columns
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally

MATCHES = pa.schema(
    [
        ("rank", pa.int64()),
        ("position", pa.int64()),
        ("leader_rank", pa.int64()),
        ("leader_position", pa.int64()),
        ("duplicate_of", pa.string()),
        ("duplicate_dump", pa.string()),
        ("similarity", pa.float32()),
        ("leader_fate", pa.int8()),
        ("is_final", pa.bool_()),  # the document is dropped for this leader
    ]
)
PUBLISHED = -1  # the rank and the position of a document of another dump

_OPEN, _STAYS, _GOES = range(3)
_BEST_FIRST = [*((name, "ascending") for name in MATCHES.names[:6]), ("similarity", "descending")]


@dataclass(frozen=True)
class Resolution:
    """A round's file holds the final match of each dropped document, and the matches of those that still wait."""

    ranges: Ranges
    round: int = 0

    def next(self) -> "Resolution":
        return replace(self, round=self.round + 1)

    def first_round(self) -> Phase:
        return Phase("choose among copies", self.ranges.count, self._decide)

    def later_round(self) -> list[Phase]:
        return [
            Phase("ask about originals", self.ranges.count, self._ask, MATCHES),
            Phase("answer about originals", self.ranges.count, self._answer, MATCHES),
            Phase("choose among copies", self.ranges.count, self._decide),
        ]

    def matches(self, number: int) -> pa.RecordBatch:
        return self.ranges.read_all(f"copies{self.round}", number, MATCHES)

    def _earlier_matches(self, number: int) -> pa.RecordBatch:
        return replace(self, round=self.round - 1).matches(number) if self.round else no_rows(MATCHES)

    def _ask(self, number: int, _: Batches, __: Tally) -> Batches:
        matches = self._earlier_matches(number)
        waiting = matches.filter(~equals(matches["is_final"], True))
        yield addressed(waiting, file_of(waiting["leader_position"]))

    def _answer(self, number: int, questions: Batches, _: Tally) -> Batches:
        own = self._earlier_matches(number).sort_by("position")
        positions = np.append(own["position"].to_numpy(), np.iinfo(np.int64).max)
        fates = np.append(np.where(equals(own["is_final"], True), _GOES, _OPEN), _STAYS).astype(np.int8)
        for matches in questions:
            leaders = matches["leader_position"].to_numpy()
            at = np.searchsorted(positions, leaders)
            answered = with_columns(
                matches, {"leader_fate": np.where(positions[at] == leaders, fates[at], np.int8(_STAYS))}
            )
            yield addressed(answered, file_of(matches["position"]))

    def _decide(self, number: int, batches: Batches, tally: Tally) -> None:
        tally.add(self.ranges.commit(f"copies{self.round}", number, MATCHES, partial(self._decided, number, batches)))

    def _decided(self, number: int, batches: Batches, tally: Tally) -> Batches:
        earlier = self._earlier_matches(number)
        received = [_distinct(batch) for batch in rebatch(batches)]
        with tally.timing("minhash"):
            matches = _distinct(join([earlier.filter(equals(earlier["is_final"], True)), *received]))
            positions = matches["position"].to_numpy(writable=True, zero_copy_only=False)
            leaders = matches["leader_position"].to_numpy(writable=True, zero_copy_only=False)
            fates = matches["leader_fate"].fill_null(_OPEN).to_numpy(writable=True, zero_copy_only=False)
            fates[equals(matches["leader_position"], PUBLISHED) | equals(matches["is_final"], True)] = _STAYS
            is_final, is_waiting = _decide_in_order(number, positions, leaders, fates)
        tally.undecided = int(is_waiting.sum())
        yield with_columns(matches, {"is_final": is_final}).filter(is_final | is_waiting)


def _distinct(matches: pa.RecordBatch) -> pa.RecordBatch:
    """Sort the matches from the best to the worst. A document keeps one for each leader, and one of other dumps."""
    matches = matches.sort_by(_BEST_FIRST)
    return matches.filter(
        starts_run(matches["position"].to_numpy()) | starts_run(matches["leader_position"].to_numpy())
    )


@kernel
def _decide_in_order(
    own_range: int, positions: NDArray[np.int64], leaders: NDArray[np.int64], leader_fates: NDArray[np.int8]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Say which matches are final, and which must wait. A document's fate is that of its first leader that may stay."""
    row_mask = (1 << ROW_BITS) - 1
    fates = np.full((positions & row_mask).max() + 1 if len(positions) else 0, _STAYS)
    is_final = np.zeros(len(positions), np.bool_)
    is_waiting = np.zeros(len(positions), np.bool_)
    for match in range(len(positions)):
        row = positions[match] & row_mask
        leader_fate = int(leader_fates[match])
        if leaders[match] >> ROW_BITS == own_range:
            leader_row = leaders[match] & row_mask
            leader_fate = fates[leader_row] if leader_row < len(fates) else _STAYS
        if fates[row] == _GOES or leader_fate == _GOES:
            continue
        if fates[row] == _STAYS and leader_fate == _STAYS:
            fates[row] = _GOES
            is_final[match] = True
        else:
            fates[row] = _OPEN
            is_waiting[match] = True
    return is_final, is_waiting

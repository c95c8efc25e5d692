"""Run a small job in this process, where it is done before Spark would have scheduled it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.records.batches import conform
from lpdata.pipeline.spark.phases import RECIPIENT, Phase
from lpdata.pipeline.spark.tally import Tally

MOST_STORED_BYTES = 1 << 30
"""A job that reads or rewrites more stored files than this is spread over the cluster."""

_THREADS = 4
_RECIPIENT_FIELD = pa.field(RECIPIENT, pa.int32())


class InProcess:
    """This runner holds all the rows between two phases in memory."""

    def run(self, *phases: Phase) -> Tally:
        total = Tally()
        in_transit = pa.schema([_RECIPIENT_FIELD]).empty_table()
        order: Sequence[str] = ()
        for phase in phases:
            with ThreadPoolExecutor(_THREADS) as threads:
                results = list(threads.map(partial(_run_task, phase, in_transit, order), range(phase.tasks)))
            total.add(Tally.sum(tally for tally, _ in results))
            sent = [batch for _, batches in results for batch in batches]
            in_transit = pa.Table.from_batches(sent, phase.sends.append(_RECIPIENT_FIELD))
            order = phase.sorted_by
            total.shuffle_bytes += in_transit.nbytes
        return total


def _run_task(
    phase: Phase, in_transit: pa.Table, order: Sequence[str], number: int
) -> tuple[Tally, list[pa.RecordBatch]]:
    received = in_transit.filter(pc.equal(in_transit[RECIPIENT], number)).drop_columns(RECIPIENT)
    if order:
        received = received.sort_by([(name, "ascending") for name in order])
    tally = Tally()
    sent = phase.task(number, filter(len, received.to_batches()), tally) or ()
    return tally, [conform(batch, phase.sends.append(_RECIPIENT_FIELD)) for batch in sent]

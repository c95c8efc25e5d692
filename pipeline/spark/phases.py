"""A job is a chain of phases. Each task of one yields Arrow rows that are addressed to the tasks of the next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.spark.tally import Tally

Batches = Iterator[pa.RecordBatch]
Task = Callable[[int, Batches, Tally], Iterable[pa.RecordBatch] | None]

RECIPIENT = "to_task"
NOTHING = pa.schema([("nothing", pa.bool_())])


@dataclass(frozen=True)
class Phase:
    """A task gets its number, the rows that were sent to it and a tally to fill. It runs even if it got no rows."""

    title: str
    tasks: int
    task: Task
    sends: pa.Schema = NOTHING
    sorted_by: Sequence[str] = ()  # the order in which the next phase receives the rows


class Runner(Protocol):
    def run(self, *phases: Phase) -> Tally:
        """Run a job, and return the sum of its tasks' tallies. Each counts once, however often it was attempted."""


def addressed(rows: pa.RecordBatch, tasks: ArrayLike) -> pa.RecordBatch:
    """Mark each row with the task of the next phase that is to get it."""
    return with_columns(rows, {RECIPIENT: pa.array(np.asarray(tasks, np.int32))})

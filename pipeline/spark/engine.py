"""A job is a chain of phases. Each task of one yields Arrow rows that are addressed to the tasks of the next."""

import gc
import json
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import mmh3
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.records.batches import conform, with_columns
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.session import spark_session
from lpdata.pipeline.spark.tally import Tally

if TYPE_CHECKING:
    from pyspark import Accumulator, Broadcast, SparkContext
    from pyspark.sql import DataFrame, SparkSession

Task = Callable[[int, Iterator[pa.RecordBatch], Tally], Iterable[pa.RecordBatch] | None]
Report = tuple[int, int, Tally]  # phase, task, tally

_TO = "to_task"
_SPARK_HASH_SEED = 42
_NOTHING = pa.schema([("nothing", pa.bool_())])


@dataclass(frozen=True)
class Phase:
    title: str
    tasks: int
    task: Task  # gets its number, the rows sent to it and a tally to fill; runs even if no row was sent
    sends: pa.Schema = _NOTHING
    sorted_by: Sequence[str] = ()  # the order in which the next phase receives the rows


def addressed(rows: pa.RecordBatch, tasks: ArrayLike) -> pa.RecordBatch:
    """The rows, each marked with the task of the next phase that is to get it."""
    return with_columns(rows, {_TO: pa.array(np.asarray(tasks, np.int32))})


def runs_on_this_machine(context: "SparkContext") -> bool:
    return bool(re.fullmatch(r"local(\[.*)?", context.master or ""))


class Engine(ExitStack):
    """Starts Spark on first use, so that a run with nothing to do never does."""

    def __init__(self, master: str | None, log: Path, progress: Progress) -> None:
        super().__init__()
        self._master, self._log, self._progress = master, log, progress
        self._session: SparkSession | None = None

    def __enter__(self) -> Self:
        return self

    @property
    def session(self) -> "SparkSession":
        self._session = self._session or self.enter_context(spark_session(self._master, self._log))
        return self._session

    @property
    def cores(self) -> int:
        return self.session.sparkContext.defaultParallelism

    def run(self, *phases: Phase) -> Tally:
        """The sum of the tallies of all tasks, each counted once however often it was attempted."""
        context = self.session.sparkContext
        inbox = _Inbox([self._progress.counter(phase.title, phase.tasks) for phase in phases])
        reports = context.accumulator(inbox, _Reports())  # type: ignore[arg-type]
        slots = [_slots(phase.tasks) for phase in phases[1:]]
        job = context.broadcast((phases, slots))  # a worker unpickles it once, and so loads each model once
        frame = self.session.range(0, phases[0].tasks, 1, phases[0].tasks)
        for number, phase in enumerate(phases):
            if number:
                frame = _shuffle(frame, phase.tasks, phases[number - 1].sorted_by)
            frame = frame.mapInArrow(partial(_run_task, job, number, reports), _spark_schema(phase.sends))
        try:
            frame.collect()
        except Exception as error:  # Py4J and PySpark share no narrower base class
            raise self.explain(error) from error
        if len(inbox.seen) != sum(phase.tasks for phase in phases):
            raise LpdataError(f"Spark lost the report of a task; run the command again, and see {self._log}")
        job.destroy()
        return inbox.total

    def run_side_by_side(self, jobs: Sequence[Sequence[Phase]]) -> list[Tally]:
        """Each fills the cores that the others leave idle."""
        with ThreadPoolExecutor() as threads:
            try:
                return list(threads.map(lambda phases: self.run(*phases), jobs))
            except BaseException:  # or leaving the block would wait for the other jobs, even after Ctrl-C
                self.session.sparkContext.cancelAllJobs()
                raise

    def explain(self, error: Exception) -> LpdataError:
        """Spark hands on a task's exception as text."""
        message = str(error)
        if reported := TaskFailure.find(message):
            return reported
        with self._log.open("a") as log:
            print(message, file=log)
        causes = re.findall(r"^(?:: |Caused by: )?([\w.]+(?:Error|Exception)\b: .*)", message, re.MULTILINE)
        return LpdataError(f"a Spark job failed: {(causes or [repr(error)])[-1][:400]}; see {self._log}")


class TaskFailure(Exception):
    """This carries an error for the user through Spark, which keeps only an exception's text."""

    _MARK = "lpdata reports "

    def __init__(self, error: LpdataError) -> None:
        super().__init__(self._MARK + json.dumps([isinstance(error, InputError), str(error)]))

    @classmethod
    def find(cls, text: str) -> LpdataError | None:
        _, mark, report = text.rpartition(cls._MARK)
        if not mark:
            return None
        (is_input_error, message), _ = json.JSONDecoder().raw_decode(report)
        return InputError(message) if is_input_error else LpdataError(message)


class _Inbox:
    """The driver's end of the accumulator."""

    def __init__(self, counters: Sequence[Callable[[], None]]) -> None:
        self.total, self.seen = Tally(), set[tuple[int, int]]()
        self._counters, self._lock = counters, threading.Lock()

    def extend(self, reports: Iterable[Report]) -> None:
        with self._lock:
            for phase, task, tally in reports:
                if (phase, task) not in self.seen:
                    self.total.add(tally)
                    self.seen.add((phase, task))
                    self._counters[phase]()


class _Reports:
    """Spark's `AccumulatorParam`."""

    def zero(self, _: object) -> list[Report]:
        return []

    def addInPlace(self, held: _Inbox | list[Report], reports: list[Report]) -> _Inbox | list[Report]:
        held.extend(reports)
        return held


def _slots(tasks: int) -> NDArray[np.int32]:
    """For each task, a key that Spark's hash partitioner sends to it. Spark 3.5 has no direct way."""
    keys: dict[int, int] = {}
    for key in count():
        keys.setdefault(mmh3.hash(key.to_bytes(4, "little"), _SPARK_HASH_SEED) % tasks, key)
        if len(keys) == tasks:
            break
    return np.array([keys[task] for task in range(tasks)], np.int32)


def _shuffle(frame: "DataFrame", tasks: int, order: Sequence[str]) -> "DataFrame":
    frame = frame.repartition(tasks, _TO).drop(_TO)
    return frame.sortWithinPartitions(*order) if order else frame


def _spark_schema(schema: pa.Schema) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    return from_arrow_schema(schema.append(pa.field(_TO, pa.int32())))


def _run_task(
    job: "Broadcast[tuple[tuple[Phase, ...], list[NDArray[np.int32]]]]",
    number: int,
    reports: "Accumulator[Any]",
    received: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    from pyspark import TaskContext

    context, (phases, slots) = TaskContext.get(), job.value
    assert context
    phase, tally = phases[number], Tally()
    batches = iter(received)
    rows = tally.timed("shuffle", (conform(batch, phases[number - 1].sends) for batch in batches))
    try:
        for batch in phase.task(context.partitionId(), rows if number else iter(()), tally) or ():
            if len(batch):
                with tally.timing("shuffle"):
                    sent = conform(batch, phase.sends).append_column(
                        _TO, pa.array(slots[number][batch[_TO].to_numpy()])
                    )
                    tally.shuffle_bytes += sent.nbytes
                    yield sent
    except LpdataError as error:
        raise TaskFailure(error) from None
    deque(batches, maxlen=0)  # Spark discards a worker that leaves input unread
    reports.add([(number, context.partitionId(), tally)])
    gc.freeze()  # PySpark collects after every task, which takes long with the libraries' objects in view

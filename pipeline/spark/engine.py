"""Run jobs on Spark."""

import gc
import json
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.records.batches import conform
from lpdata.pipeline.spark.in_process import InProcess
from lpdata.pipeline.spark.phases import RECIPIENT, Batches, Phase, Runner
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.routing import partition_keys, sender_count
from lpdata.pipeline.spark.session import spark_session
from lpdata.pipeline.spark.tally import Tally

if TYPE_CHECKING:
    from pyspark import Accumulator, Broadcast, SparkContext
    from pyspark.sql import DataFrame, SparkSession

Report = tuple[int, int, Tally]  # the phase's number, the task's number and its tally


@dataclass(frozen=True)
class _Job:
    phases: Sequence[Phase]
    keys: Sequence[NDArray[np.int32]]  # by phase and task: the key with which Spark sends a row there
    first_partitions: int


def runs_on_this_machine(context: "SparkContext") -> bool:
    return bool(re.fullmatch(r"local(\[.*)?", context.master or ""))


class Engine(ExitStack):
    """The engine starts Spark on first use, so a command with little to do never does."""

    def __init__(self, master: str | None, log: Path, progress: Progress) -> None:
        super().__init__()
        self._master = master
        self._log = log
        self._progress = progress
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

    def runner(self, is_small: bool) -> Runner:
        return InProcess() if is_small else self

    def run(self, *phases: Phase) -> Tally:
        context = self.session.sparkContext
        inbox = _Inbox([self._progress.counter(phase.title, phase.tasks) for phase in phases])
        reports = context.accumulator(inbox, _Reports())  # type: ignore[arg-type]
        partitions = sender_count(phases[0].tasks, self.cores) if len(phases) > 1 else phases[0].tasks
        keys = [partition_keys(phase.tasks) for phase in phases[1:]]
        # A worker unpickles a broadcast once, and so loads each model once.
        job = context.broadcast(_Job(phases, [np.empty(0, np.int32), *keys], partitions))
        frame = self.session.range(0, partitions, 1, partitions)
        for number, phase in enumerate(phases):
            if number:
                frame = _shuffle(frame, phase.tasks, phases[number - 1].sorted_by)
            frame = frame.mapInArrow(partial(_run_partition, job, number, reports), _spark_schema(phase.sends))
        try:
            frame.collect()
        except Exception as error:  # Py4J and PySpark share no narrower base class
            raise self.explain(error) from error
        if len(inbox.seen) != sum(phase.tasks for phase in phases):
            raise LpdataError(f"Spark lost the report of a task; run the command again, and see {self._log}")
        job.destroy()
        return inbox.total

    def run_side_by_side(self, jobs: Sequence[tuple[Runner, Sequence[Phase]]]) -> list[Tally]:
        """Run the jobs at the same time, so that each fills the cores that the others leave idle."""
        with ThreadPoolExecutor() as threads:
            try:
                return list(threads.map(lambda job: job[0].run(*job[1]), jobs))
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
    """The driver receives the tasks' reports here, through an accumulator."""

    def __init__(self, counters: Sequence[Callable[[], None]]) -> None:
        self.total = Tally()
        self.seen: set[tuple[int, int]] = set()
        self._counters = counters
        self._lock = threading.Lock()

    def extend(self, reports: Iterable[Report]) -> None:
        with self._lock:
            for phase, task, tally in reports:
                if (phase, task) not in self.seen:
                    self.total.add(tally)
                    self.seen.add((phase, task))
                    self._counters[phase]()


class _Reports:
    """This has the methods of Spark's `AccumulatorParam`."""

    def zero(self, _: object) -> list[Report]:
        return []

    def addInPlace(self, held: _Inbox | list[Report], reports: list[Report]) -> _Inbox | list[Report]:
        held.extend(reports)
        return held


def _shuffle(frame: "DataFrame", tasks: int, order: Sequence[str]) -> "DataFrame":
    frame = frame.repartition(tasks, RECIPIENT)
    return frame.sortWithinPartitions(*order) if order else frame


def _spark_schema(schema: pa.Schema) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    return from_arrow_schema(schema.append(pa.field(RECIPIENT, pa.int32())))


def _run_partition(
    broadcast: "Broadcast[_Job]", phase: int, reports: "Accumulator[Any]", received: Iterable[pa.RecordBatch]
) -> Batches:
    from pyspark import TaskContext

    context = TaskContext.get()
    assert context
    job = broadcast.value
    partition = context.partitionId()
    batches = iter(received)
    tasks = [partition] if phase else range(partition, job.phases[0].tasks, job.first_partitions)
    for task in tasks:
        tally = Tally()
        rows = tally.timed("shuffle", _delivered(job, phase, task, batches)) if phase else iter(())
        try:
            yield from _sent(job, phase, job.phases[phase].task(task, rows, tally) or (), tally)
        except LpdataError as error:
            raise TaskFailure(error) from None
        reports.add([(phase, task, tally)])
    deque(batches, maxlen=0)  # Spark discards a worker that leaves input unread
    gc.freeze()  # PySpark collects after every task, which takes long with the libraries' objects in view


def _delivered(job: _Job, phase: int, task: int, batches: Batches) -> Batches:
    for batch in batches:
        if np.any(batch[RECIPIENT].to_numpy() != job.keys[phase][task]):
            raise LpdataError(
                "Spark sent rows to another task than the one they were meant for, so the run was stopped. "
                "Use Apache Spark 3.5 or later, without plugins that change how it partitions"
            )
        yield conform(batch, job.phases[phase - 1].sends)


def _sent(job: _Job, phase: int, batches: Iterable[pa.RecordBatch], tally: Tally) -> Batches:
    for batch in filter(len, batches):
        with tally.timing("shuffle"):
            keys = job.keys[phase + 1][batch[RECIPIENT].to_numpy()]
            sent = conform(batch, job.phases[phase].sends).append_column(RECIPIENT, pa.array(keys))
            tally.shuffle_bytes += sent.nbytes
            yield sent

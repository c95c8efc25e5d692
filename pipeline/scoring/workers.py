"""Apply a function to batches of records on every core, in order and in bounded memory."""

import mmap
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, cycle

import pyarrow as pa

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.inputs.readers.rows import MAX_FILE_BYTES
from lpdata.pipeline.scoring.parts import even_parts

Function = Callable[[pa.RecordBatch], pa.RecordBatch]

SECONDS_ALONE = 0.25  # Workers take about this long to start, so a shorter job is done without them.
_SLOT_BYTES = 2 * MAX_FILE_BYTES  # Any batch fits, and the system backs only the part that is used.

_function: Function
_slots: Sequence[mmap.mmap]


def map_batches(function: Function, batches: Iterable[pa.RecordBatch], workers: int | None) -> Iterator[pa.RecordBatch]:
    """The function may be given a batch in several parts. Without a number of `workers`, each core gets one."""
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    parts = (part for batch in batches for part in even_parts(batch))
    may_fork = workers != 1 and not multiprocessing.current_process().daemon
    spent = 0.0
    for part in parts:
        if may_fork and spent > SECONDS_ALONE and (count := workers or _cores()) > 1:
            yield from _map_in_workers(function, chain([part], parts), count)
            return
        start = time.monotonic()
        result = function(part)
        spent += time.monotonic() - start
        yield result


def _cores() -> int:
    from joblib import cpu_count  # It heeds a container's limit, but is slow to import.

    return cpu_count()


def _map_in_workers(function: Function, batches: Iterator[pa.RecordBatch], workers: int) -> Iterator[pa.RecordBatch]:
    """Batches travel through slots of shared memory, because a pipe would cost as much again as reading them."""
    slots = [mmap.mmap(-1, _SLOT_BYTES) for _ in range(2 * workers)]
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (function, slots))
    pending: deque[Future[pa.RecordBatch]] = deque()
    failure = None
    try:
        for number in cycle(range(len(slots))):
            if len(pending) == len(slots):
                yield pending.popleft().result()
            try:
                batch = next(batches)
            except StopIteration:
                break
            except LpdataError as error:  # What was read before a bad file is answered first, as with one worker.
                failure = error
                break
            with pa.ipc.new_stream(pa.FixedSizeBufferWriter(pa.py_buffer(slots[number])), batch.schema) as writer:
                writer.write_batch(batch)
            pending.append(pool.submit(_work_on, number))
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise LpdataError("a worker process was killed, perhaps for lack of memory; try fewer workers") from None
    finally:
        pool.shutdown(cancel_futures=True)
    if failure:
        raise failure


def _start_worker(function: Function, slots: Sequence[mmap.mmap]) -> None:
    global _function, _slots
    _function = function
    _slots = slots
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(slot: int) -> pa.RecordBatch:
    return _function(pa.ipc.open_stream(pa.py_buffer(_slots[slot])).read_next_batch())

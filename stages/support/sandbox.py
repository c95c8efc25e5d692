"""Run native code on untrusted bytes in a child process, so that one page cannot take a worker down."""

import ctypes
import gc
import inspect
import logging
import mmap
import os
import resource
import signal
import sys
import traceback
import weakref
from collections.abc import Callable, Sequence
from enum import Enum
from itertools import accumulate, pairwise
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar

import pyarrow as pa

from lpdata.models.support.text import Utf8
from lpdata.stages.support.turns import Steps, in_turns

Result = TypeVar("Result")
Function = Callable[..., Steps[Result]] | Callable[..., Result]

_LEAST_SHARED_BYTES = 64 << 20  # address space only: the system backs just the part that is used
_PATIENCE = 20  # a payload that blocks, and so uses no CPU, is given this many times its CPU allowance
_MEMORY_ERROR_STATUS = 12
_PR_SET_PDEATHSIG = 1

_log = logging.getLogger(__name__)


class Failure(Enum):
    cpu_time = "cpu_time"
    memory = "memory"
    crash = "crash"  # a fatal signal or an exception


class Sandbox(Generic[Result]):
    """Applies `function` in a child that is forked on first use, and again after each failure.

    Load models and compile kernels before the first `map`: the child then inherits them, and no payload is
    charged for them. `function` may see a payload twice, and must not keep it. Memory is capped on Linux only.
    A generator function is run `in_turns`, and each of its steps gets `cpu_seconds`.
    """

    def __init__(self, function: Function[Result], cpu_seconds: float, memory_bytes: int) -> None:
        self.function = function
        self.cpu_seconds = cpu_seconds
        self.memory_bytes = memory_bytes
        self._child: _Child[Result] | None = None

    def map(self, payloads: Sequence[bytes | memoryview], *arguments: Sequence[Any]) -> list[Result | Failure]:
        """Returns an outcome for each payload, in order.

        As with the built-in `map`, the function gets a view of the payload and then an item of each of `arguments`.
        """
        outcomes: list[Result | Failure] = [Failure.crash] * len(payloads)
        pending = [(0, len(payloads))]
        while pending:
            start, stop = pending.pop()
            if start == stop:
                continue
            child = self._take_child(sum(map(len, payloads[start:stop])))
            results = child.run(payloads[start:stop], [values[start:stop] for values in arguments])
            if not isinstance(results, Failure):
                outcomes[start:stop] = results
                self._child = child
                continue
            # The child answers once for a whole batch, so the results before the culprit died with it.
            culprit = start + child.position
            outcomes[culprit] = results
            pending += [(culprit + 1, stop), (start, culprit)]
            if results is not Failure.cpu_time and (child.is_used or stop - start > 1):
                pending.append((culprit, culprit + 1))  # another payload may have leaked or corrupted memory
        return outcomes

    def close(self) -> None:
        """End the child now. It also ends when the sandbox is collected, or the parent dies."""
        if self._child:
            self._child.kill()
        self._child = None

    def _take_child(self, size: int) -> "_Child[Result]":
        """The sandbox gets its child back only after a whole answer, so an interrupt leaves no stale one."""
        child = self._child
        self._child = None
        if child and size <= len(child.shared):
            return child
        return _Child(self.function, self.cpu_seconds, self.memory_bytes, max(2 * size, _LEAST_SHARED_BYTES))


def payload_views(payloads: pa.DictionaryArray) -> list[memoryview]:
    """A view of each record's payload, without a copy. None of them may be null."""
    data, offsets = Utf8.of(payloads.dictionary)
    return [data.data[offsets[index] : offsets[index + 1]] for index in payloads.indices.to_pylist()]


class _Child(Generic[Result]):
    def __init__(self, function: Function[Result], cpu_seconds: float, memory_bytes: int, shared_bytes: int) -> None:
        self.shared = mmap.mmap(-1, shared_bytes)
        self.is_used = False
        self._cpu_seconds = cpu_seconds
        self._memory_bytes = memory_bytes
        self._position = _shared_integer()
        self._turns = _shared_integer()
        self._first_peak = _shared_integer()
        self._connection, childs_end = Pipe()
        parent = os.getpid()
        self._pid = os.fork()
        if not self._pid:
            self._live(function, childs_end, parent)
        childs_end.close()
        self.kill = weakref.finalize(self, _kill, self._pid, parent)

    @property
    def position(self) -> int:
        """The child is working on the payload at this position."""
        return self._position[0]

    def run(self, payloads: Sequence[bytes | memoryview], arguments: list[Sequence[Any]]) -> list[Result] | Failure:
        self.shared.seek(0)
        bounds = list(accumulate(map(self.shared.write, payloads), initial=0))
        self._position[0] = 0
        try:
            self._connection.send(list(zip(pairwise(bounds), *arguments, strict=True)))
            seen = self._turns[0]
            while not self._connection.poll(_PATIENCE * self._cpu_seconds):
                if seen == self._turns[0]:
                    self.kill()
                    return Failure.cpu_time
                seen = self._turns[0]
            answer = self._connection.recv()
        except (EOFError, OSError):
            return self._cause_of_death()
        if isinstance(answer, str):
            _log.info("A sandboxed function failed: %s", answer)
            return self._cause_of_death()
        self.is_used = True
        return answer

    def _cause_of_death(self) -> Failure:
        self.kill.detach()
        _, status, usage = os.wait4(self._pid, 0)
        status = os.waitstatus_to_exitcode(status)
        if status == -signal.SIGPROF:
            return Failure.cpu_time
        # Native code that is refused memory seldom says so: it aborts, or raises an error of its own.
        was_full = sys.platform == "linux" and (usage.ru_maxrss - self._first_peak[0]) * 1024 > self._memory_bytes / 2
        return Failure.memory if was_full or status == _MEMORY_ERROR_STATUS else Failure.crash

    def _live(self, function: Function[Result], connection: Connection, parent: int) -> NoReturn:
        status = 1
        try:
            _isolate(parent, connection.fileno(), self._memory_bytes)
            self._first_peak[0] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            shared = memoryview(self.shared).toreadonly()
            while True:
                requests = connection.recv()
                jobs = [_steps(function, shared[start:stop], *arguments) for (start, stop), *arguments in requests]
                results = in_turns(jobs, [stop - start for (start, stop), *_ in requests], self._begin_turn)
                signal.setitimer(signal.ITIMER_PROF, 0)
                connection.send(results)
        except MemoryError:
            status = _MEMORY_ERROR_STATUS
        except Exception:  # noqa: BLE001 (the process ends here, and only the parent can log)
            connection.send(traceback.format_exc())
        finally:
            os._exit(status)

    def _begin_turn(self, position: int) -> None:
        self._position[0] = position
        self._turns[0] += 1
        signal.setitimer(signal.ITIMER_PROF, self._cpu_seconds)


def _steps(function: Callable[..., Any], *arguments: Any) -> Steps[Any]:
    outcome = function(*arguments)
    return (yield from outcome) if inspect.isgenerator(outcome) else outcome


def _shared_integer() -> memoryview:
    return memoryview(mmap.mmap(-1, 8)).cast("q")


def _isolate(parent: int, own_descriptor: int, memory_bytes: int) -> None:
    gc.freeze()  # the parent's garbage is not ours to finalise, and visiting it would copy its pages
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in {int(entry.name) for entry in Path("/dev/fd").iterdir()} - {own_descriptor}:
        os.dup2(nowhere, descriptor)  # not closed, or an inherited object could write to a reused number
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for fatal in (signal.SIGPROF, signal.SIGTERM):
        signal.signal(fatal, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # elsewhere an orphan ends when it next uses its connection
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        cap = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE + memory_bytes
        _, most = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (cap if most == resource.RLIM_INFINITY else min(cap, most), most))
    if os.getppid() != parent:
        os._exit(1)


def _kill(child: int, parent: int) -> None:
    if os.getpid() == parent:  # a later fork inherits this finaliser
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

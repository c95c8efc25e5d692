"""Run a command, and watch what its processes use. Spark's JVM outlives its parent, so `wait` alone would miss it."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from lpdata.pipeline.corpus.manifest import Manifest

CORES = len(os.sched_getaffinity(0))
LPDATA = Path(sys.executable).with_name("lpdata")
KINDS = ("driver", "JVM", "daemon", "worker", "sandbox")

_SAMPLE_SECONDS = 0.2
_LINGER_SECONDS = 10
_KIND_OF_CHILD = {"driver": "worker", "JVM": "daemon", "daemon": "worker", "worker": "sandbox", "sandbox": "sandbox"}


@dataclass(frozen=True)
class Usage:
    wall: float  # seconds
    cpu: float
    cpu_by_kind: dict[str, float]
    megabytes_by_kind: dict[str, float]  # resident, in the largest process of the kind


def measure(command: Sequence[object], cores: int = CORES) -> Usage:
    """If the command fails, this exits with the end of its messages."""
    arguments = list(map(str, command))
    confine = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=messages, preexec_fn=confine) as process:
            watcher = _Watcher(psutil.Process(process.pid))
            watcher.start()
            _, status, reaped = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
        watcher.finish()
        if status:
            messages.seek(0)
            sys.exit(f"{messages.read()[-2000:].decode(errors='replace')}\nfailed: {shlex.join(arguments)}")
    cpu_by_kind: dict[str, float] = defaultdict(float)
    for seen, kind in watcher.kinds.items():
        cpu_by_kind[kind] += watcher.cpu.get(seen, 0)
    cpu = max(sum(cpu_by_kind.values()), reaped.ru_utime + reaped.ru_stime)  # samples miss the end of a short command
    return Usage(wall, cpu, cpu_by_kind, watcher.megabytes)


def measure_run(inputs: Path, output: Path, *options: str, cores: int = CORES) -> tuple[Usage, Manifest]:
    """Measure `lpdata run` from nothing. Its output stays until the next run."""
    shutil.rmtree(output, ignore_errors=True)
    usage = measure([LPDATA, "run", inputs, "--output", output, *options], cores)
    return usage, Manifest.model_validate_json((output / "dumps/local/manifest.json").read_bytes())


class _Watcher(threading.Thread):
    def __init__(self, root: psutil.Process) -> None:
        super().__init__(daemon=True)
        self.kinds = {root: "driver"}
        self.cpu: dict[psutil.Process, float] = {}
        self.megabytes: dict[str, float] = defaultdict(float)
        self._root = root
        self._finished = threading.Event()

    def run(self) -> None:
        while not self._finished.wait(_SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                for process in self._root.children(recursive=True):  # parents come before their children
                    self.kinds[process] = self._kind(process)
            self._sample()

    def finish(self) -> None:
        """Wait for what the command left behind, so that it is counted, and does not slow the next one."""
        self._finished.set()
        self.join()
        deadline = time.monotonic() + _LINGER_SECONDS
        while self._sample() and time.monotonic() < deadline:
            time.sleep(_SAMPLE_SECONDS / 4)

    def _kind(self, process: psutil.Process) -> str:
        if process.name() in ("java", "bash"):  # spark-submit is a script that becomes the JVM
            return "JVM"
        return _KIND_OF_CHILD[self.kinds.get(process.parent(), "driver")]

    def _sample(self) -> bool:
        """Note what each process has used, and return whether any is alive."""
        alive = False
        for process, kind in self.kinds.items():
            with suppress(psutil.NoSuchProcess), process.oneshot():
                if process.is_running():
                    self.cpu[process] = sum(process.cpu_times()[:2])
                    self.megabytes[kind] = max(self.megabytes[kind], process.memory_info().rss / 2**20)
                    alive |= process.status() != psutil.STATUS_ZOMBIE
        return alive

"""Start the real command, and read what it leaves."""

import io
import json
import os
import subprocess
import sys
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import psutil
import pyarrow.parquet as pq

from tests.servers import CREDENTIALS, wait_until

LPDATA = Path(sys.executable).with_name("lpdata")
PUBLISHED = ("corpus/*.parquet", "dumps/*.parquet", "index/*.parquet")
LONGEST_RUN_SECONDS = 600


def family(pid):
    """A process and its descendants."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def has_argument(process, argument):
    with suppress(psutil.NoSuchProcess):  # Spark's launchers can leave a zombie shell
        return argument in process.cmdline()
    return False


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Run:
    def __init__(self, command, log):
        self._log, self._orphans = log, []
        environment = os.environ | {"XDG_CACHE_HOME": str(log.parent / "cache")}
        with log.open("w") as file:
            self.process = subprocess.Popen(command, cwd=log.parent, env=environment, stdout=file, stderr=file)

    @property
    def log(self):
        return self._log.read_text()

    def until(self, condition, what):
        def reached():
            assert self.process.poll() is None, f"the run ended before {what}:\n{self.log[-4000:]}"
            return condition()

        return wait_until(reached, what, LONGEST_RUN_SECONDS)

    def ends(self, status=0):
        """Its last line."""
        assert self.process.wait(LONGEST_RUN_SECONDS) == status, self.log[-4000:]
        assert CREDENTIALS["AWS_SECRET_ACCESS_KEY"] not in self.log
        return self.log.splitlines()[-1]

    def has_workers(self):
        return any(has_argument(process, "pyspark.daemon") for process in family(self.process.pid))

    def kill_driver(self):
        """Spark and its workers are left to notice."""
        self._orphans = family(self.process.pid)
        self.process.kill()
        self.process.wait()

    def kill(self):
        """As when the machine is taken away."""
        kill_all(family(self.process.pid) if self.process.poll() is None else self._orphans)
        self.process.wait()


class Output:
    def __init__(self, address, storage, seen_at=None):
        """`seen_at` is where the test finds it, if the command has other mounts."""
        self.address, self.storage, self._root = str(address), storage, str(seen_at or address)

    def paths(self, *patterns):
        paths = (entry.address.removeprefix(f"{self._root}/") for entry in self.storage.list(self._root))
        return [path for path in paths if any(fnmatch(path, pattern) for pattern in patterns)]

    def read(self, path):
        return self.storage.read(f"{self._root}/{path}")

    def manifest(self, dump):
        return json.loads(self.read(f"dumps/{dump}/manifest.json"))

    def rows(self, *patterns):
        """By folder, since the number of files may follow the number of cores. Fails on a half-written file."""
        folders = {}
        for path in self.paths(*patterns):
            rows = pq.read_table(io.BytesIO(self.read(path))).to_pylist()
            folders.setdefault(path.rpartition("/")[0], []).extend(rows)
        return folders

    def result(self, dump):
        """All that must be the same however the dump came about."""
        manifest = self.manifest(dump)
        assert [path for path in self.paths(*PUBLISHED) if dump in path] == sorted(manifest["files"])
        assert not self.paths("_staging/publish.json")
        counts = {key: manifest[key] for key in ("records", "kept", "dropped", "counts", "shards", "revision")}
        return counts, self.rows(*manifest["files"])

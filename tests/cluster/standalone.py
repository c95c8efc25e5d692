"""A standalone Spark cluster on loopback, whose workers cannot see the checkout or the driver's own files."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.request import urlopen

import psutil
import pyspark

from tests.cluster.runs import family, has_argument, kill_all
from tests.servers import CREDENTIALS, HOST, answers, free_port, wait_until

CHECKOUT = Path(__file__).parents[2]
SPARK_HOME = Path(os.environ.get("SPARK_HOME") or pyspark.__path__[0])
SOURCES = [CHECKOUT / name for name in ("pipeline", "stages", "models", "conf", "scripts")]
WORKER_HOSTS = [HOST, "localhost"]  # Spark speculates only on a host of another name
WORKERS = len(WORKER_HOSTS)
EXECUTOR_CLASS = "org.apache.spark.executor.CoarseGrainedExecutorBackend"


def with_empty_disks(folders, command, size="1m"):
    """The command, in a mount namespace where each folder is a new file system. That takes no privileges."""
    mounts = "".join(f"mount -t tmpfs -o size={size} tmpfs {shlex.quote(str(folder))} && " for folder in folders)
    return ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", mounts + 'exec "$@"', "sh", *command]


class Standalone(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.driver_only = folder, folder / "driver-only"
        self._port, self._web_port = free_port(), free_port()
        self.url = f"spark://{HOST}:{self._port}"
        self._workers = []

    def __enter__(self):
        self.driver_only.mkdir()
        try:
            self._start("master", "master.Master", HOST, ["--port", self._port, "--webui-port", self._web_port])
            wait_until(lambda: answers(self._web_port, "/json/"), "the master")
            for number, host in enumerate(WORKER_HOSTS):
                name = f"worker-{number}"
                options = ["--cores", 1, "--memory", "2g", "--webui-port", 0, "--work-dir", self.folder / name]
                self._workers.append(self._start(name, "worker.Worker", host, [*options, self.url]))
            wait_until(lambda: self.state()["aliveworkers"] == WORKERS, "the workers")
        except BaseException:
            self.close()
            raise
        return self

    def state(self):
        with urlopen(f"http://{HOST}:{self._web_port}/json/") as reply:
            return json.load(reply)

    def executors(self):
        """A worker's other children include the zombie shell that its launcher can leave."""
        children = [child for worker in self._workers for child in psutil.Process(worker.pid).children()]
        return [child for child in children if has_argument(child, EXECUTOR_CLASS)]

    def executor_logs(self):
        """For each worker."""
        return [list(self.folder.glob(f"worker-{number}/*/*/stderr")) for number in range(WORKERS)]

    def submit_command(self, archive):
        """The line of docs/cluster.md, with the shipped config scaled down to one core a worker."""
        settings = {
            "spark.executor.cores": 1,
            "spark.executor.memory": "1g",
            "spark.driver.memory": "1g",
            "spark.cores.max": WORKERS,
            "spark.default.parallelism": WORKERS,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.log.level": "INFO",
            "spark.ui.enabled": "false",
            "spark.driver.host": HOST,
            "spark.pyspark.driver.python": sys.executable,
        }
        return [
            SPARK_HOME / "bin/spark-submit",
            *("--master", self.url, "--properties-file", CHECKOUT / "conf/spark/standalone.conf"),
            *("--archives", f"{archive}#environment"),
            *(f"--conf={key}={value}" for key, value in settings.items()),
        ]

    def _start(self, name, role, host, arguments):
        environment = CREDENTIALS | {
            **{key: os.environ[key] for key in ("PATH", "JAVA_HOME") if key in os.environ},
            "HOME": str(self.driver_only),
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_LOCAL_IP": HOST,
            "SPARK_LOCAL_HOSTNAME": host,
            "SPARK_LOCAL_DIRS": str(self.folder / f"{name}-shuffle"),
            "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", host, *arguments]
        command = with_empty_disks([*SOURCES, self.driver_only], map(str, command))
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        self.callback(process.wait)
        self.callback(lambda: kill_all(family(process.pid)))
        return process

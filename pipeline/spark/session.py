"""Start Spark: on this machine, on a given master, or as spark-submit has set it up."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from lpdata.models.support.errors import InputError, LpdataError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_LEAST_JAVA = 17
_REQUIRED = {
    "spark.sql.adaptive.enabled": "false",  # it would merge partitions, and tasks go by their partition's number
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4096",
    "spark.python.worker.reuse": "true",  # or each task would load the models anew
    "spark.executorEnv.PYTHONSAFEPATH": "1",  # a `pipeline.py` in the working folder must not shadow ours
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
}


def check_java() -> None:
    if _submitted():
        return
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=home and f"{home}/bin")
    if not java:
        where = f"JAVA_HOME ({home})" if home else "the PATH"
        raise InputError(f"Spark needs Java {_LEAST_JAVA} or later, and there is no java in {where}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    if not (found := re.search(r'version "(?:1\.)?(\d+)', banner)) or int(found[1]) < _LEAST_JAVA:
        raise InputError(f"Spark needs Java {_LEAST_JAVA} or later, and {java} is older or does not run")


@contextmanager
def spark_session(master: str | None, log: Path) -> Iterator["SparkSession"]:
    """A session that the caller already has is used as it is, and left running."""
    from pyspark.errors import PySparkRuntimeError
    from pyspark.sql import SparkSession

    try:
        running = SparkSession.active()  # `getActiveSession` misses one that another thread started
    except PySparkRuntimeError:
        running = None
    if running:
        yield running
        return
    builder = SparkSession.builder.appName("lpdata").config(map={**_own_settings(master), **_REQUIRED})
    try:
        with _output_to(log):
            session = builder.getOrCreate()
    except Exception as error:  # Py4J and PySpark share no narrower base class
        cause = re.search(r"Exception: (.*)", str(error))
        raise LpdataError(f"Spark did not start: {cause[1] if cause else error}; see {log}") from error
    try:
        yield session
    finally:
        session.stop()


def _submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _own_settings(master: str | None) -> dict[str, str]:
    if _submitted():
        return {"spark.master": master} if master else {}
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings = {"spark.ui.showConsoleProgress": "false", "spark.master": master or "local[*,3]"}
    if settings["spark.master"].startswith("local"):
        # A machine that also runs other Spark jobs has these set, for another Python and another version of Spark.
        os.environ["PYSPARK_PYTHON"] = sys.executable
        os.environ.pop("SPARK_HOME", None)
        settings |= {
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.memory": f"{1024 + 256 * (os.cpu_count() or 1)}m",
            "spark.driver.maxResultSize": "0",
            "spark.driver.extraJavaOptions": "-XX:+UseParallelGC -XX:TieredStopAtLevel=1",
        }
    return settings


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """The JVM, and through it every local worker, inherits the log in place of stdout and stderr."""
    log.parent.mkdir(parents=True, exist_ok=True)
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        with log.open("wb") as file:
            for descriptor in saved:
                os.dup2(file.fileno(), descriptor)
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)

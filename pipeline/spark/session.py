"""Start Spark: on this machine, on a given master, or as spark-submit has set it up."""

import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.spark.java import check_pair, installed_java

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_SQL_SETTINGS = {
    "spark.sql.adaptive.enabled": "false",  # it would merge partitions, and tasks go by their partition's number
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4096",
    "spark.sql.execution.arrow.useLargeVarTypes": "false",  # the kernels read 32-bit offsets
}
_STARTING_SETTINGS = {
    "spark.python.worker.reuse": "true",  # or each task would load the models anew
    "spark.executorEnv.PYTHONSAFEPATH": "1",  # a file in the working folder must not shadow a library
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
}


def check_java() -> None:
    """Under spark-submit, Java is already running, and is checked when the session is first used."""
    if not _submitted():
        check_pair(version("pyspark"), installed_java())


@contextmanager
def spark_session(master: str | None, log: Path) -> Iterator["SparkSession"]:
    """A session that the caller already has is borrowed: it gets its own settings back, and is left running."""
    running = _running_session()
    with _borrowed(running) if running else _started(master, log) as session:
        if session.version.startswith("3.") and (running or _submitted()):
            query = "SELECT java_method('java.lang.System', 'getProperty', 'java.specification.version')"
            check_pair(session.version, int(session.sql(query).collect()[0][0].removeprefix("1.")))
        yield session


def _running_session() -> "SparkSession | None":
    from pyspark.errors import PySparkRuntimeError
    from pyspark.sql import SparkSession

    try:
        return SparkSession.active()  # `getActiveSession` misses one that another thread started
    except PySparkRuntimeError:
        return None


@contextmanager
def _borrowed(session: "SparkSession") -> Iterator["SparkSession"]:
    if "connect" in type(session).__module__.split("."):
        raise InputError("A run needs a SparkContext, which Spark Connect does not give. Use spark-submit.")
    if (session.conf.get("spark.python.worker.reuse", None) or "true").lower() != "true":
        logging.getLogger(__name__).warning(
            "Every task will load the models anew. Start your Spark session with spark.python.worker.reuse=true."
        )
    earlier = {key: session.conf.get(key, None) for key in _SQL_SETTINGS}
    try:
        for key, wanted in _SQL_SETTINGS.items():
            session.conf.set(key, wanted)
        yield session
    finally:
        for key, value in earlier.items():
            if value is None:
                session.conf.unset(key)
            else:
                session.conf.set(key, value)


@contextmanager
def _started(master: str | None, log: Path) -> Iterator["SparkSession"]:
    from pyspark.sql import SparkSession

    own_settings = _own_settings(master)
    builder = SparkSession.builder.appName("lpdata").config(map={**own_settings, **_SQL_SETTINGS, **_STARTING_SETTINGS})
    with _interrupt_handler_restored():
        try:
            with _environment_for(own_settings.get("spark.master", "")), _output_to(log):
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
    settings = {"spark.ui.showConsoleProgress": "false", "spark.master": master or "local[*,3]"}
    if settings["spark.master"].startswith("local"):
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
def _environment_for(master: str) -> Iterator[None]:
    """PySpark reads these variables only while it starts, so afterwards the caller gets its own back."""
    earlier = dict(os.environ)
    if not _submitted():
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        if master.startswith("local"):
            # A machine that also runs other Spark jobs has these set, for another Python and another version of Spark.
            os.environ["PYSPARK_PYTHON"] = sys.executable
            os.environ.pop("SPARK_HOME", None)
    try:
        yield
    finally:
        for name in os.environ.keys() - earlier.keys():
            del os.environ[name]
        os.environ.update(earlier)


@contextmanager
def _interrupt_handler_restored() -> Iterator[None]:
    """PySpark installs a handler for Ctrl-C, which would outlive its session and then fail."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)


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

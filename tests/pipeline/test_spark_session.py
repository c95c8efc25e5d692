import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.spark import session as starting
from lpdata.pipeline.spark.session import check_java, spark_session


def test_the_callers_session_is_used_and_left_running_from_any_thread(spark, tmp_path):
    def borrow():
        with spark_session(None, tmp_path / "spark.log") as session:
            return session.sparkContext

    with ThreadPoolExecutor() as threads:
        assert threads.submit(borrow).result() is spark.sparkContext
    assert spark.range(3).count() == 3


def test_the_callers_session_gets_a_runs_settings_and_then_its_own_back(spark, tmp_path):
    keys = ("spark.sql.session.timeZone", "spark.sql.adaptive.enabled")
    try:
        spark.conf.set(keys[0], "Asia/Seoul")
        spark.conf.unset(keys[1])
        with pytest.raises(KeyboardInterrupt), spark_session(None, tmp_path / "spark.log"):
            assert list(map(spark.conf.get, keys)) == ["UTC", "false"]
            raise KeyboardInterrupt
        assert list(map(spark.conf.get, keys)) == ["Asia/Seoul", "true"]
    finally:
        spark.conf.set(keys[0], "UTC")
        spark.conf.set(keys[1], "false")


@pytest.mark.parametrize(
    ("spark_version", "java", "is_refused"), [("3.5.3", 17, 0), ("3.5.3", 21, 1), ("4.0.1", 21, 0)]
)
def test_spark_3_is_refused_on_too_new_a_java(tmp_path, monkeypatch, spark_version, java, is_refused):
    program = tmp_path / "bin/java"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\necho 'openjdk version \"{java}.0.2\"' >&2\n")
    program.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setattr(starting, "version", lambda _: spark_version)
    with pytest.raises(InputError, match="Name Java 17") if is_refused else nullcontext():
        check_java()


CALLER = """
import os, pathlib, signal, sys
from lpdata.pipeline.spark.session import spark_session

def state():
    return dict(os.environ), signal.getsignal(signal.SIGINT), os.fstat(1).st_ino, os.fstat(2).st_ino

import pyspark.sql
os.environ.update(SPARK_HOME="/another/spark", PYSPARK_PYTHON="/another/python")
before = state()
with spark_session("local[1]", pathlib.Path(sys.argv[1])) as session:
    assert session.sparkContext.range(3, numSlices=1).map(str).collect() == ["0", "1", "2"]
assert state() == before
"""


def test_starting_spark_leaves_the_caller_as_it_was(tmp_path):
    caller = subprocess.run(
        [sys.executable, "-c", CALLER, tmp_path / "log"], capture_output=True, text=True, check=False
    )
    assert (caller.returncode, caller.stdout, caller.stderr) == (0, "", "")

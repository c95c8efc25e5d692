"""Rows reach the tasks that they are addressed to, on Spark and in this process alike."""

from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from lpdata import InputError, LpdataError
from lpdata.pipeline.spark import Engine, Phase
from lpdata.pipeline.spark.in_process import InProcess
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.routing import partition_keys, sender_count

ROWS = pa.schema([("sender", pa.int64()), ("recipient", pa.int64())])


@pytest.fixture(scope="module")
def tasks(spark):
    spark.sparkContext.addPyFile(str(Path(__file__).with_name("engine_tasks.py")))
    return import_module("engine_tasks")


@pytest.fixture
def engine(spark, tmp_path):
    with Engine(None, tmp_path / "spark.log", Progress(silent=True)) as engine:
        yield engine


def all_to_all(tasks, senders, recipients):
    return (
        Phase("send", senders, partial(tasks.send_to_all, recipients), ROWS, sorted_by=["sender"]),
        Phase("receive", recipients, partial(tasks.check_arrivals, senders)),
    )


@pytest.mark.parametrize(("senders", "recipients"), [(37, 5), pytest.param(2048, 1024, marks=pytest.mark.cluster)])
def test_each_task_gets_its_rows_in_order(tasks, engine, senders, recipients):
    assert engine.run(*all_to_all(tasks, senders, recipients)).counts == {"right": recipients}


def test_a_job_in_this_process_does_the_same(tasks):
    assert InProcess().run(*all_to_all(tasks, 37, 5)).counts == {"right": 5}


def test_rows_that_go_astray_stop_the_job(tasks, engine, monkeypatch):
    monkeypatch.setattr("lpdata.pipeline.spark.engine.partition_keys", lambda count: np.roll(partition_keys(count), 1))
    with pytest.raises(LpdataError, match="sent rows to another task"):
        engine.run(*all_to_all(tasks, 1, 2))


def test_a_tasks_error_reaches_the_caller_as_it_was_raised(tasks, engine):
    with pytest.raises(InputError) as raised:
        engine.run(Phase("refuse", 1, tasks.refuse))
    assert str(raised.value) == 'the file "가.warc" is wrong:\nmend it'


def test_a_whole_dumps_shuffle_has_a_tenth_of_the_blocks_and_no_idle_core():
    assert 1024 <= sender_count(22_000, 1024) <= 22_000 / 10
    assert sender_count(5, 1024) == 5

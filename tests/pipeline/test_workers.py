import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lpdata
from lpdata.pipeline.inputs.readers.rows import Row, batches
from lpdata.pipeline.scoring import parts, workers
from lpdata.pipeline.scoring.reading import read_texts
from tests import run_kit
from tests.corpus_kit import article, succeeded

KILLED_PARENT = """
from lpdata.pipeline.scoring import workers
from lpdata.pipeline.scoring.reading import read_texts
workers.SECONDS_ALONE = -1
batches = [*read_texts(["text"])] * 9
results = workers.map_batches(lambda batch: batch, batches, 2)
next(results)
print(flush=True)
input()
"""


@pytest.fixture(autouse=True)
def _fork_at_once(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_ALONE", -1)


def numbered(count):
    return (next(read_texts(["text"])).append_column("number", pa.array([number])) for number in range(count))


def with_process(batch):
    time.sleep(0.02 if batch["number"][0].as_py() % 5 == 0 else 0)
    return batch.append_column("process", pa.array([os.getpid()]))


def test_batches_come_back_in_order_from_several_processes():
    table = pa.Table.from_batches(workers.map_batches(with_process, numbered(40), 3))
    assert table["number"].to_pylist() == list(range(40))
    assert len(set(table["process"].to_pylist()) - {os.getpid()}) > 1


def test_a_slow_reader_of_the_results_holds_the_input_back_and_may_stop():
    source = numbered(1000)
    results = workers.map_batches(with_process, source, 2)
    next(results)
    results.close()
    assert next(source)["number"][0].as_py() < 10
    assert not multiprocessing.active_children()


def test_what_was_read_before_a_bad_file_is_answered():
    def source():
        yield from numbered(3)
        raise lpdata.InputError("bad file")

    answered = []
    with pytest.raises(lpdata.InputError, match="bad file"):
        answered.extend(workers.map_batches(with_process, source(), 2))
    assert len(answered) == 3


def test_a_workers_error_is_raised_as_it_is():
    def refuse(_):
        raise lpdata.InputError("bad model")

    with pytest.raises(lpdata.InputError, match="bad model"):
        list(workers.map_batches(refuse, numbered(3), 2))


def test_a_killed_worker_is_reported():
    with pytest.raises(lpdata.LpdataError, match="was killed"):
        list(workers.map_batches(lambda _: os.kill(os.getpid(), signal.SIGKILL), numbered(3), 2))


def test_workers_end_when_their_parent_is_killed():
    command = [sys.executable, "-c", KILLED_PARENT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children()) == 2
        parent.kill()
        assert parent.communicate(timeout=60) == (b"", None)  # The pipe closes with the last worker.


@pytest.mark.parametrize("command", ["extract", "score"])
def test_a_command_prints_the_same_with_any_number_of_workers(demo_crawl, command):
    alone, shared = (succeeded(run_kit.lpdata(command, demo_crawl, "--workers", count)).stdout for count in (1, 2))
    assert alone == shared != ""


def test_one_large_batch_of_text_is_shared_out(monkeypatch):
    monkeypatch.setattr(parts, "_TEXT_BYTES", 4000)
    texts = [article(seed) for seed in range(50)]
    assert lpdata.score(texts, workers=2) == lpdata.score(texts, workers=1)


@given(st.lists(st.sampled_from([b"%PDF-1.7 ", b"<p>", b"\0"]), min_size=1, max_size=60))
def test_parts_hold_every_record_once_and_only_their_own_payloads(starts):
    rows = [Row(number).with_body(memoryview(start + b"%d" % number), None) for number, start in enumerate(starts)]
    (records,) = batches(iter(rows))
    found = list(parts.even_parts(records))
    assert [row for part in found for row in part.to_pylist()] == records.to_pylist()
    for part in found:
        assert part["media_type"].to_pylist().count("application/pdf") <= 8
        assert b"".join(part["payload"].dictionary.to_pylist()) == b"".join(part["payload"].drop_null().to_pylist())

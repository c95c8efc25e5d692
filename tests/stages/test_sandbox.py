import ctypes
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from lpdata.stages.support.sandbox import Failure, Sandbox

MEMORY = 64 << 20
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process limits")
leaked = []


def obey(payload):
    match bytes(payload):
        case b"spin":
            sum(range(10**15))  # one native call, which no Python signal handler can interrupt
        case b"work":
            start = time.process_time()
            while time.process_time() - start < 0.05:
                pass
        case b"block":
            time.sleep(1000)
        case b"allocate":
            bytearray(2 * MEMORY)
        case b"leak":
            leaked.append(bytearray(MEMORY * 2 // 3))
        case b"fill and abort":
            leaked.append(b"x" * (MEMORY * 3 // 4))
            os.abort()
        case b"segfault":
            ctypes.string_at(0)
        case b"raise":
            raise ValueError("no such page")
        case b"pid":
            return os.getpid()
    return bytes(payload).upper()


def run(sandbox, *payloads):
    return sandbox.map(payloads)


def obey_in_steps(payload):
    yield
    result = obey(payload)
    yield
    return result


@pytest.fixture(params=[obey, obey_in_steps])
def sandbox(request):
    sandbox = Sandbox(request.param, cpu_seconds=0.2, memory_bytes=MEMORY)
    yield sandbox
    sandbox.close()


def test_results_come_in_order(sandbox):
    assert run(sandbox) == []
    assert run(sandbox, b"") == [b""]
    assert run(sandbox, b"", memoryview(b"abc")[1:]) == [b"", b"BC"]


@pytest.mark.parametrize(
    ("payload", "failure"),
    [
        (b"spin", Failure.cpu_time),
        (b"segfault", Failure.crash),
        (b"raise", Failure.crash),
        pytest.param(b"allocate", Failure.memory, marks=linux_only),
        pytest.param(b"fill and abort", Failure.memory, marks=linux_only),
    ],
)
def test_a_bad_payload_costs_only_itself(sandbox, payload, failure):
    assert run(sandbox, b"a", payload, b"b", payload) == [b"A", failure, b"B", failure]
    assert run(sandbox, b"c") == [b"C"]


def test_a_payload_that_blocks_is_given_up():
    assert run(Sandbox(obey, 0.04, MEMORY), b"block", b"a") == [Failure.cpu_time, b"A"]


def test_the_time_cap_is_for_each_payload(sandbox):
    assert run(sandbox, *[b"work"] * 6) == [b"WORK"] * 6


def test_a_payload_is_not_blamed_for_an_earlier_leak(sandbox):
    assert run(sandbox, b"leak", b"leak", b"leak") == [b"LEAK"] * 3


def test_one_child_serves_every_batch_until_it_is_closed(sandbox):
    [child] = run(sandbox, b"pid")
    assert run(sandbox, b"pid") == [child] != [os.getpid()]
    sandbox.close()
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_a_child_that_was_killed_while_idle_costs_no_payload(sandbox):
    os.kill(*run(sandbox, b"pid"), signal.SIGKILL)
    assert run(sandbox, b"a") == [b"A"]


def test_a_sandbox_outlives_the_thread_that_first_used_it(sandbox):
    thread = threading.Thread(target=run, args=(sandbox, b"a"))
    thread.start()
    thread.join()
    assert run(sandbox, b"b") == [b"B"]


def test_a_batch_may_outgrow_the_shared_memory():
    sandbox = Sandbox(len, 1, MEMORY)
    assert run(sandbox, b"a") + run(sandbox, bytes(70 << 20)) == [1, 70 << 20]


def test_the_child_neither_holds_nor_writes_to_the_parents_sockets():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        sandbox = Sandbox(lambda payload: os.write(ours.fileno(), payload), 1, MEMORY)
        run(sandbox, b"noise")
        ours.close()
        theirs.settimeout(30)
        assert theirs.recv(10) == b""


@linux_only
def test_a_busy_child_dies_with_its_parent(tmp_path):
    os.mkfifo(tmp_path / "alive")
    program = f"""
import os, time
from lpdata.stages.support.sandbox import Sandbox
def linger(payload):
    os.write(os.open({str(tmp_path / "alive")!r}, os.O_WRONLY), b"!")
    time.sleep(100)
Sandbox(linger, 100, 1 << 26).map([b""])
"""
    parent = subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parents[2])
    with (tmp_path / "alive").open("rb", buffering=0) as alive:
        assert alive.read(1) == b"!"
        parent.kill()
        parent.wait()
        assert select.select([alive], [], [], 30)[0]
        assert alive.read(1) == b""

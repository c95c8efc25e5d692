"""A full disk, an S3 server that goes down, and a Common Crawl that misbehaves."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cluster.crawl import SHARDS
from tests.cluster.runs import LPDATA, PUBLISHED, Output
from tests.cluster.standalone import with_empty_disks
from tests.servers import Fault, Minio

pytestmark = pytest.mark.cluster


@pytest.fixture
def small_disk(scene):
    """Puts the output on a file system of 16 MB. Yields the launcher that sees it, and a path to it from here."""
    (disk := scene.folder / "disk").mkdir()
    command = with_empty_disks([disk], ["sh", "-c", "echo; exec cat"], size="16m")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        seen_from_here = Path(f"/proc/{holder.pid}/root{disk}")
        scene.output = Output(disk / "output", scene.output.storage, seen_from_here / "output")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield [*enter, f"--wd=/proc/{holder.pid}/root{scene.folder}", LPDATA], seen_from_here


def fill(disk):
    with suppress(OSError), (disk / "ballast").open("ab", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))


def test_a_full_disk(scene, small_disk, undisturbed):
    launcher, disk = small_disk
    with scene.holding(scene.server, scene.shards[-1]):
        run = scene.start(launcher=launcher)
        run.until(lambda: scene.extracted() == SHARDS - 1, "the other shards")
        fill(disk)
    assert "the disk is full" in run.ends(1)
    assert "Traceback" not in run.log
    assert not scene.output.paths(*PUBLISHED)

    (disk / "ballast").unlink()
    scene.start(launcher=launcher).ends()
    assert scene.result() == undisturbed.result()
    assert scene.downloads()[:-1] == [1] * (SHARDS - 1)

    rerun = scene.start("--set", "domain.keep=law", launcher=launcher)
    rerun.until(lambda: len(scene.output.paths("work/*/select-*/done-*")) == 2, "the new selection")
    fill(disk)
    assert "the disk is full" in rerun.ends(1)
    assert scene.result() == undisturbed.result()


def test_a_long_s3_outage_fails_the_run_and_a_short_one_does_not(scene, undisturbed):
    s3 = scene.enter_context(Minio(scene.folder))
    scene.use_s3(s3)
    with scene.holding(scene.server, scene.shards[-1]):
        run = scene.start("--set", "storage.patience_seconds=2")
        run.until(lambda: scene.extracted() == SHARDS - 1, "the other shards")
        s3.kill()
    assert "no answer from S3" in run.ends(1)
    assert "Traceback" not in run.log

    s3.start()
    run = scene.start()
    run.until(lambda: scene.output.paths("work/*/clean-*.parquet"), "the first cleaned file")
    s3.kill()
    time.sleep(2 * scene.config["storage"]["lease_seconds"])
    s3.start()
    run.ends()
    assert scene.result() == undisturbed.result()
    assert scene.downloads()[:-1] == [1] * (SHARDS - 1)


def test_a_shard_that_stays_unreachable(scene, undisturbed):
    server, (dead, throttled, broken, *healthy) = scene.server, scene.shards
    server.always[dead] = Fault(503)
    server.faults[throttled] += [Fault(503), Fault(403)]
    server.always[broken] = Fault(cut=50_000)
    scene.config["storage"] |= {"throttled_patience_seconds": 5, "requests_per_second": 4}

    assert f"{dead} (" in scene.start().ends(1)
    assert scene.extracted() == SHARDS - 1
    assert not scene.output.paths(*PUBLISHED)
    assert [request.range for request in server.requests_for(broken)] == [None, "bytes=50000-", "bytes=100000-"]
    times = [request.time for request in server.requests if request.path in scene.shards]
    assert len(times) <= 4 * (times[-1] - times[0]) + 4

    scene.start("--set", "run.max_unreachable_shards=1").ends()
    assert list(scene.manifest()["unreachable"]) == [dead]

    del server.always[dead]
    scene.start().ends()
    assert scene.result() == undisturbed.result()
    assert scene.downloads()[1:] == [3, 3, *[1] * len(healthy)]

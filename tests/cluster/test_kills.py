"""After kill -9, the same command finishes the job."""

import os
import random
import time

import pytest

from tests.cluster.crawl import SHARDS
from tests.cluster.runs import PUBLISHED
from tests.servers import Relay

pytestmark = pytest.mark.cluster
RANDOM_KILLS = int(os.environ.get("RANDOM_KILLS", "0"))
KILLS_PER_CORPUS = 4


def test_kills_while_extracting_cleaning_and_publishing(scene, minio, undisturbed):
    scene.use_s3(minio)
    relay = scene.enter_context(Relay(minio))
    scene.config["storage"]["endpoint_url"] = relay.url

    with scene.holding(scene.server, scene.shards[2]):
        run = scene.start()
        run.until(lambda: scene.extracted() == SHARDS - 1, "the other shards")
        run.kill()

    run = scene.start()
    run.until(lambda: scene.output.paths("work/*/clean-*.parquet"), "the first cleaned file")
    run.kill_driver()
    assert not scene.output.paths(*PUBLISHED)

    last_file = f"{scene.output.address}/{undisturbed.output.paths('corpus/*')[-1]}"
    with scene.holding(relay, last_file.removeprefix("s3://")) as held:
        run = scene.start()
        run.until(lambda: held() and scene.output.paths("corpus/*"), "half of the corpus")
        run.kill()
        assert scene.output.rows(*PUBLISHED)
        assert not scene.output.paths("dumps/*/manifest.json")

        scene.start().ends()
        assert scene.result() == undisturbed.result()
    assert scene.downloads() == [1, 1, 2, *[1] * (SHARDS - 3)]


@pytest.mark.parametrize("seed", range(RANDOM_KILLS // KILLS_PER_CORPUS))
def test_kills_at_random_moments(scene, minio, undisturbed, seed):
    """A moment is a pause after so many files have appeared, which covers the whole run however busy the machine."""
    if seed % 2:
        scene.use_s3(minio)
    choices, seen, unfinished = random.Random(seed), set(), []
    files = len(undisturbed.output.paths("work/*/*")) + len(undisturbed.manifest()["files"])  # the last ones staged
    for moment in sorted(choices.choices(range(1, files + 1), k=KILLS_PER_CORPUS)):
        unfinished.append(SHARDS - scene.extracted())
        run = scene.start()
        run.until(run.has_workers, "Spark's workers")
        run.until(lambda: seen.update(scene.output.paths("work/*/*", "_staging/*")) or len(seen) >= moment, "files")  # noqa: B023
        time.sleep(choices.uniform(0, 0.2))
        assert run.process.poll() is None
        choices.choice([run.kill, run.kill_driver])()
        print(f"Killed at {len(seen)} of {files} files, after: {run.log.splitlines()[-1:]}")
        scene.output.rows(*PUBLISHED)

    unfinished.append(SHARDS - scene.extracted())
    scene.start().ends()
    assert scene.result() == undisturbed.result()
    assert sum(scene.downloads()) <= sum(unfinished)

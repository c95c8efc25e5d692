"""spark-submit with the packed environment, on a master with two workers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cluster.crawl import SHARDS
from tests.cluster.runs import Output, family, kill_all
from tests.cluster.scene import Scene
from tests.cluster.standalone import CHECKOUT, Standalone

pytestmark = pytest.mark.cluster
PLUGIN = """
from lpdata import Outcome, Stage

class Count(Stage):
    name = "count"

    def apply(self, documents):
        return Outcome(counts={"documents": len(documents)})
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def submit(cluster):
    """PACKED_ENVIRONMENT names an archive that is already built."""
    archive = cluster.driver_only / "environment.tar.gz"
    if packed := os.environ.get("PACKED_ENVIRONMENT"):
        shutil.copy(packed, archive)
    else:
        environment = os.environ | {"PYTHON": sys.executable}
        subprocess.run([CHECKOUT / "scripts/pack_environment.sh", archive], env=environment, check=True)
    return {"launcher": [*cluster.submit_command(archive), CHECKOUT / "scripts/submit.py"], "master": None}


@pytest.fixture
def scene(cluster, request):
    (folder := cluster.driver_only / request.node.name).mkdir()
    for name in "pipeline.py", "models.py":
        (folder / name).write_text("raise ImportError('a file of the user must not shadow lpdata')")
    with Scene(folder) as scene:
        yield scene


def test_executors_get_the_code_the_models_and_the_lists(scene, submit, cluster, minio, undisturbed):
    scene.use_s3(minio)
    mirror = minio.new_bucket("commoncrawl")
    for path, content in scene.server.files.items():
        scene.output.storage.write(f"{mirror}/{path}", content)
    scene.config["commoncrawl"]["base_url"] = mirror
    (scene.folder / "my_stages.py").write_text(PLUGIN)
    scene.config["plugins"] = [{"stage": "my_stages:Count"}]

    scene.start(words=["run", "cc:latest"], **submit).ends()
    (counts, rows), (_, expected_rows) = scene.result(), undisturbed.result()
    assert rows == expected_rows
    assert counts["counts"]["count/documents"] == counts["kept"] + counts["dropped"]["minhash/near_duplicate"]
    assert all("Finished task" in "".join(map(Path.read_text, logs)) for logs in cluster.executor_logs())


def test_an_output_that_executors_do_not_share_is_refused(scene, submit):
    run = scene.start(**submit)
    run.ends(2)
    assert f"do not share {scene.output.address}" in run.log
    assert not any(scene.downloads())


def test_a_straggler_and_a_lost_executor(scene, submit, cluster, undisturbed):
    scene.output = Output(cluster.folder / "shared", scene.output.storage)
    with scene.holding(scene.server, scene.shards[0]):
        run = scene.start(**submit)
        run.until(lambda: scene.downloads()[0] == 2, "a speculative attempt")
    run.until(lambda: scene.output.paths("work/*/clean-*.parquet"), "the first cleaned file")
    lost, _survivor = cluster.executors()
    kill_all(family(lost.pid))
    run.ends()
    assert "Lost executor" in run.log
    assert scene.result() == undisturbed.result()
    assert scene.downloads() == [2, *[1] * (SHARDS - 1)]
    assert scene.manifest()["reused_passes"] == []


def test_a_local_run_ignores_the_machines_own_spark(scene, undisturbed, monkeypatch):
    monkeypatch.setenv("SPARK_HOME", str(scene.folder))
    monkeypatch.setenv("PYSPARK_PYTHON", "false")
    scene.start().ends()
    assert scene.result() == undisturbed.result()

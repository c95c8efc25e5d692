import os
import pickle

import pytest
from hypothesis import HealthCheck, settings

from lpdata.pipeline import runner, sync
from lpdata.pipeline.passes import context
from lpdata.pipeline.spark import Engine
from lpdata.pipeline.spark.in_process import InProcess
from lpdata.pipeline.spark.session import spark_session
from scripts.sample import write_sample
from tests.run_kit import lpdata

os.environ.update(SPARK_LOCAL_IP="127.0.0.1", AWS_EC2_METADATA_DISABLED="true", HF_HUB_OFFLINE="1")

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """Commands that run in this process use it, which spares each the start of a JVM."""
    with spark_session("local[2]", tmp_path_factory.mktemp("spark") / "spark.log") as session:
        yield session


@pytest.fixture
def in_process(monkeypatch):
    """Run every job in this process, for tests that need hundreds of runs. Tasks are pickled, as they are for Spark."""
    run = InProcess.run
    monkeypatch.setattr(InProcess, "run", lambda self, *phases: run(self, *pickle.loads(pickle.dumps(phases))))
    monkeypatch.setattr(Engine, "run", lambda _, *phases: InProcess().run(*phases))
    monkeypatch.setattr(Engine, "run_side_by_side", lambda _, jobs: [InProcess().run(*phases) for _, phases in jobs])
    monkeypatch.setattr(Engine, "cores", 2)
    monkeypatch.setattr(os, "fsync", lambda _: None)  # only a power failure could tell
    monkeypatch.setattr(context, "check_shared", lambda *_: None)
    monkeypatch.setattr(context, "ship", lambda recipe, _: recipe)
    for module in runner, sync:
        monkeypatch.setattr(module, "check_java", lambda: None)


@pytest.fixture(scope="session")
def demo_crawl(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("crawl"))[0].parent


@pytest.fixture(scope="session")
def demo_corpus(spark, demo_crawl, tmp_path_factory):
    """Shared between tests, so copy it before changing it."""
    output = tmp_path_factory.mktemp("demo")
    assert lpdata("run", demo_crawl, "--output", output).status == 0
    return output

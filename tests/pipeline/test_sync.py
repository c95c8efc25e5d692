import json
import shutil

import pytest

from lpdata.pipeline.corpus.lineage import foundations_first, history_of, is_stale
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.evaluation.projection import Cluster, project
from tests.corpus_kit import WITHOUT_MODELS, crawled_from, refusal, run, settings, shard, succeeded, sync, urls_of
from tests.run_kit import lpdata, manifest_of
from tests.servers import CommonCrawl

OLDER, OLD, NEW = "CC-MAIN-2023-50", "CC-MAIN-2024-10", "CC-MAIN-2024-18"


@pytest.fixture
def crawls():
    with CommonCrawl() as server:
        server.publish(OLDER, [shard("older.example", [9])])
        server.publish(OLD, [shard("one.example", [0]), shard("two.example", [1])])
        yield server


@pytest.mark.usefixtures("spark")
def test_sync_finishes_a_trial_adds_what_is_newer_and_then_does_nothing(crawls, tmp_path, request):
    with_secret = settings(f"commoncrawl.base_url={crawls.url.replace('//', '//jo:hunter2@')}")
    trial = succeeded(run("cc:latest", tmp_path, "--limit", 1, *crawled_from(crawls), *with_secret))
    assert "partial" in trial.stderr
    assert "hunter2" not in trial.stderr
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]
    assert manifest_of(tmp_path, OLD)["inputs"] == [f"cc:{OLD}"]

    crawls.publish(NEW, [shard("mirror.example", [0, 1, 2])])
    succeeded(sync(tmp_path, crawls, *settings("run.keep_work_dumps=1")))
    assert urls_of(tmp_path) == ["mirror.example/2", "one.example/0", "two.example/1"]
    assert [folder.name for folder in tmp_path.glob("work/CC-*")] == [NEW]
    shards = [sent.path for sent in crawls.requests if sent.path.endswith(".warc.gz")]
    assert len(shards) == len(set(shards)) == 3

    request.getfixturevalue("no_spark")
    crawls.requests.clear()
    assert sync(tmp_path, crawls).stderr == f"{tmp_path} is up to date.\n"
    assert [sent.path for sent in crawls.requests] == ["collinfo.json"]


@pytest.mark.usefixtures("in_process")
def test_without_a_config_a_new_dump_gets_the_stored_settings(crawls, tmp_path):
    output = tmp_path / "out"
    succeeded(sync(output, crawls, *settings("pii.kinds=email")))
    crawls.publish(NEW, [shard("new.example", [2])])
    summary = succeeded(lpdata("sync", "--output", output, *settings("run.keep_work_dumps=1"))).stderr
    assert "other settings" not in summary
    assert manifest_of(output, NEW)["config"]["pii"]["kinds"] == ["email"]
    assert manifest_of(output, NEW)["config"]["run"]["keep_work_dumps"] == 1

    (tmp_path / "config.yaml").write_text("pii: {kinds: [phone]}")
    succeeded(sync(output, crawls, "--since", OLDER, "--config", tmp_path / "config.yaml"))
    assert manifest_of(output, OLDER)["config"]["pii"]["kinds"] == ["phone"]


@pytest.mark.usefixtures("no_spark")
def test_what_sync_refuses(crawls, tmp_path):
    assert "--since takes a crawl's id" in refusal(sync(tmp_path, crawls, "--since", "March"))
    (tmp_path / "README.md").write_text("mine")
    assert "choose another folder" in refusal(sync(tmp_path, crawls))


@pytest.mark.usefixtures("no_spark")
def test_a_stale_dump_whose_input_is_gone_is_named(two_dumps, crawls, tmp_path):
    output = shutil.copytree(two_dumps.output, tmp_path / "out")
    shutil.rmtree(output / "dumps/a")
    (output / "dumps/b/manifest.json").write_text(json.dumps(manifest_of(output, "b") | {"inputs": ["/gone"]}))
    assert sync(output, crawls)[::2] == (1, "lpdata: dump b could not be redone: /gone does not exist\n")
    assert not crawls.requests


def test_dumps_rest_on_those_that_they_dropped_copies_for():
    def dump(name, *favoured):
        compared = dict.fromkeys("abcd", "1")
        return Manifest.model_construct(dump=name, revision="1", compared=compared, favoured=dict.fromkeys(favoured, 1))

    dumps = {"a": dump("a", "b"), "b": dump("b", "c"), "c": dump("c"), "d": dump("d")}
    assert foundations_first(dumps, dumps) == ["c", "b", "a", "d"]
    assert [other.dump for other in history_of("c", dumps)] == ["d"]
    assert not any(is_stale(name, dumps) for name in dumps)
    dumps["c"].revision = "2"
    assert [name for name in dumps if is_stale(name, dumps)] == ["a", "b"]


@pytest.mark.usefixtures("spark")
def test_estimate_scales_a_sample_to_the_crawl(crawls):
    paths = crawls.publish(NEW, [shard("one.example", [0, 1, 2])] * 50)
    result = succeeded(lpdata("estimate", "cc:latest", "--shards", 1, "--json", *WITHOUT_MODELS, *crawled_from(crawls)))
    figures = json.loads(result.stdout)
    assert [figures[name] for name in ("shards_run", "shards", "records", "documents")] == [1, 50, 150, 150]
    assert figures["input_bytes"] == 50 * len(crawls.files[paths[0]])
    assert sum(sent.path in paths for sent in crawls.requests) == 2  # one is the warm-up


@pytest.mark.parametrize(("gigabits", "hours", "limit"), [(10, 2, "CPU"), (0.1, 11, "network")])
def test_a_projection_overlaps_the_download_with_the_first_pass(two_dumps, gigabits, hours, limit):
    measured = {"input_bytes": 900_000_000, "seconds": {"extract": 36, "quality": 36}}
    sample = Manifest(**manifest_of(two_dumps.output, "a") | measured)
    projection = project(sample, 900_000_000_000, Cluster(machines=2, cores=5, gigabits=gigabits, price=0.5))
    assert (projection.records, projection.core_hours, projection.limited_by) == (5000, 20, limit)
    assert projection.hours == projection.cost == pytest.approx(hours + projection.publish_hours)

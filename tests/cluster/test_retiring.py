"""Retiring and migrating on Spark, as for a large corpus, and under kill -9."""

import json
import shutil

import pytest

from scripts.sample import write_warc
from tests.cluster.crawl import CRAWL
from tests.cluster.scene import Scene
from tests.corpus_kit import files_quoting, page, prose, run, succeeded, texts_of
from tests.pipeline.test_format_1 import FIXTURE, as_in
from tests.run_kit import corpus_of, lpdata
from tests.servers import Relay

pytestmark = pytest.mark.cluster


@pytest.fixture
def all_on_spark(spark, monkeypatch):
    monkeypatch.setattr("lpdata.pipeline.spark.Engine.runner", lambda engine, is_small: engine)


@pytest.mark.usefixtures("all_on_spark")
def test_every_job_that_retires_or_migrates_runs_on_spark(tmp_path):
    output = shutil.copytree(FIXTURE, tmp_path / "out")
    stored = corpus_of(output)
    succeeded(lpdata("report", output))
    assert as_in(stored, corpus_of(output)) == stored

    first = [page(f"https://site{number}.example/", 2024, prose(number)) for number in range(5)]
    later = [
        page("https://site0.example/", 2025, f"{prose(0)} Amended."),
        page("https://site1.example/", 2025, "", True),
    ]
    for name, pages in ("first", first), ("later", later):
        succeeded(run(write_warc(tmp_path / f"{name}.warc", pages), output, "--dump", name))
    succeeded(lpdata("remove", output, "https://site2.example/", "site3.example"))
    assert texts_of(output) == sorted([*(row["text"] for row in stored), f"{prose(0)} Amended.", prose(4)])
    assert not [file for number in (1, 2, 3) for file in files_quoting(prose(number)[100:160], output)]


def test_a_run_that_is_killed_while_it_replaces_pages_on_s3(tmp_path, minio):
    with Scene(tmp_path) as scene:
        scene.use_s3(minio)
        relay = scene.enter_context(Relay(minio))
        scene.config["storage"]["endpoint_url"] = relay.url
        scene.start().ends()
        files = scene.output.paths("corpus/*")
        before = [row for rows in scene.output.rows(*files).values() for row in rows]
        amended = {row["url"]: f"{row['text']} That was amended later." for row in before[::3]}
        rows = ({"url": url, "text": text, "date": "2026-01-01"} for url, text in amended.items())
        (tmp_path / "later.jsonl").write_text("\n".join(map(json.dumps, rows)))
        scene.config |= {stage: {"enabled": False} for stage in ("lines", "heuristics", "uniblock", "quality")}
        words = ("run", "later.jsonl")

        with scene.holding(relay, f"{scene.output.address}/dumps/{CRAWL}/report.html".removeprefix("s3://")) as held:
            killed = scene.start(words=words)
            killed.until(held, "the files have moved, but not the manifests")
            killed.kill()
            scene.start(words=words).ends()

        after = [row for rows in scene.output.rows("corpus/*").values() for row in rows]
        assert sorted((row["url"], row["text"]) for row in after) == sorted(
            (row["url"], amended.get(row["url"], row["text"])) for row in before
        )
        assert scene.manifest()["dropped"]["versions/replaced"] == len(amended)

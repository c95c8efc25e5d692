"""Whole runs that are too many for the quick tests."""

import shutil

import pytest

from tests.corpus_kit import (
    STAGES,
    crawled_from,
    published,
    run,
    settings,
    shard,
    succeeded,
    sync,
    turned_off,
    urls_of,
    write_articles,
)
from tests.run_kit import corpus_of, lpdata, manifest_of
from tests.servers import CommonCrawl, Fault

pytestmark = [pytest.mark.cluster, pytest.mark.usefixtures("spark")]

CRAWLS = ["CC-MAIN-2023-50", "CC-MAIN-2024-10", "CC-MAIN-2024-18"]


@pytest.fixture
def crawls():
    """Each has an article of its own, and one that all share."""
    with CommonCrawl() as server:
        server.paths = [
            server.publish(crawl, [shard(f"site{number}.example", [seed]) for seed in (number, "shared")])
            for number, crawl in enumerate(CRAWLS)
        ]
        yield server


def dumps_of(output):
    return sorted(folder.name for folder in (output / "dumps").iterdir())


@pytest.mark.parametrize("stage", [stage for stage in STAGES if stage not in ("decontaminate", "tokens")])
def test_any_one_stage_can_be_off(demo_crawl, demo_corpus, tmp_path, stage):
    output = shutil.copytree(demo_corpus, tmp_path / "out")
    succeeded(lpdata("run", demo_crawl, "--output", output, *turned_off(stage)))
    manifest = manifest_of(output)
    assert {rule for rule in manifest["dropped"] if rule.startswith(f"{stage}/")} <= {
        "extract/turned_off",
        "pdf/turned_off",
    }
    assert manifest["records"] == manifest_of(demo_corpus)["records"]
    assert ("extract" in manifest["reused_passes"]) == (
        stage not in ("url", "pdf", "extract", "language", "optout", "pii")
    )
    if stage != "extract":
        assert len(corpus_of(output)) == manifest["kept"] > 0
        assert all(row["site"] and row["words"] for row in corpus_of(output))


@pytest.mark.parametrize(
    ("change", "reused"),
    [
        ("quality.min_score=0.3", ["extract", "clean"]),
        ("heuristics.rules.min_words=100", ["extract"]),
        ("language.min_score=0.5", ["extract"]),
        ("run.file_megabytes=0.001", ["extract", "clean", "select", "choose"]),
    ],
)
def test_a_rerun_gives_what_a_first_run_would(demo_crawl, demo_corpus, tmp_path, change, reused):
    rerun, fresh = shutil.copytree(demo_corpus, tmp_path / "rerun"), tmp_path / "fresh"
    for output in rerun, fresh:
        succeeded(lpdata("run", demo_crawl, "--output", output, *settings(change)))
    assert manifest_of(rerun)["reused_passes"] == reused
    assert corpus_of(rerun) == corpus_of(fresh)


def test_sync_starts_with_the_latest_and_backfills_when_asked(crawls, tmp_path):
    succeeded(sync(tmp_path, crawls))
    assert dumps_of(tmp_path) == CRAWLS[-1:]
    summary = succeeded(sync(tmp_path, crawls, "--since", "2023-50", *settings("lines.min_pages=4"))).stderr
    assert dumps_of(tmp_path) == CRAWLS
    assert summary.index(f"as dump {CRAWLS[0]}") < summary.index(f"as dump {CRAWLS[1]}")
    assert f"dump {CRAWLS[2]} was made with other settings: lines.min_pages." in summary
    assert urls_of(tmp_path) == ["site0.example/0", "site1.example/1", "site2.example/2", "site2.example/shared"]
    assert sorted(folder.name for folder in tmp_path.glob("work/CC-*")) == CRAWLS[1:]


def test_sync_finishes_a_trial_under_its_name_and_redoes_what_rested_on_it(crawls, tmp_path):
    succeeded(run(f"cc:{CRAWLS[2]}", tmp_path / "out", "--dump", "trial", "--limit", 1, *crawled_from(crawls)))
    own = write_articles(tmp_path / "own.jsonl", "own.example", [2, "shared", "own"])
    succeeded(run(own, tmp_path / "out", *settings("pii.kinds=email")))
    assert manifest_of(tmp_path / "out")["favoured"] == {"trial": 1}
    succeeded(sync(tmp_path / "out", crawls))
    assert dumps_of(tmp_path / "out") == ["local", "trial"]
    assert urls_of(tmp_path / "out") == ["own.example/own", "site2.example/2", "site2.example/shared"]
    assert manifest_of(tmp_path / "out")["config"]["pii"]["kinds"] == ["email"]


def test_a_failed_rerun_leaves_the_old_dump(crawls, tmp_path):
    succeeded(sync(tmp_path, crawls))
    before, (lost, _) = published(tmp_path), crawls.paths[-1]
    crawls.always[lost] = Fault(status=404)
    change = settings("url.word_rules=[]", "run.max_unreachable_shards=1")
    result = run("cc:latest", tmp_path, *crawled_from(crawls), *change)
    assert (result.status, lost in result.stderr) == (1, True)
    assert published(tmp_path) == before

    succeeded(run("cc:latest", tmp_path, *crawled_from(crawls), *change, "--replace"))
    assert list(manifest_of(tmp_path, CRAWLS[-1])["unreachable"]) == [lost]
    crawls.always.clear()
    succeeded(run("cc:latest", tmp_path, *crawled_from(crawls), *change))
    assert manifest_of(tmp_path, CRAWLS[-1])["kept"] == 2


def test_a_removal_outlasts_reruns_until_it_is_struck_from_the_list(tmp_path):
    rows, output = write_articles(tmp_path / "rows.jsonl", "a.example", [0, 1]), tmp_path / "out"
    succeeded(run(rows, output))
    succeeded(lpdata("remove", output, "a.example/0"))
    succeeded(run(rows, output, "--replace", *turned_off("optout")))
    assert urls_of(output) == ["a.example/1"]
    assert manifest_of(output)["dropped"] == {"optout/removed": 1}
    assert not list(output.glob("index/removed/*/*"))
    (output / "removed.txt").write_text("\n# a.example/0\n")
    succeeded(run(rows, output))
    assert urls_of(output) == ["a.example/0", "a.example/1"]


def test_other_minhash_settings_serve_a_dump_by_itself(tmp_path):
    rows, output = write_articles(tmp_path / "rows.jsonl", "a.example", [0]), tmp_path / "out"
    succeeded(run(rows, output, "--dump", "a"))
    succeeded(run(rows, output, "--dump", "b", *settings("minhash.rows=4", "minhash.scope=dump")))
    assert urls_of(output) == ["a.example/0"] * 2


def test_an_estimate_for_local_files(demo_crawl):
    table = succeeded(lpdata("estimate", demo_crawl, "--shards", 1, "--machines", 2, "--price", 1)).stdout
    assert table.startswith("Projected from 1 of 2 shards, for 2 x 8 cores:")
    assert "download time" in table

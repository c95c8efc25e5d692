import pytest

from lpdata.pipeline.passes import extract
from lpdata.pipeline.passes.failures import MOST_IN_A_ROW
from lpdata.pipeline.spark import disks
from tests.corpus_kit import crawled_from, run, settings, shard, succeeded, sync
from tests.run_kit import manifest_of
from tests.servers import CommonCrawl, Fault

CRAWL = "CC-MAIN-2024-10"
HASTE = settings("storage.throttled_patience_seconds=0", "storage.requests_per_second=1000")

pytestmark = pytest.mark.usefixtures("spark")


@pytest.fixture
def server():
    with CommonCrawl() as server:
        yield server


def downloads(server):
    return [request.path for request in server.requests if request.path.endswith(".warc.gz")]


def test_a_run_stops_with_the_cause_when_every_shard_is_refused(server, tmp_path):
    paths = server.publish(CRAWL, [b""] * 30)
    server.always = dict.fromkeys(paths, Fault(403))
    result = run(f"cc:{CRAWL}", tmp_path, *crawled_from(server), *HASTE, *settings("run.max_unreachable_shards=30"))
    assert result.status == 1
    assert "HTTP 403" in result.stderr
    assert "untried" in result.stderr
    assert len(downloads(server)) <= 4 * MOST_IN_A_ROW


def test_a_crawls_server_gets_no_more_connections_than_allowed(server, tmp_path):
    """With one connection, each request waits for the one before it, and so they come in the listing's order."""
    paths = server.publish(CRAWL, [b""] * 12)
    server.always = dict.fromkeys(paths, Fault(404))
    run(f"cc:{CRAWL}", tmp_path, *crawled_from(server), *HASTE, *settings("storage.crawl_connections=1"))
    assert downloads(server) == paths


def test_a_shuffle_that_will_not_fit_stops_the_run_after_a_sample_that_is_then_reused(server, tmp_path, monkeypatch):
    paths = server.publish(CRAWL, [shard("news.example", [seed]) for seed in range(4)])
    monkeypatch.setattr(extract, "_LEAST_SAMPLE", 2)
    monkeypatch.setattr(extract, "_LEAST_STRIDE", 2)
    with monkeypatch.context() as huge_pages:
        huge_pages.setattr(disks, "_DISK_PER_TEXT_BYTE", 1e15)
        result = run(f"cc:{CRAWL}", tmp_path, *crawled_from(server), *HASTE)
    assert result.status == 1
    assert "GB for its shuffles" in result.stderr
    assert sorted(downloads(server)) == paths[::2]

    succeeded(run(f"cc:{CRAWL}", tmp_path, *crawled_from(server), *HASTE))
    assert manifest_of(tmp_path, CRAWL)["records"] == 4
    assert sorted(downloads(server)) == paths


@pytest.mark.usefixtures("in_process")
def test_sync_finishes_a_crawl_that_it_began_although_the_index_is_down(server, tmp_path):
    paths = server.publish(CRAWL, [shard("news.example", [seed]) for seed in range(2)])
    server.always[paths[1]] = Fault(503)
    assert sync(tmp_path, server, *HASTE).status == 1
    server.always = {"collinfo.json": Fault(503)}
    succeeded(sync(tmp_path, server, *HASTE))
    assert manifest_of(tmp_path, CRAWL)["records"] == 2

import gzip
from collections import Counter

import pytest

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.inputs.commoncrawl import CommonCrawlSettings, list_crawls
from lpdata.pipeline.inputs.sources import find_shards
from tests.servers import CommonCrawl, Fault
from tests.storage_kit import NO_CRAWLS, skip_pauses, storage_with

storage = storage_with()


@pytest.fixture
def find(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def find(files, *inputs, **options):
        for name in files:
            storage.write(f"{tmp_path}/{name}", b"x")
        shards = find_shards(inputs, storage, NO_CRAWLS, **options).shards
        return [shard.name.removeprefix(f"{tmp_path}/") for shard in shards]

    return find


@pytest.fixture
def server(monkeypatch):
    skip_pauses(monkeypatch)
    with CommonCrawl() as server:
        yield server


def find_on(server, *inputs, **options):
    return find_shards(inputs, storage, CommonCrawlSettings(**server.settings), **options)


def test_a_folder_gives_its_data_files_only(find):
    clutter = ["in/README.md", "in/.DS_Store", "in/_SUCCESS", "in/a.warc.gz.md5", "in/.git/x", "in/warc.paths.gz"]
    assert find([*clutter, "in/b/c.parquet", "in/a.warc.gz"], "in") == ["in/a.warc.gz", "in/b/c.parquet"]


def test_markdown_and_notices_are_documents_unless_they_stand_beside_data_alone(find, caplog):
    notes = ["NOTICE.txt", "act.md"]
    assert find([f"crawl/{name}" for name in (*notes, "a.warc", "LICENSE.md")], "crawl") == ["crawl/a.warc"]
    assert "NOTICE.txt, and 1 more" in caplog.text
    documents = [f"own/{name}" for name in (*notes, "page.html")]
    assert find([*documents, "own/README.md", "own/page_files/logo.png"], "own") == documents
    assert find([], "crawl/*.md") == ["crawl/act.md"]


def test_inputs_keep_their_order_and_count_once(find):
    assert find(["in/a", "in/b"], "in/b", "in/", "./in/../in/a") == ["in/b", "in/a"]


def test_a_file_under_two_names_counts_once(find, tmp_path):
    (tmp_path / "link").symlink_to("in")
    assert find(["in/a"], "in", "link") == ["in/a"]


def test_a_name_with_brackets_means_itself(find):
    assert find(["[a]/x.warc", "a/y.warc"], "[a]", "[a]/*.warc") == ["[a]/x.warc"]


def test_the_output_is_no_input_unless_it_is_named(find):
    files = ["data/a.warc", "data/out/corpus/b.parquet"]
    assert find(files, "data", exclude="data/out") == find(files, "data/*", exclude="data/out") == files[:1]
    assert find(files, "data/out/corpus", exclude="data/out") == files[1:]


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ("none", {}, "none does not exist"),
        ("in/*.wet", {}, "no input file matches"),
        ("docs", {}, "docs holds no input files"),
        ("in", {"limit": 0}, "at least 1 shard"),
        ("in", {"exclude": "in"}, "both input and output"),
        ("cc:2024-10", {}, "an id like cc:CC-MAIN-2024-10"),
        ("cc:CC-MAIN-2012", {}, "2013 on"),
    ],
)
def test_wrong_input_is_named(find, given, options, message):
    with pytest.raises(InputError, match=message):
        find(["in/a.warc", "docs/README.md"], given, **options)


def test_latest_is_the_newest_crawl_with_warc_files(server):
    paths = server.publish("CC-MAIN-2025-05", [b""] * 3)
    server.publish("CC-MAIN-2024-51", [b""])
    server.faults["collinfo.json"] += [Fault(503), Fault(cut=10)]
    found = find_on(server, "cc:latest")
    assert found.crawl == "CC-MAIN-2025-05"
    assert [shard[:2] for shard in found.shards] == [(f"{server.url}/{path}", path) for path in paths]
    assert list_crawls(storage, CommonCrawlSettings(**server.settings)) == ["CC-MAIN-2024-51", "CC-MAIN-2025-05"]
    assert not any(request.path.endswith(".warc.gz") for request in server.requests)


@pytest.mark.parametrize("index", [None, b"", b"[]"], ids=["down", "empty", "no crawl"])
def test_without_the_index_the_outputs_own_crawls_go_on(server, tmp_path, caplog, index):
    server.publish("CC-MAIN-2024-51", [b""])
    server.files["collinfo.json"] = index
    if index is None:
        server.always["collinfo.json"] = Fault(503)
    with pytest.raises(LpdataError, match=r"collinfo\.json"):
        find_on(server, "cc:latest", exclude=str(tmp_path))
    for folder in ("dumps/CC-MAIN-2024-10", "dumps/local", "work/CC-MAIN-2024-51"):
        storage.write(f"{tmp_path}/{folder}/file", b"")
    assert find_on(server, "cc:latest", exclude=str(tmp_path)).crawl == "CC-MAIN-2024-51"
    settings = CommonCrawlSettings(**server.settings)
    assert list_crawls(storage, settings, str(tmp_path)) == ["CC-MAIN-2024-10", "CC-MAIN-2024-51"]
    assert "No new crawl can be found now" in caplog.text


def test_a_limit_spreads_over_segments_and_a_larger_one_keeps_the_sample(server):
    server.publish("CC-MAIN-2024-10", [b""] * 2000, segments=100)
    small, large = (find_on(server, "cc:CC-MAIN-2024-10", limit=limit) for limit in (10, 200))
    assert (len(small.shards), small.available) == (10, 2000)
    assert set(small.shards) < set(large.shards)
    assert set(Counter(shard.name.split("/")[3] for shard in large.shards).values()) == {2}


def test_a_crawls_file_has_one_name_however_it_is_reached(server):
    (path,) = server.publish("CC-MAIN-2024-10", [b""])
    assert [shard.name for shard in find_on(server, f"{server.url}/{path}", "cc:latest").shards] == [path]


def test_names_hold_no_secret_and_still_differ(server):
    server.files["get"] = b"x"
    names = {shard.name for shard in find_on(server, *(f"{server.url}/get?key=hunter{n}" for n in (1, 2))).shards}
    assert len(names) == 2
    assert "hunter" not in str(names)


def test_an_unknown_crawl_is_wrong_input(server):
    with pytest.raises(InputError, match="no such crawl"):
        find_on(server, "cc:CC-MAIN-2024-11")


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("collinfo.json", b"<html>Sign in</html>", "not a JSON list of crawls"),
        ("collinfo.json", b"[]", "lists no crawl"),
        ("crawl-data/CC-MAIN-2024-10/warc.paths.gz", gzip.compress(b"a\nb\n", mtime=0)[:-6], "not a gzipped list"),
    ],
    ids=["html", "empty", "cut"],
)
def test_a_damaged_listing_is_never_taken_for_a_short_one(server, path, content, message):
    server.publish("CC-MAIN-2024-10", [b""])
    server.files[path] = content
    with pytest.raises(LpdataError, match=message):
        find_on(server, "cc:latest")

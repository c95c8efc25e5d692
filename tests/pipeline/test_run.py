"""The main job, from WARC files to Parquet."""

import json
import random

import pyarrow.parquet as pq
import pytest

from lpdata.pipeline.records.ids import id_prefix
from scripts.sample import sample_pages, write_warc
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

ONLY_DEDUP = [f"--set={stage}.enabled=false" for stage in ("language", "heuristics", "uniblock", "quality", "domain")]


def without_source(rows):
    return [{name: value for name, value in row.items() if not name.startswith("source_")} for row in rows]


def prose(rng, words):
    return [f"w{rng.randrange(10**6)}" for _ in range(words)]


def test_each_page_of_the_sample_meets_its_fate(demo_corpus):
    kept = {row["url"]: row for row in corpus_of(demo_corpus)}
    fates = dict.fromkeys(kept, "kept") | {
        row["url"]: f"{row['stage']}/{row['rule']}" for row in ledger_of(demo_corpus)
    }
    assert fates == {page.url: page.fate for page in sample_pages()}
    for page in (page for page in sample_pages() if page.fate == "kept"):
        assert (kept[page.url]["language"], kept[page.url]["domain"]) == (page.language, page.domain)
        assert not [text for text in page.removed if text in kept[page.url]["text"]]


def test_every_record_is_counted(demo_corpus):
    manifest = manifest_of(demo_corpus)
    assert manifest["records"] == len(sample_pages()) == manifest["kept"] + sum(manifest["dropped"].values())
    assert manifest["kept"] == len(corpus_of(demo_corpus))
    assert set(manifest["files"]) == {
        str(file.relative_to(demo_corpus)) for file in demo_corpus.rglob("*.parquet") if "work" not in file.parts
    }


def test_order_sharding_and_the_number_of_tasks_make_no_difference(demo_corpus, tmp_path):
    pages = sample_pages()
    random.Random(1).shuffle(pages)
    for shard in range(5):
        write_warc(tmp_path / "crawl" / f"{shard}.warc", pages[shard::5])
    small = "--set=run.task_megabytes=0.008", "--set=run.file_megabytes=0.002"
    assert lpdata("run", tmp_path / "crawl", "--output", tmp_path / "out", *small).status == 0
    assert len(manifest_of(tmp_path / "out")["files"]) > len(manifest_of(demo_corpus)["files"])
    assert without_source(corpus_of(tmp_path / "out")) == without_source(corpus_of(demo_corpus))
    assert without_source(ledger_of(tmp_path / "out")) == without_source(ledger_of(demo_corpus))


def test_a_damaged_file_is_named_and_gives_its_intact_records(spark, tmp_path):
    whole = write_warc(tmp_path / "whole.warc.gz", sample_pages()[:6]).read_bytes()
    cut = tmp_path / "cut.warc.gz"
    cut.write_bytes(whole[: len(whole) * 3 // 4])
    result = lpdata("run", cut, "--output", tmp_path / "out")
    manifest = manifest_of(tmp_path / "out")
    assert result.status == 0
    assert "cut.warc.gz is damaged" in result.stderr
    assert manifest["damaged"] == [str(cut)]
    assert manifest["records"] == len(lpdata("extract", cut).stdout.splitlines()) >= 3


@pytest.fixture(scope="module")
def planted(spark, tmp_path_factory):
    """Pairs of known similarity, a crowd of copies, and a giant site with a footer, in several tasks."""
    rng, rows = random.Random(7), []
    for pair in range(400):
        first, kind = prose(rng, 194), ("near", "half")[pair % 2]
        shared = 184 if kind == "near" else 130  # of 190 shingles each: Jaccard 180/200 or 126/254
        second = first[:shared] + prose(rng, 194 - shared)
        rows += [(f"https://{kind}{pair}{side}.com/", " ".join(words)) for side, words in (("a", first), ("b", second))]
    crowd = " ".join(prose(rng, 100))
    rows += [(f"https://crowd{copy}.com/", crowd) for copy in range(300)]
    rows += [(f"https://giant.com/{page}", " ".join(prose(rng, 150)) + "\nAll rights reserved") for page in range(300)]
    rows += [(None, f"note {number}") for number in range(20)]
    folder = tmp_path_factory.mktemp("planted")
    (folder / "rows.jsonl").write_text("".join(json.dumps({"url": url, "text": text}) + "\n" for url, text in rows))
    sizes = "--set=run.task_megabytes=0.6", "--set=run.file_megabytes=0.5", "--set=lines.group_megabytes=0.1"
    assert lpdata("run", folder / "rows.jsonl", "--output", folder / "out", *ONLY_DEDUP, *sizes).status == 0
    return folder / "out"


def hosts(rows, start):
    return [row for row in rows if (row["url"] or "").startswith(f"https://{start}")]


def test_near_pairs_lose_one_copy_and_half_alike_pairs_none(planted):
    kept = corpus_of(planted)
    assert 200 <= len(hosts(kept, "near")) <= 204
    assert len({row["url"][:-6] for row in hosts(kept, "near")}) == 200
    assert len(hosts(kept, "half")) == 400
    assert len([row for row in kept if row["url"] is None]) == 20


def test_a_crowd_of_copies_is_credited_to_the_one_that_stays(planted):
    (leader,) = hosts(corpus_of(planted), "crowd")
    assert leader["duplicates"] == 299
    assert {row["duplicate_of"] for row in hosts(ledger_of(planted), "crowd")} == {leader["id"]}


def test_a_giant_site_loses_its_footer_in_every_group_and_keeps_its_name(planted):
    pages = hosts(corpus_of(planted), "giant")
    assert len(pages) == 300
    assert {(row["site"], "rights" in row["text"]) for row in pages} == {("giant.com", False)}


def test_files_hold_sorted_ranges_of_ids_that_start_with_the_address(planted):
    files = sorted((planted / "corpus").rglob("*.parquet"))
    rows = [row for file in files for row in pq.ParquetFile(file).read(["id", "url"]).to_pylist()]
    assert len(files) > 1
    assert [row["id"] for row in rows] == sorted(row["id"] for row in rows)
    assert all(row["id"].startswith(id_prefix(row["url"])) for row in rows if row["url"])

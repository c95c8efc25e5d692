"""`fixtures/format-1` is the demo's output as lpdata 0.1.0 wrote it. Every release must open it, so never remake it."""

import shutil
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from lpdata.pipeline.records.ids import id_prefix
from tests.corpus_kit import article, explained, published, run, succeeded, write_captures, write_rows
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

FIXTURE = Path(__file__).parents[1] / "fixtures/format-1"


@pytest.fixture
def output(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "out")


def as_in(old_rows, rows):
    """Leave out the columns that format 1 lacked."""
    return [{name: row[name] for name in old_rows[0]} for row in rows]


def test_reading_it_changes_nothing(output):
    row = corpus_of(output)[0]
    assert explained(output, row["url"])[0]["id"] == row["id"]
    assert published(output) == published(FIXTURE)


@pytest.mark.usefixtures("in_process")
def test_the_first_run_migrates_it_whole_and_can_replace_its_pages(output, tmp_path):
    kept, dropped = corpus_of(output), ledger_of(output, "sample")
    (output / "work/sample").mkdir(parents=True)
    (output / "work/sample/unmasked.parquet").write_text("jo@example.org")
    amended = f"{kept[0]['text']} Amended."
    succeeded(run(write_captures(tmp_path / "later.jsonl", (kept[0]["url"], 2026, amended)), output))

    now = {
        row["dump"]: [other for other in corpus_of(output) if other["dump"] == row["dump"]] for row in corpus_of(output)
    }
    assert as_in(kept, now["sample"]) == kept[1:]
    assert [row["text"] for row in now["local"]] == [amended]
    assert as_in(dropped, [row for row in ledger_of(output, "sample") if row["rule"] != "replaced"]) == dropped
    for pattern in "corpus/**/*.parquet", "dumps/*/dropped/*", "dumps/*/captures/*", "index/*/*":
        assert len({pq.read_schema(file) for file in output.glob(pattern)}) == 1
    counts = duckdb.sql(f"SELECT count(*), count(media_type) FROM '{output}/corpus/**/*.parquet'").fetchall()
    assert counts == [(len(kept), 1)]
    manifest = manifest_of(output, "sample")
    assert (manifest["format_version"], manifest["changes"]) == (2, {})
    assert not (output / "work/sample").exists()


def test_it_is_reported_explained_and_removed_from(output):
    kept, dropped = corpus_of(output), ledger_of(output, "sample")
    assert all(row["id"].startswith(id_prefix(row["url"])) for row in [*kept, *dropped])
    report = output / "dumps/sample/report.html"
    report.unlink()
    succeeded(lpdata("report", output))
    assert "near_duplicate" in report.read_text()

    copy = next(row for row in dropped if row["duplicate_of"])
    original = explained(output, copy["url"])[0]["original"]
    assert original["kept"]
    succeeded(lpdata("remove", output, original["url"]))
    assert as_in(kept, corpus_of(output)) == [row for row in kept if row["id"] != original["id"]]


@pytest.mark.usefixtures("spark")
def test_a_second_dump_is_deduplicated_against_it(output, tmp_path):
    stored = corpus_of(output)
    copies = {f"https://mirror{n}.example/": row["text"] for n, row in enumerate(stored) if "[" not in row["text"]}
    texts = {url: f"{text} Reprinted." for url, text in copies.items()} | {"https://new.example/": article(0)}
    succeeded(run(write_rows(tmp_path / "later.jsonl", texts), output))
    manifest = manifest_of(output)
    assert (manifest["kept"], manifest["favoured"]) == (1, {"sample": len(copies)})
    assert len(copies) > len(stored) / 2
    assert as_in(stored, [row for row in corpus_of(output) if row["dump"] == "sample"]) == stored
    assert not list(output.glob("README-*"))

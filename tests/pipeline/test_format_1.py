"""`fixtures/format-1` is the demo's output as lpdata 0.1.0 wrote it. Every release must open it, so never remake it."""

import shutil
from pathlib import Path

import pytest

from lpdata.pipeline.records.ids import id_prefix
from tests.corpus_kit import article, explained, run, succeeded, write_rows
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

FIXTURE = Path(__file__).parents[1] / "fixtures/format-1"


@pytest.fixture
def output(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "out")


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
    assert corpus_of(output) == [row for row in kept if row["id"] != original["id"]]


@pytest.mark.usefixtures("spark")
def test_a_second_dump_is_deduplicated_against_it(output, tmp_path):
    stored = corpus_of(output)
    copies = {f"https://mirror{n}.example/": row["text"] for n, row in enumerate(stored) if "[" not in row["text"]}
    texts = {url: f"{text} Reprinted." for url, text in copies.items()} | {"https://new.example/": article(0)}
    succeeded(run(write_rows(tmp_path / "later.jsonl", texts), output))
    manifest = manifest_of(output)
    assert (manifest["kept"], manifest["favoured"]) == (1, {"sample": len(copies)})
    assert len(copies) > len(stored) / 2
    assert [row for row in corpus_of(output) if row["dump"] == "sample"] == stored
    assert not list(output.glob("README-*"))

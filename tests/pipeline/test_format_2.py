"""`fixtures/format-2` is the demo's output, less one removed page, as lpdata 0.2.0 wrote it. Never remake it."""

import shutil
from pathlib import Path

import pytest

from tests.corpus_kit import explained, run, succeeded, write_captures
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

FIXTURE = Path(__file__).parents[1] / "fixtures/format-2"


@pytest.fixture
def output(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "out")


def test_it_is_reported_explained_and_removed_from(output):
    kept = corpus_of(output)
    succeeded(lpdata("report", output))
    assert corpus_of(output) == kept
    (removed,) = (row for row in ledger_of(output, "sample") if row["removed_by"])
    assert explained(output, removed["url"])[0]["rule"] == "removed"
    succeeded(lpdata("remove", output, kept[0]["url"]))
    assert corpus_of(output) == kept[1:]


@pytest.mark.usefixtures("in_process")
def test_a_later_dump_replaces_its_pages_and_drops_their_copies(output, tmp_path):
    revised, copied, *_ = (row for row in corpus_of(output) if "[" not in row["text"])
    captures = (revised["url"], 2026, f"{revised['text']} Amended."), ("https://mirror.example/", 2026, copied["text"])
    succeeded(run(write_captures(tmp_path / "later.jsonl", *captures), output))
    manifest = manifest_of(output)
    assert (manifest["kept"], manifest["retired"], manifest["favoured"]) == (1, {"sample": 1}, {"sample": 1})

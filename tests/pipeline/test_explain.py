import shutil

import pytest

from lpdata.pipeline.cli.explain import _printable
from tests.corpus_kit import copy_of, explained, refusal, succeeded
from tests.run_kit import corpus_of, ledger_of, lpdata

pytestmark = pytest.mark.usefixtures("no_spark")


def test_every_record_of_the_demo_is_found(demo_corpus):
    for kept, rows in (True, corpus_of(demo_corpus)[::4]), (False, ledger_of(demo_corpus)):
        for row in rows:
            (fate,) = explained(demo_corpus, row["url"])
            assert (fate["id"], fate["kept"], fate.get("rule")) == (row["id"], kept, row.get("rule"))
            assert "text" not in fate


def test_a_kept_page_has_its_place_and_scores(demo_corpus):
    row = corpus_of(demo_corpus)[0]
    answer = succeeded(lpdata("explain", demo_corpus, row["url"])).stdout
    assert f"kept in dump local as {row['language']}/{row['domain']}, in {demo_corpus}/corpus/" in answer
    assert f"quality_score {row['quality_score']:.6g}" in answer


def test_a_dropped_page_has_its_value_and_threshold(demo_corpus):
    row = next(row for row in ledger_of(demo_corpus) if row["rule"] == "min_words")
    expected = f"by heuristics/min_words: value {row['value']:g} against threshold {row['threshold']:g}"
    assert expected in lpdata("explain", demo_corpus, row["url"]).stdout


def test_a_copy_leads_to_its_original_in_another_dump(two_dumps):
    lines = succeeded(lpdata("explain", two_dumps.output, "https://mirror.example/0")).stdout.splitlines()
    assert "dropped from dump b by minhash/in_other_dump" in lines[1]
    assert lines[3] == "  a copy of https://first.example/0"
    assert "kept in dump a" in lines[4]


def test_an_address_may_be_spelled_in_other_ways(two_dumps):
    (fate,) = explained(two_dumps.output, "https://first.example/0")
    for spelling in "first.example/0", "HTTP://WWW.First.example/%30/#top", fate["id"]:
        assert explained(two_dumps.output, spelling) == [fate]


@pytest.mark.parametrize("url", ["https://first.example/9", "", "한국.kr:80/가", "\udcff"])
def test_an_unknown_address(two_dumps, url):
    result = lpdata("explain", two_dumps.output, url)
    assert (result.status, result.stdout) == (1, "")
    assert "not in the input of any dump (a, b)" in result.stderr


def test_an_address_cannot_drive_the_terminal():
    assert _printable("a.example/\x1b[2J한") == "a.example/\\x1b[2J한"


def test_reports_are_written_again_without_working_files(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    shutil.rmtree(output / "work")
    report = output / "dumps/b/report.html"
    before = report.read_bytes()
    report.unlink()
    assert succeeded(lpdata("report", output, "--dump", "b")).stdout == f"{report}\n"
    assert report.read_bytes() == before
    assert "only a, b" in refusal(lpdata("report", output, "--dump", "c"))

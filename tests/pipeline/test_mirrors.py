"""What becomes of other sites' copies of a page when the page is revised or leaves."""

import pytest

from tests.corpus_kit import (
    NO_CRAWLS,
    explained,
    prose,
    run,
    run_each,
    settings,
    succeeded,
    sync_stale,
    texts_of,
    write_captures,
)
from tests.run_kit import lpdata, manifest_of

pytestmark = pytest.mark.usefixtures("in_process")

URL = "https://clinic.example/dose"
MIRROR = "https://mirror.example/dose"
BODY = prose("leaflet")
OLD = f"{BODY} Take at most 4000 mg."
NEW = f"{BODY} Take at most 3000 mg."
LONGER = f"{OLD} Mirrored."
REWRITTEN = f"{BODY[:930]} {prose('rewritten', 66)}"
MIRROR_WINS = [(URL, 2024, OLD), (MIRROR, 2024, LONGER)]
PAGE_WINS = [(URL, 2024, f"{OLD} Ask us."), (MIRROR, 2024, OLD)]


def test_a_revision_retires_the_mirror_that_was_kept_for_its_old_text(tmp_path):
    others = [(f"https://other{number}.example/", 2025, prose(number)) for number in range(4)]
    later = [(URL, 2025, NEW), (MIRROR, 2025, LONGER), *others]
    output = run_each(tmp_path, MIRROR_WINS, later, options=settings("run.task_megabytes=0.004"))
    expected = sorted([NEW, *map(prose, range(4))])
    assert texts_of(output) == expected
    mirror, _ = explained(output, MIRROR)
    assert (mirror["rule"], mirror["original"]["url"], mirror["original"]["kept"]) == ("in_other_dump", URL, True)
    assert manifest_of(output, "1")["retired"] == {"0": 1}

    succeeded(run(write_captures(tmp_path / "again.jsonl", (MIRROR, 2026, LONGER)), output))
    succeeded(run(tmp_path / "0.jsonl", output, "--dump", 0, *settings("lines.min_pages=4")))
    sync_stale(output)
    assert texts_of(output) == expected


@pytest.mark.parametrize(
    ("mirrors", "revision", "stays"),
    [
        ([(MIRROR, 2026, OLD)], NEW, False),
        ([(MIRROR, 2026, f"{BODY} Take at most 2000 mg.")], NEW, True),
        ([(MIRROR, 2023, OLD)], REWRITTEN, True),
        ([(MIRROR, 2022, f"{BODY} Ask first."), (MIRROR, 2023, OLD)], NEW, True),
        ([(MIRROR, 2023, f"{BODY} {prose('amendment', 20)}")], f"{BODY} {prose('amendment', 20)} Reprinted.", True),
    ],
    ids=[
        "later, with the very text",
        "later, and maybe newer",
        "unlike the revision",
        "revised itself",
        "caught up with",
    ],
)
def test_which_mirrors_stay_beside_a_revision(tmp_path, mirrors, revision, stays):
    output = run_each(tmp_path, mirrors, [(URL, 2024, OLD), (URL, 2025, revision)])
    assert texts_of(output) == sorted([revision, mirrors[-1][2]] if stays else [revision])


def test_a_mirror_stays_where_every_version_does(tmp_path):
    output = run_each(tmp_path, MIRROR_WINS, [(URL, 2025, NEW)], options=settings("versions.keep=all"))
    assert texts_of(output) == sorted([LONGER, NEW])


@pytest.mark.parametrize(
    ("dumps", "left"),
    [
        ([MIRROR_WINS], LONGER),
        ([PAGE_WINS], OLD),
        ([PAGE_WINS[:1], PAGE_WINS[1:]], OLD),
    ],
    ids=["retired for the revision", "dropped in the page's dump", "dropped in another dump"],
)
def test_a_mirror_returns_when_the_site_that_revised_its_text_is_removed(tmp_path, dumps, left):
    output = run_each(tmp_path, *dumps, [(URL, 2025, NEW)])
    assert texts_of(output) == [NEW]
    assert f"Dump {len(dumps) - 1} is stale" in succeeded(lpdata("remove", output, "clinic.example")).stderr
    sync_stale(output)
    assert texts_of(output) == [left]


@pytest.mark.parametrize("dumps", [[PAGE_WINS], [PAGE_WINS[:1], PAGE_WINS[1:]]], ids=["one dump", "two dumps"])
def test_a_copy_returns_when_its_original_is_rewritten(tmp_path, dumps):
    output = run_each(tmp_path, *dumps)
    told = succeeded(run(write_captures(tmp_path / "later.jsonl", (URL, 2025, REWRITTEN)), output)).stderr
    assert f"Dump {len(dumps) - 1} is stale" in told
    sync_stale(output)
    assert texts_of(output) == sorted([OLD, REWRITTEN])


def test_a_rewritten_page_leaves_a_crawl_to_its_own_run_command(tmp_path):
    rows = write_captures(tmp_path / "crawl.jsonl", *PAGE_WINS)
    output = tmp_path / "out"
    succeeded(run(rows, output, "--dump", "CC-MAIN-2024-10"))
    told = succeeded(run(write_captures(tmp_path / "later.jsonl", (URL, 2025, REWRITTEN)), output)).stderr
    assert "repeat the `run` command of CC-MAIN-2024-10" in told
    assert not manifest_of(output, "CC-MAIN-2024-10")["stale"]
    succeeded(run(rows, output, "--dump", "CC-MAIN-2024-10"))
    assert texts_of(output) == sorted([OLD, REWRITTEN])


def test_an_unchanged_capture_is_no_copy_that_should_return(tmp_path):
    output = run_each(tmp_path, [(URL, 2023, OLD)], [(URL, 2024, OLD)], [(URL, 2025, REWRITTEN)])
    assert [manifest_of(output, dump)["orphans"] for dump in "012"] == [0, 0, 0]


def test_sync_tells_of_the_copies_that_it_leaves_out(tmp_path, monkeypatch):
    monkeypatch.setattr("lpdata.pipeline.corpus.lineage._MOST_ORPHANS", 0.9)
    output = run_each(tmp_path, [*PAGE_WINS, *((f"https://other.example/{n}", 2024, prose(n)) for n in range(2))])
    (output / "removed.txt").write_text("clinic.example")
    assert "repeat the `run` command of 0" in succeeded(lpdata("sync", "--output", output, *NO_CRAWLS)).stderr
    succeeded(run(tmp_path / "0.jsonl", output, "--dump", 0))
    assert OLD in texts_of(output)

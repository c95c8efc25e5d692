"""Later captures of an address: revisions replace, opt-outs retire, and nothing else does."""

from itertools import permutations

import pytest

from scripts.sample import write_warc
from tests.corpus_kit import (
    explained,
    files_quoting,
    page,
    prose,
    published,
    run,
    run_each,
    settings,
    succeeded,
    sync_stale,
    texts_of,
    turned_off,
    write_captures,
)
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

URL = "https://clinic.example/dose"
BODY = prose("leaflet")
OLD = f"{BODY} Take at most 4000 mg."
NEW = f"{BODY} Take at most 3000 mg."


@pytest.mark.parametrize("options", [(), settings("run.task_megabytes=0.004")], ids=["one task", "several tasks"])
@pytest.mark.usefixtures("spark")
def test_a_revision_replaces_the_stored_page_and_the_ledger_says_so(tmp_path, options):
    others = [(f"https://other.example/{number}", 2024, prose(number)) for number in range(4)]
    copy = ("https://mirror.example/", 2025, prose(0))
    output = run_each(tmp_path, [(URL, 2024, OLD), *others], [(URL, 2025, NEW), copy, others[1]], options=options)
    assert texts_of(output) == sorted([NEW, *map(prose, range(4))])
    old, new = explained(output, URL)
    assert (old["rule"], old["replaced_by"], old["replaced_dump"], new["kept"]) == ("replaced", new["id"], "1", True)
    assert f"  replaced by {URL}" in lpdata("explain", output, URL).stdout
    first, second = manifest_of(output, "0"), manifest_of(output, "1")
    assert (first["kept"], first["dropped"], first["stale"]) == (4, {"versions/replaced": 1}, False)
    assert (second["retired"], second["favoured"]) == ({"0": 1}, {"0": 2})


@pytest.mark.usefixtures("in_process")
class TestRules:
    @pytest.mark.parametrize("order", list(permutations([(2020, NEW), (2022, OLD), (2024, NEW)])))
    def test_a_text_is_as_recent_as_its_last_capture(self, tmp_path, order):
        assert texts_of(run_each(tmp_path, *([(URL, year, text)] for year, text in order))) == [NEW]

    @pytest.mark.parametrize(
        ("later", "replaces"),
        [
            ((URL, 2025, f"{BODY[:930]} {prose('rewritten', 66)}"), True),
            ((URL, 2025, f"{OLD} {prose('annex', 400)}"), True),
            ((URL, 2025, OLD[:500] + OLD[850:]), True),
            ((f"{URL}?utm_source=rss", 2025, NEW), True),
            ((URL, 2025, f"{BODY[:1050]} Subscribe to read on."), False),
            ((URL, 2025, prose("unrelated")), False),
            ((URL, 2025, "This page could not be found."), False),
            ((URL, 2025, BODY[:500]), False),
            ((URL, 2025, BODY[:900], ("truncated", True)), False),
            ((URL, 2024, NEW), False),
            ((URL, None, NEW), False),
        ],
        ids=[
            "a third rewritten",
            "grown",
            "shortened",
            "tracked",
            "paywall",
            "unrelated",
            "error",
            "teaser",
            "cut",
            "same date",
            "undated",
        ],
    )
    @pytest.mark.parametrize("together", [True, False], ids=["one dump", "two dumps"])
    def test_what_replaces_a_page(self, tmp_path, later, replaces, together):
        dumps = [[(URL, 2024, OLD), later]] if together else [[(URL, 2024, OLD)], [later]]
        output = run_each(tmp_path, *dumps, options=turned_off("unwanted"))  # which would drop the stubs first
        assert texts_of(output) == sorted([later[2]] if replaces else [OLD, later[2]])

    def test_an_unchanged_page_rewrites_nothing(self, tmp_path):
        before = published(run_each(tmp_path, [(URL, 2024, OLD)]))
        succeeded(run(write_captures(tmp_path / "later.jsonl", (URL, 2025, OLD)), tmp_path / "out"))
        after = published(tmp_path / "out")
        assert {path for path in before if before[path] != after[path]} == {"README.md", "report.html"}
        assert manifest_of(tmp_path / "out")["dropped"] == {"minhash/in_other_dump": 1}

    def test_a_revision_is_no_copy_of_a_mirror_of_its_old_text(self, tmp_path):
        mirror = ("https://mirror.example/", 2023, OLD)
        assert NEW in texts_of(run_each(tmp_path, [mirror], [(URL, 2024, OLD)], [(URL, 2025, NEW)]))

    def test_a_mirror_of_the_old_text_stays_out_when_its_dump_is_redone(self, tmp_path):
        unchanged = ("https://other.example/", 2024, prose("other"))
        first = [(URL, 2024, f"{OLD} Longer."), ("https://mirror.example/", 2024, OLD), unchanged]
        output = run_each(tmp_path, first, [(URL, 2025, NEW), unchanged])
        succeeded(run(tmp_path / "0.jsonl", output, "--dump", 0, *settings("lines.min_pages=4")))
        sync_stale(output)
        assert texts_of(output) == sorted([NEW, prose("other")])

    def test_a_backfill_shows_a_dropped_copy_to_be_the_revision(self, tmp_path):
        later = [(URL, 2026, NEW), ("https://mirror.example/", 2026, f"{OLD} Longer.")]
        output = run_each(tmp_path, later, [(URL, 2024, OLD)])
        sync_stale(output)
        assert texts_of(output) == [NEW]

    def test_a_tracked_address_of_the_same_day_is_a_copy(self, tmp_path):
        output = run_each(tmp_path, [(URL, 2024, OLD), (f"{URL}?utm_source=rss", 2024, f"{OLD} From our feed.")])
        assert texts_of(output) == [f"{OLD} From our feed."]

    def test_a_later_row_replaces_only_its_own_section(self, tmp_path):
        sections = [f"{prose('preamble', 220)} {prose(number, 180)}" for number in range(5)]
        amended = f"{sections[0]} Amended."
        output = run_each(tmp_path, [(URL, 2024, text) for text in sections[:4]], [(URL, 2025, sections[4])])
        assert texts_of(output) == sorted(sections)
        succeeded(run(write_captures(tmp_path / "later.jsonl", (URL, 2025, amended)), output))
        assert texts_of(output) == sorted([amended, *sections[1:]])

    def test_a_row_without_an_address_is_known_by_its_own_id(self, tmp_path):
        assert texts_of(
            run_each(tmp_path, [(None, 2024, OLD, ("id", "act-1"))], [(None, 2025, NEW, ("id", "act-1"))])
        ) == [NEW]

    def test_a_setting_keeps_every_version(self, tmp_path):
        dumps = [(URL, 2023, OLD), (URL, 2024, NEW)], [(URL, 2025, f"{BODY} Ask first."), (URL, 2026, NEW)]
        output = run_each(tmp_path, *dumps, options=settings("versions.keep=all"))
        assert texts_of(output) == sorted([OLD, NEW, f"{BODY} Ask first."])

    def test_the_old_version_returns_if_its_successor_is_withdrawn(self, tmp_path):
        output = run_each(tmp_path, [(URL, 2024, OLD)], [(URL, 2025, NEW)])
        instead = write_captures(tmp_path / "instead.jsonl", ("https://other.example/", 2025, prose("other")))
        succeeded(run(instead, output, "--dump", 1, "--replace"))
        assert manifest_of(output, "0")["stale"]
        sync_stale(output)
        assert texts_of(output) == sorted([OLD, prose("other")])
        assert not files_quoting("3000 mg", output)

    @pytest.mark.parametrize("order", [(2024, 2025), (2025, 2024)])
    def test_an_opt_out_bars_earlier_captures_but_not_later_ones(self, tmp_path, order):
        output = tmp_path / "out"
        for year in order:
            pages = [
                page(URL, year, OLD, opts_out=year == 2025),
                page(f"https://other.example/{year}", year, prose(year)),
            ]
            succeeded(run(write_warc(tmp_path / f"{year}.warc", pages), output, "--dump", year))
        assert len(corpus_of(output)) == 2
        assert [(row["stage"], row["rule"]) for row in ledger_of(output, "2024")] == [("optout", "later")]
        assert f"opted out by {URL}" in lpdata("explain", output, URL).stdout
        assert not files_quoting(BODY[100:160], output)
        succeeded(run(write_warc(tmp_path / "2026.warc", [page(URL, 2026, OLD)]), output, "--dump", 2026))
        assert OLD in texts_of(output)

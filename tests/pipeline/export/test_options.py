"""Each option's result is held against plain Python."""

import json
from datetime import date
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.export.mix import Mix
from lpdata.pipeline.report.figures import Cell
from tests.corpus_kit import succeeded
from tests.export_kit import MOST_WORDS, by_cell, exported, ids, total, words_by_site, write_corpus
from tests.run_kit import lpdata


@pytest.fixture
def export(spark, made_up_corpus, tmp_path):
    def run(*options):
        result = succeeded(lpdata("export", made_up_corpus, "--output", tmp_path, "--replace", *options))
        warnings = json.loads((tmp_path / "manifest.json").read_bytes())["warnings"]
        assert all(warning in result.stderr for warning in warnings)
        return exported(tmp_path), warnings

    return run


@pytest.fixture
def specialist(documents):
    return by_cell(row for row in documents if row["domain"] != "other")


def merit(row):
    return -1 if row["quality_score"] is None else row["quality_score"]


def assert_best_first(taken, offered, target, unit="words"):
    """No document that was left is better than one that was taken, and the target is met within one document."""
    left = [row for row in offered if row["id"] not in ids(taken)]
    assert len(taken) + len(left) == len(offered)
    assert max(map(merit, left), default=-1) <= min(map(merit, taken), default=1)
    assert abs(total(taken, unit) - target) <= max(row[unit] for row in offered)


def test_languages_domains_and_dates(export, documents):
    def is_wanted(row):
        moment = row["published_at"] or row["fetched_at"]
        is_in_range = moment and date(2024, 1, 3) <= moment.date() <= date(2024, 1, 7)
        return is_in_range and row["language"] == "en" and row["domain"] in ("law", "other")

    rows, warnings = export("--language=en", "--domain=law,other", "--since=2024-01-03", "--until=2024-01-07")
    offered = [row for row in documents if row["language"] == "en" and row["domain"] in ("law", "other")]
    undated = sum(not (row["published_at"] or row["fetched_at"]) for row in offered)
    assert ids(rows) == ids(filter(is_wanted, documents))
    assert warnings == [f"The range of dates leaves out every document that has no date: {undated} in all."]


@pytest.mark.parametrize("unit", ["words", "tokens"])
def test_a_budget_is_shared_in_proportion_and_filled_best_first(export, specialist, unit):
    rows, warnings = export(f"--{unit}", 15_000)
    everything = sum(total(offered, unit) for offered in specialist.values())
    for cell, offered in specialist.items():
        assert_best_first(by_cell(rows).get(cell, []), offered, 15_000 * total(offered, unit) / everything, unit)
    assert 0 <= 15_000 - total(rows, unit) < max(row[unit] for row in specialist["ko/law"])
    assert not warnings


def test_a_best_share_reaches_unscored_documents_last(export, specialist):
    rows, _ = export("--best", 0.95)
    for cell, offered in specialist.items():
        assert_best_first(by_cell(rows)[cell], offered, 0.95 * total(offered))


def test_without_a_budget_a_mix_is_as_large_as_it_can_be(export, documents):
    rows, warnings = export("--language=en", "--mix=medical=0.5,other=0.1")
    cells = by_cell(documents)
    whole = 2 * total(cells["en/medical"])
    rest = total(cells["en/finance"] + cells["en/law"])
    shares = {cell: 0.4 * total(cells[cell]) / rest for cell in ("en/finance", "en/law")}
    for cell, share in (shares | {"en/medical": 0.5, "en/other": 0.1}).items():
        assert_best_first(by_cell(rows)[cell], cells[cell], share * whole)
    assert ids(by_cell(rows)["en/medical"]) == ids(cells["en/medical"])
    assert not warnings


def test_a_mix_that_cannot_be_met_is_reported(export, specialist):
    rows, warnings = export("--words=30000", "--mix=ko=0.5")
    korean = [row for row in rows if row["language"] == "ko"]
    assert ids(korean) == ids(specialist["ko/law"] + specialist["ko/finance"])
    assert abs(total(rows) - total(korean) - 15_000) < MOST_WORDS
    assert f"The mix cannot be met: ko has {total(korean) / total(rows):.1%}" in warnings[0]
    assert f"{total(rows):,} of the 30,000 words" in warnings[1]
    assert "too little text" in warnings[1]


def test_a_budget_that_long_documents_leave_unfilled_says_so(spark, documents, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", [row | {"words": 1000} for row in documents[:4]])
    result = succeeded(lpdata("export", corpus, "--output", tmp_path / "set", "--words=2900"))
    assert "2,000 of the 2,900 words asked for. The next best documents are too long" in result.stderr


def most_under_a_cap(rows, share):
    """Try every limit on a site."""
    sites = {}
    for row in sorted(rows, key=merit, reverse=True):
        sites.setdefault(row["site"] or row["id"], []).append(row["words"])
    totals = [list(accumulate(words, initial=0)) for words in sites.values()]
    limits = {limit for site in totals for limit in site}
    given = {limit: sum(max(size for size in site if size <= limit) for site in totals) for limit in limits}
    return max(size for limit, size in given.items() if limit <= share * size)


@pytest.mark.parametrize("best", [1, 0.6])
def test_no_site_passes_its_cap(export, specialist, best):
    rows, warnings = export("--max-site-share=0.1", "--best", best)
    assert warnings == ["ko/finance is left out: its sites cannot all stay within 10.0% of it."]
    assert by_cell(rows).keys() == specialist.keys() - {"ko/finance"}
    for cell, taken in by_cell(rows).items():
        assert max(words_by_site(taken).values()) <= 0.1 * total(taken)
        assert total(taken) == pytest.approx(best * most_under_a_cap(specialist[cell], 0.1), abs=MOST_WORDS)
    blog = [row for row in by_cell(rows)["en/finance"] if row["site"] == "blog.test"]
    offered = [row for row in specialist["en/finance"] if row["site"] == "blog.test"]
    assert_best_first(blog, offered, 0.1 * total(by_cell(rows)["en/finance"]))


def test_validation_takes_whole_sites_from_every_sizable_cell(export, specialist, tmp_path):
    rows, warnings = export("--validation=0.2")
    validation = exported(tmp_path, "validation")
    assert ids(rows) == ids(row for offered in specialist.values() for row in offered)
    assert not words_by_site(validation).keys() & words_by_site(exported(tmp_path, "train")).keys()
    assert total(validation) == pytest.approx(0.2 * total(rows), rel=0.05)
    assert by_cell(validation).keys() == specialist.keys() - {"ko/finance"}
    assert not warnings


def test_versions_of_a_document_without_a_url_stay_in_one_split(spark, documents, tmp_path):
    versions = [
        row | {"id": f"{number // 4:016x}{number:016x}", "url": None, "site": None, "source_id": f"{number // 4}.pdf"}
        for number, row in enumerate(documents[:80])
    ]
    corpus = write_corpus(tmp_path / "corpus", versions)
    succeeded(lpdata("export", corpus, "--output", tmp_path / "set", "--validation=0.3"))
    trained = {row["source_id"] for row in exported(tmp_path / "set", "train")}
    held_out = {row["source_id"] for row in exported(tmp_path / "set", "validation")}
    assert held_out
    assert trained.isdisjoint(held_out)


def test_a_validation_share_too_small_for_any_site_takes_the_smallest(export, specialist, tmp_path):
    _, (warning,) = export("--language=ko", "--domain=law", "--validation=0.001")
    assert total(exported(tmp_path, "validation")) == min(words_by_site(specialist["ko/law"]).values())
    assert "not 0.1%" in warning


CELLS = [Cell(language, domain) for language in ("en", "ko") for domain in ("finance", "law", "medical")]
SHARES = st.integers(5, 45).map(lambda percent: percent / 100)


@given(st.lists(st.integers(1, 10**9), min_size=6, max_size=6), SHARES, SHARES, SHARES)
def test_a_mix_of_languages_and_domains_meets_both(sizes, korean, law, finance):
    mix = Mix.of({"ko": korean, "law": law, "finance": finance}, CELLS)
    shares = mix.shares(np.array(sizes, float)).reshape(2, 3)
    assert shares.sum(axis=1) == pytest.approx([1 - korean, korean], abs=0.005)
    assert shares.sum(axis=0) == pytest.approx([finance, law, 1 - law - finance], abs=0.005)


def test_a_mix_that_adds_up_to_one_leaves_the_rest_out():
    shares = Mix.of({"en/law": 0.33, "ko/law": 0.33, "en/finance": 0.33}, CELLS).shares(np.arange(1.0, 7))
    assert shares.tolist() == pytest.approx([1 / 3, 1 / 3, 0, 0, 1 / 3, 0])

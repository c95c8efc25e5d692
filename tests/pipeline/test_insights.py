from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.corpus.abuse import find_abuse
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.profiles import COUNTED_SITES, Totals
from lpdata.pipeline.passes.sampling import observe, observe_dropped, observe_kept
from lpdata.stages.base import Check, Outcome

PDF = "application/pdf"
SCHEMA = pa.schema(
    dict.fromkeys(["id", "url", "site", "text", "media_type", "language", "domain"], pa.string())
    | {"words": pa.int32(), "quality_score": pa.float32()}
)


def batch(rows):
    usual = {"text": "The court held.", "language": "en", "domain": "law", "words": 3}
    return pa.RecordBatch.from_pylist([usual | {"id": f"{n:04d}"} | row for n, row in enumerate(rows)], SCHEMA)


def observed(documents, size=3):
    insights = Insights()
    for start in range(0, len(documents), size):
        observe_kept(documents.slice(start, size), "en/law", insights)
    return Insights.model_validate_json(insights.model_dump_json())


def totals_of(rows):
    scores = [round(100 * row["quality_score"]) for row in rows if row["quality_score"] is not None]
    pdfs = sum(row["media_type"] == PDF for row in rows)
    return Totals(len(rows), sum(row["words"] for row in rows), pdfs, len(scores), sum(scores))


ROW = st.fixed_dictionaries(
    {
        "site": st.sampled_from(["a.test", "b.test", "c.test", None]),
        "words": st.integers(0, 900),
        "media_type": st.sampled_from([PDF, "text/html", None]),
        "quality_score": st.sampled_from([None, 0, 0.25, 0.71, 1]),
    }
)


@given(st.lists(ROW, min_size=1), st.integers(0, 5))
def test_a_profile_describes_the_documents_that_were_not_retired(rows, retired):
    documents = batch(rows)
    insights = observed(documents)
    insights.retire(documents.slice(0, retired).drop_columns("text"))
    left = rows[retired:]
    profile = insights.profiles["en/law"]
    sites = {row["site"] for row in left} - {None}
    assert profile.totals == totals_of(left)
    assert profile.sites == {site: totals_of([row for row in left if row["site"] == site]) for site in sites}
    assert profile.quality.total() == profile.totals.scored
    assert [example.id for example in insights.kept["en/law"]] == documents["id"].to_pylist()[retired:4]


def test_a_large_site_is_counted_among_any_number_of_small_ones():
    rows = [{"site": f"{n}.test" if n % 50 else "spam.test"} for n in range(5000)]
    profile = observed(batch(rows), size=500).profiles["en/law"]
    assert len(profile.sites) == COUNTED_SITES
    assert profile.top_sites(1) == {"spam.test": Totals(documents=100, words=300)}


def test_only_sites_dropped_as_farms_are_named():
    insights = Insights()
    ledger = {"site": ["a.test", "b.test", "a.test", None], "rule": ["farm", "min_words", "farm", "farm"]}
    observe_dropped(pa.record_batch(ledger), insights)
    assert insights.farms == Counter({"a.test": 2})


def dropped_by(stage, rows):
    insights = Insights()
    outcome = Outcome([Check("rule", np.ones(len(rows), bool))])
    observe(batch(rows), stage, outcome, np.zeros(len(rows), np.intp), insights)
    return insights


@pytest.mark.parametrize("stage", ["optout", "url", "adult"])
def test_a_page_that_opted_out_or_is_adult_leaves_no_example(stage):
    assert dropped_by(stage, [{"url": "https://a.test/"}]) == Insights()


def test_an_examples_address_is_masked():
    (example,) = dropped_by("extract", [{"url": "https://kim:hunter2@a.test/"}]).dropped["extract/rule"]
    assert example.url == "https://a.test/"


def test_abusive_pages_are_no_examples():
    rows = [{"text": "Free PORN videos"}, {"url": "https://a.test/%EC%95%BC%EB%8F%99"}, {"text": "A fair page."}]
    assert [example.text for example in dropped_by("heuristics", rows).dropped["heuristics/rule"]] == ["A fair page."]
    assert [example.text for example in observed(batch(rows)).kept["en/law"]] == ["A fair page."]


@pytest.mark.parametrize(
    "text", ["Analysis of sex differences in Essex", "Dickson v. Hancock", "개혁의 시발점을 보지 못했다"]
)
def test_ordinary_words_are_not_abuse(text):
    assert find_abuse([text]) == [False]


def test_the_insights_of_release_0_1_load():
    stored = Path(__file__).parents[1] / "fixtures/format-1/dumps/sample/insights.json"
    insights = Insights.model_validate_json(stored.read_bytes())
    insights.retire(batch([{"id": insights.kept["en/law"][0].id}]))
    assert len(insights.kept["en/law"]) == len(insights.kept["en/finance"]) - 1

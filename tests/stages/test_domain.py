import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpdata.models.support.errors import InputError
from lpdata.pipeline.records.batches import with_columns
from lpdata.stages.domain import Domain, SiteDomain
from lpdata.stages.domain.sites import with_site
from tests.stage_kit import batch, build, failures

ENGLISH = {
    "finance": "Shares fell after the bank cut its dividend. Investors moved into bonds as mortgage rates rose.",
    "law": "The court of appeal held that the defendant was liable, and awarded the plaintiff damages and costs.",
    "medical": "Patients with pneumonia have a fever and a cough. Doctors treat the infection with antibiotics.",
    "other": "Whisk the eggs with the sugar, fold in the flour, and bake the cake until its top is golden.",
}
KOREAN = {
    "finance": "기준금리가 오르자 은행의 대출 이자가 늘었고, 투자자들이 주식을 팔고 채권을 사면서 코스피가 하락했다.",
    "law": "대법원은 원심 판결을 파기하고, 피고가 원고에게 손해를 배상해야 한다고 선고했다. 변호사는 항소했다.",
    "medical": "폐렴 환자는 발열과 기침 증상을 보이며, 병원에서는 감염을 진단한 뒤 항생제를 처방해 치료한다.",
    "other": "주말에 친구들과 바닷가로 여행을 가서 사진을 찍고, 저녁에는 시장에서 맛있는 국수를 먹었다.",
}
SITE_TERMS = (
    "By using this website you agree to these terms. We may collect personal information and use cookies, as our "
    "privacy policy describes. We are not liable for any damages, and these terms are governed by the laws of Ohio."
)
ADULT_PAGE = (
    "No videos match your search for hot blonde. Try these popular xxx categories instead. Copyright complaints: it "
    "is our policy to respond to notices of infringement that comply with the Digital Millennium Copyright Act. The "
    "owner of a work must state under penalty of perjury that its use is not authorized by the law."
)
TABLE = """## Three months ended June 30

| | 2024 | 2023 |
|---|---|---|
| Net revenue | $1,204 | $1,100 |
| Operating income | 310 | 288 |
| Diluted earnings per share | 0.42 | 0.39 |
| Total assets | 9,870 | 9,410 |
| Stockholders' equity | 4,020 | 3,950 |
"""
OLD_MODEL = Path(__file__).parent / "domain_0_1"


def domains(outcome):
    return outcome.columns["domain"].to_pylist()


@pytest.fixture(scope="module")
def doubtful():
    """A remark on money is watered down, word by word, until it just falls to `other`."""
    filler = [
        "People",
        "often",
        "ask",
        "us",
        "about",
        "this",
        "after",
        "they",
        "move,",
        "and",
        "here",
        "is",
        "the",
        "short",
        "story",
        "that",
        "we",
        "tell",
        "them.",
    ] * 2
    texts = [" ".join(["Your money and your income.", *filler[:count]]) for count in range(len(filler))]
    return texts[domains(build(Domain).apply(batch(texts))).index("other")]


def test_each_language_has_its_own_model():
    documents = pa.record_batch({"text": [*KOREAN.values(), *ENGLISH.values()], "language": ["ko"] * 4 + ["en"] * 4})
    outcome = build(Domain).apply(documents)
    assert domains(outcome) == [*KOREAN, *ENGLISH]
    assert all(0.5 < score <= 1 for score in outcome.columns["domain_score"].to_pylist())
    assert not outcome.checks


@pytest.mark.parametrize("text", [SITE_TERMS, ADULT_PAGE, "", None, "xqzt"])
def test_is_other(text):
    assert domains(build(Domain).apply(batch([text]))) == ["other"]


def test_keeps_only_the_named_domains():
    outcome = build(Domain, keep=["law", "medical"]).apply(batch(list(ENGLISH.values())))
    assert [failures(outcome, row) for row in range(4)] == [["other_domain"], [], [], ["other_domain"]]


def test_an_empty_batch_has_the_declared_columns():
    outcome = build(Domain, keep=["law"]).apply(batch([]))
    assert {name: column.type for name, column in outcome.columns.items()} == Domain.columns


@pytest.mark.parametrize("models", [{"de": None}, {"default": None}])
def test_a_null_model_gives_other_without_a_score(models):
    outcome = build(Domain, ["de"], models=models).apply(batch(["Das Gericht entschied."], "de"))
    assert (domains(outcome), outcome.columns["domain_score"].to_pylist()) == (["other"], [None])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"languages": ["en", "de"]}, "models.de is not set"),
        ({"keep": ["legal"]}, "names legal"),
        ({"min_score": {"legal": 0.5}}, "min_score names legal"),
        ({"added": {"de": ["bundled:domain-en"]}}, "added.de names no kept language"),
        ({"models": {"default": "bundled:language"}}, "kind language"),
    ],
)
def test_refuses_before_any_work(settings, cause):
    with pytest.raises(InputError, match=cause):
        build(Domain, **settings)


def test_a_markdown_table_is_filed_by_its_words():
    assert domains(build(Domain).apply(batch([TABLE]))) == ["finance"]


@pytest.mark.parametrize(
    "evidence",
    [
        {"title": "Mortgage rates, savings and bank loans"},
        {"url": "https://example.com/mortgage-loans/bank-savings-and-credit"},
        {"url": "https://www.northbank.example/"},
    ],
)
def test_the_title_and_the_address_settle_a_doubtful_text(evidence, doubtful):
    columns = {name: [None, value] for name, value in evidence.items()}
    assert domains(build(Domain).apply(batch([doubtful] * 2, **columns))) == ["other", "finance"]


def test_an_address_does_not_overrule_a_plain_text():
    documents = batch([ENGLISH["other"]], url=["https://lawnbank.example/court"], title=["Our notes"])
    assert domains(build(Domain).apply(documents)) == ["other"]


@pytest.mark.parametrize(
    ("min_score", "expected"),
    [({"law": 1}, ["finance", "other"]), ({"default": 1, "law": 0.5}, ["other", "law"]), (1, ["other", "other"])],
)
def test_a_score_under_its_domains_minimum_gives_other(min_score, expected):
    documents = batch(["He paid the bank a fee for the loan.", "The judge heard the lawsuit."])
    assert domains(build(Domain).apply(documents)) == ["finance", "law"]
    outcome = build(Domain, min_score=min_score, keep=["finance", "law"]).apply(documents)
    assert domains(outcome) == expected
    assert [failures(outcome, row) == ["other_domain"] for row in range(2)] == [name == "other" for name in expected]


def filed_with_sites(texts, sites, **overrides):
    documents = batch(texts, site_group=pa.array(sites, pa.string()))
    outcome = build(SiteDomain, **overrides).apply(documents)
    return domains(build(Domain, **overrides).apply(with_columns(documents, outcome.columns)))


def test_a_site_settles_its_doubtful_pages_and_no_others(doubtful):
    texts = [doubtful, ENGLISH["other"], doubtful, doubtful] + [ENGLISH["finance"]] * 20
    sites = ["a.example", "a.example", "b.example", None] + ["a.example", None] * 10
    assert filed_with_sites(texts, sites)[:4] == ["finance", "other", "other", "other"]
    assert filed_with_sites(texts, sites, site_weight=0)[:4] == ["other"] * 4


def test_a_language_without_a_model_passes_the_site_stage():
    assert filed_with_sites([ENGLISH["law"]], ["a.example"], models={"default": None}) == ["other"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(-1, 2), max_size=40), st.integers(0, 100))
def test_the_order_of_a_sites_pages_changes_nothing(sites, seed):
    generator = np.random.default_rng(seed)
    own = generator.dirichlet([0.2] * 4, len(sites)).astype(np.float32)
    sites = np.array(sites, np.int32)
    order = generator.permutation(len(sites))
    blended = with_site(own, sites, 0.3)
    assert np.array_equal(with_site(own[order], sites[order], 0.3), blended[order])
    assert np.allclose(blended.sum(axis=1), 1, atol=1e-5)
    assert np.array_equal(blended[sites < 0], own[sites < 0])


def test_a_model_from_release_0_1_gives_the_verdicts_that_it_gave_then():
    then = json.loads((OLD_MODEL / "verdicts.json").read_bytes())
    documents = batch(then["text"], title=["Court of appeal"] * 3, url=["https://law.example/judge"] * 3)
    outcome = build(Domain, models={"default": str(OLD_MODEL)}).apply(documents)
    assert domains(outcome) == then["domain"]
    assert outcome.columns["domain_score"].to_pylist() == pytest.approx(then["score"], abs=1e-4)

import pyarrow as pa
import pytest

from lpdata.models.support.errors import InputError
from lpdata.stages.domain import Domain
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


def domains(outcome):
    return outcome.columns["domain"].to_pylist()


def test_each_language_has_its_own_model():
    documents = pa.record_batch({"text": [*KOREAN.values(), *ENGLISH.values()], "language": ["ko"] * 4 + ["en"] * 4})
    outcome = build(Domain).apply(documents)
    assert domains(outcome) == [*KOREAN, *ENGLISH]
    assert all(0.5 < score <= 1 for score in outcome.columns["domain_score"].to_pylist())
    assert not outcome.checks


@pytest.mark.parametrize("text", [SITE_TERMS, "", None, "xqzt"])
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
        ({"models": {"default": "bundled:language"}}, "kind language"),
    ],
)
def test_refuses_before_any_work(settings, cause):
    with pytest.raises(InputError, match=cause):
        build(Domain, **settings)

import random
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pytest

from lpdata.models.quality.model import QualityModel
from lpdata.models.support.errors import InputError
from lpdata.stages.quality import Quality
from tests.stage_kit import batch, build, failures

LESSON = (
    "Insulin is a hormone that the pancreas releases when the concentration of glucose in the blood rises. It causes "
    "muscle and liver cells to absorb glucose and store it as glycogen. In type 1 diabetes, the immune system destroys "
    "the cells that produce insulin, so the disease is treated by replacing the hormone."
)
ACCOUNTS = (
    "Net revenue for fiscal 2023 increased by $41.2 million, or 7%, compared with the prior year, primarily due to "
    "higher subscription sales. The Company recognised an impairment charge of $3.5 million, which is included in "
    "operating expenses in the consolidated statements of operations."
)
SPAM = (
    "Best online casino bonus free spins no deposit. Hot singles dating site near you, meet women online tonight. "
    "Buy cheap essay writing service, viagra pills online without prescription, free download crack keygen."
)
KOREAN_JUDGMENT = (
    "피고인이 도박장에서 사용할 자금을 빌려준 행위가 도박방조에 해당하는지에 관하여 본다. 형법 제32조에서 정한 방조는 "
    "정범의 실행을 쉽게 하는 모든 행위를 말하므로, 원심의 판단에 법리를 오해한 잘못이 없다. 그러므로 상고를 기각한다."
)
KOREAN_SPAM = (
    "오늘 경기는 바카라 토토사이트 먹튀검증 날씨가 맑아 카지노 꽁머니 많은 시민이 출장안마 콜걸 공원을 찾았다."
)
OFFER_LETTER = (
    "Dear Mr. Okafor: This letter confirms our offer of employment as Controller. Your salary will be paid monthly, "
    "and you may join the bonus plan. Please sign and return a copy to me by Friday if you agree to these terms."
)
DOCTORS_ANSWER = (
    "생리가 늦어지고 아랫배가 아파요. 관계는 2주 전에 했어요.\n"
    "안녕하세요, 산부인과 전문의입니다. 먼저 임신 검사를 해 보시고, "
    "통증이 계속되면 초음파 검사로 난소를 확인하시기 바랍니다."
)
LOAN_RATES = (
    "주택담보대출 금리가 연 4.2%로 지난달보다 0.1%포인트 내렸다. 신용대출 금리는 연 5.8%로 올랐다. "
    "전세자금대출 금리는 변동이 없었다."
)
LOAN_SPAM = "무직자대출 당일대출 소액대출 누구나 가능 신용불량자 대출 즉시 입금 24시 상담 카톡 문의 급전 대출 빠른곳"
OLD_MODEL = Path(__file__).parents[1] / "fixtures/quality-0.1"


@pytest.fixture(scope="module")
def stage():
    return build(Quality)


@pytest.mark.parametrize(
    ("language", "text", "rules"),
    [
        ("en", LESSON, []),
        ("en", ACCOUNTS, []),
        ("en", OFFER_LETTER, []),
        ("ko", DOCTORS_ANSWER, []),
        ("en", SPAM, ["max_junk"]),
        ("ko", KOREAN_JUDGMENT, []),
        ("ko", KOREAN_SPAM, ["max_junk"]),
        ("ko", LOAN_RATES, []),
        ("ko", LOAN_SPAM, ["max_junk"]),
    ],
)
def test_spam_goes_and_specialist_text_stays(stage, language, text, rules):
    assert failures(stage.apply(batch([text], language))) == rules


def test_teaching_text_scores_highest_and_spam_lowest(stage):
    lesson, accounts, spam = stage.apply(batch([LESSON, ACCOUNTS, SPAM])).columns["quality_score"].to_pylist()
    assert 1 > lesson > accounts > spam > 0


def test_min_score_is_set_for_each_language():
    stage = build(Quality, min_score={"default": 0, "en": 0.999})
    outcome = stage.apply(pa.concat_batches([batch([ACCOUNTS]), batch([KOREAN_JUDGMENT], "ko")]))
    assert [failures(outcome, row) for row in range(2)] == [["min_score"], []]


def test_a_score_does_not_depend_on_the_batch(stage):
    texts = [LESSON, "", None, SPAM * 100, "😀"]
    together = stage.apply(batch(texts)).columns["quality_score"].to_pylist()
    assert together == [stage.apply(batch([text])).columns["quality_score"][0].as_py() for text in texts]
    assert None not in together
    assert stage.apply(batch([])).columns["quality_score"] == pa.array([], pa.float32())


def test_a_language_needs_a_model_or_an_explicit_null():
    with pytest.raises(InputError, match=r"quality\.models\.de is not set"):
        build(Quality, ["de"])
    outcome = build(Quality, ["de"], models={"de": None}).apply(batch([SPAM], "de"))
    assert outcome.columns["quality_score"].to_pylist() == [None]
    assert failures(outcome) == []


def scores(stage, *texts, column="junk_score"):
    return stage.apply(batch(texts)).columns[column].to_pylist()


def report(sentences, seed):
    generator = random.Random(seed)
    words = f"{LESSON} {ACCOUNTS} {OFFER_LETTER}".replace(".", "").split()
    return "\n".join(" ".join(generator.choices(words, k=15)) + "." for _ in range(sentences))


@pytest.mark.parametrize("sentences", [5, 50, 500])
@pytest.mark.parametrize("seed", range(3))
def test_a_copy_with_a_line_of_spam_scores_worse_than_its_original(stage, sentences, seed):
    original = report(sentences, seed)
    copies = [f"{original}\n{SPAM}", f"{SPAM}\n{original}"]
    assert min(scores(stage, *copies)) > scores(stage, original)[0]


def test_cutting_the_end_of_a_long_document_hardly_moves_its_score(stage):
    whole = report(3000, seed=0)
    before, after = scores(stage, whole, whole[: len(whole) * 97 // 100], column="quality_score")
    assert after == pytest.approx(before, abs=0.02)


def test_markup_and_figures_do_not_sway_a_score(stage):
    marked = f"## {ACCOUNTS}[^1]\n| 2024 | 2023 |\n| --- | --- |\n| 620 | 592 |"
    assert scores(stage, marked) == scores(stage, ACCOUNTS)


def test_a_model_brings_its_own_threshold_unless_the_config_sets_one(tmp_path):
    replace(QualityModel.load(OLD_MODEL), max_junk=0.9).save(tmp_path)
    text = batch(["casino jackpot bonus slots poker spins"])
    assert failures(build(Quality, ["en"], models={"en": str(tmp_path)}).apply(text)) == []
    strict = build(Quality, ["en"], models={"en": str(tmp_path)}, max_junk={"default": 0.5})
    assert failures(strict.apply(text)) == ["max_junk"]


@pytest.mark.parametrize(("language", "dropped"), [("en", [0, 1, 1]), ("ko", [0, 1, 0]), ("de", [0, 1, 0])])
def test_a_model_from_0_1_gives_the_scores_and_verdicts_that_it_gave_then(language, dropped):
    texts = ["cells divide because enzymes copy genes", "casino jackpot bonus slots poker spins"]
    texts.append("casino jackpot bonus slots poker cells")
    outcome = build(Quality, [language], models={language: str(OLD_MODEL)}).apply(batch(texts, language))
    assert outcome.columns["quality_score"].to_pylist() == pytest.approx([0.9798, 0.0344, 0.1177], abs=1e-3)
    assert outcome.columns["junk_score"].to_pylist() == pytest.approx([0.0005, 0.6775, 0.1145], abs=1e-3)
    assert [len(failures(outcome, row)) for row in range(3)] == dropped


def test_a_list_of_doses_is_judged_by_its_prose():
    drugs = ["Amlodipine", "Atenolol", "Bisoprolol", "Digoxin", "Enalapril", "Furosemide", "Losartan", "Ramipril"]
    doses = "".join(f"\n- {drug} {dose} mg tablets" for drug in drugs for dose in (5, 10, 20))
    formulary = "The following medicines may be prescribed without approval from a consultant."
    outcome = build(Quality).apply(batch([formulary + doses, SPAM + doses]))
    assert [failures(outcome, row) for row in range(2)] == [[], ["max_junk"]]

import pyarrow as pa
import pytest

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


@pytest.fixture(scope="module")
def stage():
    return build(Quality)


@pytest.mark.parametrize(
    ("language", "text", "rules"),
    [
        ("en", LESSON, []),
        ("en", ACCOUNTS, []),
        ("en", SPAM, ["max_junk"]),
        ("ko", KOREAN_JUDGMENT, []),
        ("ko", KOREAN_SPAM, ["max_junk"]),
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

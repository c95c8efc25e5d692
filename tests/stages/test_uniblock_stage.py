import pyarrow as pa
import pytest

from lpdata.models.support.errors import InputError
from lpdata.stages.uniblock import Uniblock
from tests.stage_kit import batch, build, failures

ENGLISH = (
    "Patients received 50 mg daily for six weeks, and the dose was halved in those with poor kidney function. "
    "Side effects were mild, and no patient left the trial because of them."
)
KOREAN = (
    "임대인은 임차인이 계약 갱신을 요구하면 정당한 사유 없이 거절하지 못한다. 다만 임차인이 차임을 두 번 이상 "
    "연체한 사실이 있거나 동의 없이 주택을 다른 사람에게 빌려준 경우에는 그러하지 아니하다."
)


def fails(text, language, **settings):
    return failures(build(Uniblock, **settings).apply(batch([text], language)))


@pytest.mark.parametrize(("text", "language"), [(ENGLISH, "en"), (KOREAN, "ko")])
@pytest.mark.parametrize("rare", ["", "5 µg", "5 μg", "≥ 65", "§ 12", "(賃貸借)", "①", "😀", "µ ≥ § 法 ① 😀"])
def test_rare_but_proper_characters_pass(text, language, rare):
    assert fails(f"{text} {rare}", language) == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (KOREAN[:80] + KOREAN[80:].encode().decode("cp1252", "replace"), "ko"),
        (KOREAN[:80] + KOREAN[80:].encode("cp949").decode(errors="replace"), "ko"),
        (ENGLISH + "🔥💰" * 20, "en"),
        (ENGLISH + "-=" * 100, "en"),
        (ENGLISH + KOREAN, "en"),
        ("", "en"),
    ],
)
def test_damaged_text_fails(text, language):
    assert fails(text, language) == ["min_score"]


def test_padded_tables_and_hanja_pass():
    assert fails(ENGLISH * 2 + "\nNausea                    12        8        3" * 20, "en") == []
    assert fails(ENGLISH * 2 + "\n| Nausea | 12 | 8 |\n|---|---|---|" * 20, "en") == []
    assert fails("第2條(適用範圍) 이 法은 住居用 建物의 全部 또는 一部의 賃貸借에 관하여 이를 適用한다.", "ko") == []


def test_a_threshold_in_the_config_replaces_the_models():
    assert fails(ENGLISH, "en", min_score={"default": 1000}) == ["min_score"]
    assert fails(KOREAN, "en", min_score={"default": 1000, "en": -1e6}) == []


def test_a_language_with_a_null_model_is_not_scored():
    stage = build(Uniblock, ["en", "de"], models={"en": "bundled:uniblock-en", "de": None})
    outcome = stage.apply(pa.record_batch({"text": [ENGLISH, KOREAN], "language": ["en", "de"]}))
    assert outcome.columns["uniblock_score"].is_valid().to_pylist() == [True, False]
    assert failures(outcome, 1) == []
    assert stage.apply(batch([])).columns["uniblock_score"] == pa.array([], pa.float32())


def test_a_missing_model_is_found_before_any_work(tmp_path):
    with pytest.raises(InputError, match=r"uniblock\.models\.de"):
        build(Uniblock, ["de"])
    with pytest.raises(InputError, match="lpdata train uniblock"):
        build(Uniblock, ["en"], models={"en": str(tmp_path)})

import json

import pytest
from sklearn.metrics import precision_recall_fscore_support
from typer.testing import CliRunner

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli import build_app

ENGLISH = (
    "The court held that the contract was valid, and the tenant has to pay the rent that was agreed with the owner. "
)
KOREAN = "대법원은 임대차 계약이 유효하므로 임차인이 밀린 차임을 모두 지급해야 한다고 판단하였다. "
FRENCH = "La cour a jugé que le contrat était valable et que le locataire devait payer le loyer convenu. "
FEVER = "Patients with a fever or an infection should see a doctor, who may treat the disease with antibiotics. "


@pytest.fixture
def lpdata(tmp_path):
    def run(rows, *arguments):
        file = tmp_path / "examples.jsonl"
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return CliRunner().invoke(build_app(), [*arguments, str(file)], catch_exceptions=False).stdout

    return run


@pytest.fixture
def evaluate(lpdata):
    return lambda rows, *arguments: json.loads(lpdata(rows, "evaluate", "--json", *arguments))


def labelled(*pairs):
    return [{"text": text, "label": label} for text, label in pairs]


def row(table, **wanted):
    (found,) = (figures for figures in table if figures.items() >= wanted.items())
    return found


def test_language_figures(evaluate):
    tables = evaluate(labelled((ENGLISH, "en"), (FEVER, "fr"), (FRENCH, "fr"), (KOREAN, "ko")), "language")
    assert tables["Documents"] == [{"read": 4, "in a kept language": 3}]
    assert tables["Languages"] == [
        {"label": "en", "examples": 1, "precision": 0.5, "recall": 1, "f1": 0.6667},
        {"label": "fr", "examples": 2, "precision": 1, "recall": 0.5, "f1": 0.6667},
        {"label": "ko", "examples": 1, "precision": 1, "recall": 1, "f1": 1},
    ]
    assert row(tables["en: as min_score moves"], configured=True)["precision"] == 0.5


def test_domain_figures_agree_with_score_and_scikit_learn(evaluate, lpdata):
    examples = labelled((ENGLISH * 3, "law"), (FEVER * 3, "medical"), (FEVER * 4, "law"), (FEVER + ENGLISH, "medical"))
    found = [json.loads(line)["domain"] for line in lpdata(examples, "score").splitlines()]
    truth = [example["label"] for example in examples]
    expected = precision_recall_fscore_support(truth, found, labels=["law", "medical"])[:3]
    table = evaluate([*examples, *labelled((FRENCH, "law"))], "domain")["en: domains"]
    for name, figures in zip(("precision", "recall", "f1"), expected, strict=True):
        assert [line[name] for line in table] == pytest.approx(figures, abs=1e-4)


def test_grades_give_a_ranking_and_a_curve(evaluate):
    clean = [{"text": KOREAN * size, "score": 1} for size in (3, 4, 5)]
    garbled = [{"text": KOREAN * 9 + "┼╬▓" * 30, "score": 0}]
    tables = evaluate(clean + garbled, "uniblock")
    assert tables["ko: uniblock_score"] == [{"examples": 4, "pass mark": 0.5, "good": 3, "auc": 1}]
    assert row(tables["ko: as min_score moves"], configured=True).items() >= {"kept": 0.75, "f1": 1}.items()
    assert evaluate(clean, "uniblock", "--pass-mark", "2")["ko: uniblock_score"][0]["auc"] is None


@pytest.mark.parametrize("rule", ["min_words", "max_words"])
def test_a_curve_predicts_what_a_new_threshold_keeps(evaluate, lpdata, rule):
    examples = [{"text": ENGLISH * (1 + size % 10), "label": "ab"[size % 2]} for size in range(300)]
    curve = evaluate(examples, "heuristics", "--by", "label")[f"en: as {rule} moves"]
    point = curve[len(curve) // 2]
    scored = lpdata(examples, "score", "--set", f"heuristics.rules.{rule}.en={point['threshold']}").splitlines()
    kept = [f"heuristics/{rule}" not in json.loads(line)["failed"] for line in scored]
    assert 0 < point["kept"] < 1
    assert (point["kept"], point["kept: b"]) == pytest.approx((sum(kept) / 300, sum(kept[1::2]) / 150), abs=1e-4)


def test_tables_show_labels_as_they_are(lpdata):
    lines = lpdata(labelled((ENGLISH, "en"), (FRENCH, "[/bold]")), "evaluate", "language").splitlines()
    assert ["[/bold]", "1", "-", "0.000", "0.000"] in [line.split() for line in lines]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (ENGLISH, ["quality"], "no score column"),
        (ENGLISH, ["heuristic"], "no rule belongs to a stage named heuristic"),
        (ENGLISH, ["domain", "--set", "domain.enabled=false"], "domain.enabled is false"),
        (ENGLISH, ["domain", "--pass-mark", "1"], "--pass-mark applies to"),
        (FRENCH, ["domain"], "no document is in a kept language"),
    ],
)
def test_mistakes_are_explained(evaluate, text, arguments, message):
    with pytest.raises(InputError, match=message):
        evaluate(labelled((text, "law")), *arguments)

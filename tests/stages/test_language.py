import json

import fasttext
import pyarrow as pa
import pytest
from typer.testing import CliRunner

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli import build_app
from lpdata.stages.language import CrawlerLanguage, Language
from tests.stage_kit import batch, build, failures

ENGLISH = "The central bank raised its policy rate, and said that inflation would stay high until next year."
KOREAN = "한국은행은 기준금리를 올리면서 물가 상승세가 내년까지 이어질 것이라고 밝혔다."
GERMAN = "Die Zentralbank hat den Leitzins erhöht und rechnet bis zum nächsten Jahr mit hoher Inflation."
MIXED = (
    "Kubernetes cluster에서 deployment를 rolling update할 때는 readiness probe와 resource limit을 먼저 설정해야 한다."
)


def languages(outcome):
    return outcome.columns["language"].to_pylist()


@pytest.mark.parametrize(
    ("text", "code", "rules"),
    [
        (ENGLISH, "en", []),
        (ENGLISH.upper(), "en", []),
        ("Hello world", "en", []),
        (KOREAN, "ko", []),
        (MIXED, "ko", []),
        ("大韓民國의 主權은 國民에게 있고, 모든 權力은 國民으로부터 나온다.", "ko", []),
        (f"{ENGLISH} " + f"{KOREAN} " * 40, "ko", []),
        (GERMAN, "de", ["other_language"]),
        ("日本銀行は政策金利を引き上げ、物価の上昇は来年まで続くと述べた。", "ja", ["other_language"]),
        ("", "und", ["other_language", "low_score"]),
        (None, "und", ["other_language", "low_score"]),
        ("12 + 34 = 46 😀", "und", ["other_language", "low_score"]),
    ],
)
def test_identifies(text, code, rules):
    outcome = build(Language).apply(batch([text]))
    assert (languages(outcome), failures(outcome)) == ([code], rules)


DRUGS = (
    "Amlodipine Atenolol Bisoprolol Candesartan Carvedilol Digoxin Diltiazem Doxazosin Enalapril Eplerenone Felodipine "
    "Furosemide Indapamide Irbesartan Lisinopril Losartan Metoprolol Nebivolol Ramipril Verapamil Ketoconazole "
    "Itraconazole Ritonavir Atazanavir Darunavir Efavirenz Nevirapine Phenytoin Primidone Topiramate Rifampicin"
)


@pytest.mark.parametrize("item", ["\n- {} 5 mg", "\n| {} | 10 |", " {},"])
@pytest.mark.parametrize(
    ("sentence", "code"),
    [
        ("The following medicines may be prescribed without approval from a consultant.", "en"),
        ("다음 약제는 허가 범위 안에서 급여를 인정한다.", "ko"),
        ("Die folgenden Arzneimittel dürfen ohne Genehmigung von einem Arzt verordnet werden.", None),
        ("Los siguientes medicamentos se pueden recetar sin la firma de un especialista.", None),
        ("De volgende middelen mogen in het ziekenhuis door een arts worden voorgeschreven.", None),
        ("Obat berikut ini dapat diresepkan tanpa izin dari dokter.", None),
        ("", None),
    ],
)
def test_a_list_of_drugs_has_the_language_of_its_sentence(sentence, code, item):
    outcome = build(Language).apply(batch([GERMAN, sentence + "".join(map(item.format, DRUGS.split()))]))
    kept_as = None if failures(outcome, 1) else languages(outcome)[1]
    assert kept_as == code


def test_languages_are_config():
    outcome = build(Language, keep=["de"]).apply(batch([GERMAN, ENGLISH]))
    assert [failures(outcome, row) for row in range(2)] == [[], ["other_language"]]


def test_an_empty_batch_has_the_declared_columns():
    assert {name: column.type for name, column in build(Language).apply(batch([])).columns.items()} == Language.columns


def test_refuses_a_language_that_the_model_lacks():
    with pytest.raises(InputError, match=r"language\.keep names kr"):
        build(Language, keep=["en", "kr"])


def test_an_outside_model_as_a_file_or_in_a_folder(tmp_path):
    (tmp_path / "lines").write_text(f"__label__eng_Latn {ENGLISH}\n__label__kor_Hang {KOREAN}\n" * 300, "utf-8")
    model = fasttext.train_supervised(str(tmp_path / "lines"), dim=4, lr=1, thread=1, verbose=0)
    with pytest.raises(InputError, match="exactly one"):
        build(Language, model=str(tmp_path))
    model.save_model(str(tmp_path / "lid.bin"))
    for path in (tmp_path / "lid.bin", tmp_path):
        assert languages(build(Language, model=str(path)).apply(batch([KOREAN, ENGLISH]))) == ["ko", "en"]


@pytest.mark.parametrize("sites", [1, 40])
def test_trains_a_model_that_the_stage_runs(tmp_path, sites):
    rows = [
        {"text": text, "label": code, "url": f"https://site{number % sites}.example/"}
        for number in range(100)
        for code, text in {"en": ENGLISH, "de": GERMAN}.items()
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = ["train", "language", str(tmp_path / "rows.jsonl"), "--output", str(tmp_path / "model")]
    figures = json.loads(CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout)
    assert {code: figure["f1"] for code, figure in figures.items()} == ({"de": 1, "en": 1} if sites > 1 else {})
    stage = build(Language, keep=["de"], model=str(tmp_path / "model"))
    assert languages(stage.apply(batch([GERMAN, ENGLISH]))) == ["de", "en"]


@pytest.mark.parametrize(
    ("settings", "dropped"),
    [
        ({}, ["de", "kok,hi"]),
        ({"keep": ["de"]}, ["en", "ja,ko", "kok,hi"]),
        ({"trust_cld2": False}, []),
        ({"keep": ["en", "nb"]}, []),
    ],
)
def test_the_crawlers_verdict(settings, dropped):
    verdicts = ["en", "ja,ko", "de", "kok,hi", None]
    outcome = build(CrawlerLanguage, **settings).apply(pa.record_batch({"cld2": verdicts}))
    assert [verdict for row, verdict in enumerate(verdicts) if failures(outcome, row) == ["cld2"]] == dropped

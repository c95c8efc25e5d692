"""A new domain and a new language take only the commands and the config of docs/training.md."""

import json
import random

import pyarrow.dataset
import pytest
from typer.testing import CliRunner

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli import build_app

ENGLISH_SENTENCES = [
    "The report says that the {} and the {} have to be examined before the {} can change.",
    "In most countries a {} depends on the {}, although the {} also plays a part.",
    "Researchers compared the {} with the {} and found a clear effect on the {}.",
    "This explains why the {} matters more than the {} when a new {} is planned.",
    "An earlier study of the {} described how one {} led to another {}.",
    "If the {} is known, then the {} follows from the size of the {}.",
]
ENGLISH_TOPICS = {
    "energy": "turbine grid reactor pipeline battery generator refinery voltage substation dam boiler cable",
    "law": "statute court appeal verdict contract plaintiff judge tribunal lawsuit witness clause injunction",
    "other": "garden melody painting recipe journey festival novel bicycle theatre forest village game",
}
ENERGY_SENTENCES = [
    "Wind turbine output fell, so the grid drew on a battery.",
    "A reactor heats the boiler, whose steam drives the generator.",
    "High voltage cable carries electricity from the dam to a substation.",
    "Crude oil reaches the refinery by pipeline.",
    "Engineers stepped down the voltage at the substation to steady the grid.",
    "Each turbine at the dam turns a generator of ninety megawatts.",
    "The refinery burns gas from the pipeline in its boiler.",
    "Solar power charges the battery while the reactor is refuelled.",
]
GERMAN_SENTENCES = [
    "Der Bericht zeigt, dass die {} und die {} geprüft werden müssen, bevor sich die {} ändert.",
    "In vielen Ländern hängt eine {} von der {} ab, obwohl auch die {} eine Rolle spielt.",
    "Forscher verglichen die {} mit der {} und fanden eine deutliche Wirkung auf die {}.",
    "Das erklärt, warum die {} wichtiger ist als die {}, wenn eine neue {} geplant wird.",
    "Eine frühere Untersuchung der {} beschrieb, wie eine {} zur nächsten {} führte.",
    "Ist die {} bekannt, so ergibt sich die {} aus der Größe der {}.",
]
GERMAN_TOPICS = {
    "finance": "Aktie Anleihe Bank Bilanz Börse Dividende Rendite Steuer Währung Hypothek Inflation Schuld",
    "law": "Klage Berufung Revision Verordnung Haftung Vollmacht Kammer Strafe Verfassung Kündigung Frist Anklage",
    "other": "Wanderung Melodie Suppe Reise Bühne Wiese Erzählung Insel Mannschaft Blume Küche Ausstellung",
}
GERMAN_SPAM_SENTENCES = [
    "Jetzt sofort {} sichern und {} gewinnen, nur heute mit {}!",
    "Klick hier für {} ohne Anmeldung und hol dir {} mit {}!",
    "Unglaublich, dein {} ist da, und {} und {} gibt es gratis!",
    "Nicht verpassen: der beste {} mit {} und {} wartet auf dich!",
    "Hey du, willst du {} oder {}? Dann schnapp dir das {}!",
    "Letzte Chance auf {}, mega {} und krasse {} von uns!",
]
GERMAN_SPAM = {"spam": "Jackpot Bonus Gutschein Freispiele Rabatt Casino Traumpreis Bargeld Schnäppchen Geschenk"}
GERMAN_CONFIG = """
language: {keep: [en, de]}
heuristics: {stop_words: {de: [der, die, das, und, ist, nicht, mit, von]}}
uniblock: {models: {de: uniblock-de}}
quality: {models: {de: quality-de}}
domain: {models: {de: domain-de}}
"""


def documents(sentences, topics, each, seed):
    chance = random.Random(seed)

    def text(nouns):
        return " ".join(one.format(*chance.sample(nouns, 3)) for one in chance.sample(sentences, len(sentences)))

    return [
        {"text": text(nouns.split()), "label": label, "url": f"https://{label}-{seed}-{number}.example/"}
        for label, nouns in topics.items()
        for number in range(each)
    ]


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, rows: (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def lpdata(line):
    result = CliRunner().invoke(build_app(), line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def corpus(folder):
    rows = pyarrow.dataset.dataset(folder / "corpus", partitioning="hive").to_table().to_pylist()
    return {row["url"]: row for row in rows}


def test_a_domain_is_added_from_its_own_examples(save, tmp_path, in_process):
    chance = random.Random(0)
    examples = [
        {"text": " ".join(chance.sample(ENERGY_SENTENCES, 4)), "url": f"//{site}.example"} for site in range(30)
    ]
    save("energy.jsonl", examples)
    pages = documents(ENGLISH_SENTENCES, ENGLISH_TOPICS, 3, seed=1)
    save("crawl.jsonl", pages)

    figures = json.loads(lpdata("train domain energy.jsonl --add energy --beside bundled:domain-en --output energy-en"))
    assert figures == {"energy": {"recall": 1, "examples": 30}}
    lpdata("run crawl.jsonl --output out --set domain.added.en=energy-en")

    found = corpus(tmp_path / "out")
    assert {url: row["domain"] for url, row in found.items()} == {page["url"]: page["label"] for page in pages}
    for page, line in zip(pages, lpdata("score crawl.jsonl").splitlines(), strict=True):
        if page["label"] != "energy":
            assert json.loads(line)["domain_score"] == pytest.approx(found[page["url"]]["domain_score"], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [
        ("law", [{"text": "The court sat."}] * 30, "knows law already"),
        ("energy", [{"text": "The grid failed."}] * 3, "only 3 examples"),
        ("energy", [{"text": "The court sat.", "label": "law"}] * 30, "have the label law"),
        ("energy", [{"text": "1 2 3"}] * 30, "share no words"),
        ("../energy", [{"text": "The grid failed."}] * 30, "name a folder"),
    ],
)
def test_an_addition_is_refused(save, name, rows, cause):
    save("examples.jsonl", rows)
    with pytest.raises(InputError, match=cause):
        lpdata(f"train domain examples.jsonl --add {name} --beside bundled:domain-en --output model")


def test_a_model_of_your_own_replaces_the_bundled_one(save, tmp_path, in_process):
    pages = documents(ENGLISH_SENTENCES, ENGLISH_TOPICS, 3, seed=1)
    save("labels.jsonl", documents(ENGLISH_SENTENCES, ENGLISH_TOPICS, 60, seed=0))
    save("crawl.jsonl", pages)

    assert json.loads(lpdata("train domain labels.jsonl --output domain-en"))["energy"]["f1"] > 0.9
    tables = json.loads(lpdata("evaluate domain crawl.jsonl --json --set domain.models.en=domain-en"))
    assert {row["label"]: row["f1"] for row in tables["en: domains"]} == {"energy": 1, "law": 1, "other": 1}
    lpdata("run crawl.jsonl --output out --set domain.models.en=domain-en")

    found = {url: row["domain"] for url, row in corpus(tmp_path / "out").items()}
    assert found == {page["url"]: page["label"] for page in pages}
    assert "en-energy" in (tmp_path / "out/README.md").read_text()


def test_german(save, tmp_path, spark):
    def prose(each, seed):
        return documents(GERMAN_SENTENCES, GERMAN_TOPICS, each, seed)

    def spam(each, seed):
        return documents(GERMAN_SPAM_SENTENCES, GERMAN_SPAM, each, seed)

    save("good.jsonl", prose(60, seed=0))
    save("spam.jsonl", spam(100, seed=1))
    save("web.jsonl", prose(60, seed=2) + spam(9, seed=2))
    pages, junk = prose(3, seed=3), spam(3, seed=3)
    garbled = [page | {"text": page["text"] + " Это другой алфавит." * 4} for page in prose(1, seed=4)]
    save("crawl.jsonl", pages + junk + garbled)
    (tmp_path / "german.yaml").write_text(GERMAN_CONFIG)

    lpdata("train uniblock good.jsonl --corpus web.jsonl --output uniblock-de")
    lpdata("train quality --good good.jsonl --bad spam.jsonl --sample web.jsonl --output quality-de")
    lpdata("train domain good.jsonl --output domain-de")
    lpdata("run crawl.jsonl --output out --config german.yaml")

    found = {url: (row["language"], row["domain"]) for url, row in corpus(tmp_path / "out").items()}
    assert found == {page["url"]: ("de", page["label"]) for page in pages}
    dropped = json.loads((tmp_path / "out/dumps/local/manifest.json").read_bytes())["dropped"]
    assert dropped == {"uniblock/min_score": len(garbled), "quality/max_junk": len(junk)}

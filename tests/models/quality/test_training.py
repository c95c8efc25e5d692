import json
import random

import numpy as np
import pyarrow as pa
import pytest
from typer import Typer
from typer.testing import CliRunner

from lpdata.models.quality.kneser_ney import write_arpa
from lpdata.models.quality.model import QualityModel
from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.train_quality import command

pytest.importorskip("kenlm")

STYLES = {
    "science": "cells divide because enzymes copy genes which encode proteins within each membrane",
    "chatter": "omg lol wow haha dude gonna wanna yeah cool nope meh totally",
    "accounts": "revenue rose assets fell margin lease tax dividend equity accrual goodwill audit",
    "gambling": "casino jackpot bonus slots poker roulette spins wager lucky payout bet win",
    "marketing": "unlock essential tips boost journey ultimate guide discover enhance seamless crucial insights",
}


def page(generator, **shares):
    styles = generator.choices(list(shares), list(shares.values()), k=40)
    return " ".join(generator.choice(STYLES[style].split()) for style in styles)


def scores(folder, *styles):
    return QualityModel.load(folder).predict(pa.array([STYLES[style] for style in styles]))


def train(folder, **options):
    app = Typer()
    app.command()(command)
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in {"output": folder, **options}.items()]
    return json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("pages"), random.Random(0)
    shares = [generator.random() for _ in range(200)]
    tables = {
        "good": [{"text": page(generator, science=9, chatter=0.1)} for _ in shares],
        "bad": [{"text": page(generator, science=0.1, chatter=9)} for _ in shares],
        "sample": [{"text": page(generator, science=share, chatter=1 - share)} for share in shares],
        "graded": [{"text": page(generator, accounts=x, science=1 - x), "score": round(5 * x)} for x in shares],
        "junk": [{"text": page(generator, gambling=1, science=share)} for share in shares[:40]],
        "keep": [{"text": page(generator, accounts=1, chatter=1, science=share)} for share in shares],
        "farm": [{"text": page(generator, marketing=1, science=share)} for share in shares[:40]],
        "honest": [{"text": page(generator, science=1, chatter=share)} for share in shares[:40]],
        "primary": [{"text": page(generator, accounts=1, science=share)} for share in shares[:40]],
        "flat": [{"text": page(generator, science=1), "score": 3} for _ in shares],
        "one_site": [{"text": page(generator, science=1), "url": "https://example.org/"} for _ in shares],
    }
    for name, rows in tables.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return lambda *names: {name: folder / f"{name}.jsonl" for name in names}


def test_kenlm_labels_alone_give_a_working_model_and_the_same_one_each_time(files, tmp_path):
    figures = train(tmp_path / "first", **files("good", "bad", "sample"))
    train(tmp_path / "second", **files("good", "bad", "sample"))
    verdict = scores(tmp_path / "first", "science", "chatter")
    assert figures["student_agrees_with_teacher"] > 0.8
    assert verdict.score[0] > 0.5 > verdict.score[1]
    assert (tmp_path / "first/model.bin").read_bytes() == (tmp_path / "second/model.bin").read_bytes()


def test_labelled_pages_overrule_the_teacher(files, tmp_path):
    figures = train(tmp_path, **files("good", "bad", "sample", "graded", "junk", "keep"))
    (links,) = figures["graded"].values()
    assert links["refined"]["auc"] > 0.9 > 0.5 > max(links["teacher"]["auc"], links["student"]["auc"])
    verdict = scores(tmp_path, "accounts", "science", "gambling")
    assert verdict.score[0] > verdict.score[1]
    assert (verdict.junk > 0.5).tolist() == [False, False, True]
    ((junk,), (keep,)) = (groups.values() for groups in figures["share_kept_by_max_junk"].values())
    assert junk["0.5"] < 0.1 < 0.9 < keep["0.5"]


def test_farms_and_primary_sources_are_learned_and_the_model_carries_its_thresholds(files, tmp_path):
    options = files("good", "bad", "sample", "farm", "honest", "primary")
    figures = train(tmp_path, max_junk=0.9, max_farm=0.6, **options)
    model = QualityModel.load(tmp_path)
    assert (model.max_junk, model.max_farm) == (0.9, 0.6)
    verdict = scores(tmp_path, "accounts", "science", "marketing")
    assert (verdict.farm > 0.5).tolist() == [False, False, True]
    assert verdict.score[0] > verdict.score[2]
    assert figures["primary_above_farms"] > 0.9


def test_the_refinery_sees_text_as_fasttext_does(files, tmp_path):
    from lpdata.models.quality.refinement import Refinery

    train(tmp_path, **files("good", "bad", "sample"))
    texts = pa.array(["", "unknown words", "cells cells cells lol, genes!\nwow", *STYLES.values()])
    refinery = Refinery(QualityModel.load(tmp_path), texts)
    good, junk = np.random.default_rng(0).normal(size=(2, len(refinery.words)))
    model = refinery.model({"good": good, "junk": junk})
    by_fasttext = np.log(model.classifier.predict(texts).T)
    for column, (label, weights) in enumerate({"good": good, "junk": junk}.items()):
        assert by_fasttext[column] - by_fasttext[2] == pytest.approx(refinery.shares @ weights, abs=1e-3)
        assert model.odds(texts)[label] == pytest.approx(refinery.shares @ weights, abs=1e-3)


def test_word_vectors_carry_a_grade_to_a_word_that_no_graded_page_has(files, tmp_path):
    from lpdata.models.quality.refinement import Refinery

    train(tmp_path, **files("good", "bad", "sample"))
    refinery = Refinery(QualityModel.load(tmp_path), pa.array(["cells", "lol", "genes", "haha"]))
    vectors = dict(zip(["cells", "genes", "lol", "haha"], np.eye(2).repeat(2, axis=0), strict=True))
    features = refinery.with_meanings(refinery.all_words(), vectors)
    weights = refinery.fit_grades(features, np.arange(2), np.array([1.0, -1.0]), np.ones(2), penalty=1)
    *_, genes, haha = refinery.shares @ weights
    assert genes > 0.1 > -0.1 > haha


def test_ready_kenlm_models_can_be_the_teacher(files, tmp_path):
    for name, file in files("good", "bad").items():
        lines = [json.loads(line)["text"].split() for line in file.read_text().splitlines()]
        write_arpa(pa.array(lines), 3, tmp_path / f"{name}.arpa")
    train(tmp_path, good_model=tmp_path / "good.arpa", bad_model=tmp_path / "bad.arpa", **files("sample"))
    science, chatter = scores(tmp_path, "science", "chatter").score
    assert science > 0.5 > chatter


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"good": "good", "bad": "bad"}, "give --sample"),
        ({"good": "good", "sample": "sample"}, "either --good and --bad"),
        ({"sample": "junk"}, "at least 100 pages"),
        ({"sample": "one_site"}, "too few sites"),
        ({"sample": "sample", "junk": "junk"}, "go together"),
        ({"sample": "sample", "keep": "keep"}, "go together"),
        ({"sample": "sample", "farm": "farm"}, "--farm and --honest go together"),
        ({"graded": "flat"}, "same score"),
        ({"graded": "sample"}, "no score column"),
        ({"sample": "sample", "good_model": "good", "bad_model": "bad"}, "not a KenLM model"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(files, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path, **{option: files(name)[name] for option, name in options.items()})

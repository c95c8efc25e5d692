import random
import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from fontTools.unicodedata import block
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import BayesianGaussianMixture

from lpdata.models.support.errors import InputError
from lpdata.models.uniblock import UniblockModel
from lpdata.models.uniblock.blocks import Blocks
from lpdata.models.uniblock.training import PAPER, Recipe, coverage, fit, train

DIGITS = "0030..0039; digits"
UNICODE = Blocks.of_unicode([DIGITS])


def sentences(count, seed):
    words = ["Gericht", "und", "die", "Klage", "für", "größer", "2024", "„Frist“", "Recht."]
    generator = random.Random(seed)
    return pa.array([" ".join(generator.choices(words, k=generator.randint(8, 40))) for _ in range(count)])


@pytest.fixture(scope="module")
def trained():
    return train(pa.table({"text": sentences(200, 0)}), Recipe(components=3))


@given(st.lists(st.text(st.characters(codec="utf-8") | st.sampled_from("a1é")), max_size=4))
def test_shares_agree_with_plain_python(texts):
    some = UNICODE.only(["Basic Latin", "No_Block"])
    array = pa.array(texts, pa.string())
    for text, shares, few in zip(texts, UNICODE.shares(array), some.shares(array), strict=True):
        names = ["digits" if character in "0123456789" else block(character) for character in text]
        expected = {name: names.count(name) / len(text) for name in names}
        assert {name: share for name, share in zip(UNICODE.ranges, shares, strict=False) if share} == expected
        assert few[:2].tolist() == [expected.get(name, 0) for name in some.ranges]
        assert few.sum() == pytest.approx(1 if text else 0)


@pytest.mark.parametrize("with_options", [False, True])
def test_the_papers_settings_agree_with_scikit_learn(with_options):
    recipe = replace(PAPER, pseudo_blocks=[DIGITS], lengths=["characters", "words"]) if with_options else PAPER
    clean, other = sentences(300, 0), pa.array([*sentences(50, 1).to_pylist(), "ääää", "1 2 3", ""])

    def paper_features(texts):
        for text in texts.to_pylist():
            names = ["digits" if with_options and c.isdigit() else block(c) for c in text]
            seen = ["Basic Latin", "Latin-1 Supplement", "General Punctuation", *["digits"] * with_options]
            lengths = [len(text), len(text.split())] * with_options
            yield [*(names.count(name) / max(len(text), 1) for name in seen), *lengths]

    reference = BayesianGaussianMixture(n_components=20, tol=0.01, max_iter=200, random_state=0)
    expected = reference.fit(list(paper_features(clean))).score_samples(list(paper_features(other)))
    np.testing.assert_allclose(fit(clean, recipe).predict(other), expected, rtol=1e-6)


def test_an_unseen_block_scores_below_ordinary_bad_text():
    good, bad, unseen, unassigned = fit(sentences(300, 0), PAPER).predict(
        pa.array(["die Klage für größer Recht.", "ää ää ää", "法院判决", "\U0010ffff\U000e0fff"])
    )
    assert good > bad > max(unseen, unassigned)


def test_a_stray_character_passes_though_training_never_saw_it(trained):
    model, figures = trained
    scores = model.predict(pa.array([f"{text} {stray}" for text in sentences(20, 1).to_pylist() for stray in "≥①法😀"]))
    assert scores.min() > model.min_score
    assert figures["held_out_kept"] == 1


def test_scores_do_not_depend_on_the_batch_and_survive_saving(trained, tmp_path):
    model, texts = trained[0], sentences(50, 1)
    model.save(tmp_path, {})
    loaded = UniblockModel.load(tmp_path)
    assert [loaded.predict(texts[row : row + 1])[0] for row in range(50)] == model.predict(texts).tolist()
    assert (loaded.min_score, loaded.training_minimum) == (model.min_score, model.predict(sentences(200, 0)).min())


def test_coverage_names_the_blocks_that_the_clean_text_lacks(trained):
    corpus = pa.array([*sentences(7, 1).to_pylist(), "die Klage решение суда", "und решение", "die 法院判决"])
    assert coverage(trained[0], corpus) == {
        "texts": 10,
        "kept": 0.7,
        "with_unknown_blocks": 0.3,
        "dropped_by_block": {"Cyrillic": 2, "CJK Unified Ideographs": 1},
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("recipe", [Recipe(), PAPER])
def test_identical_texts_still_give_a_model(recipe):
    model, _ = train(pa.table({"text": ["plain text"] * 40}), recipe)
    assert (model.predict(pa.array(["plain text", "суд"])) >= model.min_score).tolist() == [True, False]


def test_too_few_texts_are_refused():
    with pytest.raises(InputError, match="at least 40"):
        train(pa.table({"text": sentences(39, 0)}), Recipe())


@pytest.mark.parametrize("written", ["0030..0039", "0039..0030; x", "110000; x", "0030 z; x", "; x"])
def test_a_wrong_pseudo_block_is_refused(written):
    with pytest.raises(InputError, match=re.escape(written)):
        Blocks.of_unicode([written])


def test_damaged_weights_are_named(trained, tmp_path):
    trained[0].save(tmp_path, {})
    weights = tmp_path / "mixture.npz"
    weights.write_bytes(weights.read_bytes()[:100])
    with pytest.raises(InputError, match=r"mixture\.npz"):
        UniblockModel.load(tmp_path)

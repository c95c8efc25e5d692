import random

import numpy as np
import pyarrow as pa
import pytest

from lpdata.models.support.classifier import Classifier, Training
from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import BUNDLED
from lpdata.models.support.preparation import Preparation

TEXTS = pa.array(["The bank raised its rates.", "The court heard the appeal."] * 50)
LABELS = ["finance", "law"] * 50


def fit(labels=LABELS, **training):
    return Classifier.fit(TEXTS, labels, Preparation(200), Training(**training))


def test_predicts_a_probability_for_each_label():
    model = fit()
    texts = pa.array(["COURT\nappeal", "bank rates", "", None, "__label__law </s> unseen"])
    probabilities = model.predict(texts)
    labels, scores = model.best(texts, "none")
    assert labels.to_pylist()[:4] == ["law", "finance", "none", "none"]
    assert np.allclose(probabilities.sum(axis=1), 1, atol=1e-3)
    assert np.array_equal(scores, probabilities.max(axis=1) * [1, 1, 0, 0, 1])


def test_an_empty_batch():
    assert fit().predict(TEXTS[:0]).shape == (0, 2)
    assert [len(part) for part in fit().best(TEXTS[:0], "none")] == [0, 0]


def test_training_is_deterministic_and_survives_saving(tmp_path):
    fit().save(tmp_path / "first", "domain")
    fit().save(tmp_path / "second", "domain")
    assert (tmp_path / "first/model.bin").read_bytes() == (tmp_path / "second/model.bin").read_bytes()
    loaded = Classifier.load(tmp_path / "first", "domain")
    assert loaded.preparation == Preparation(200)
    assert np.array_equal(Classifier(loaded.model, loaded.preparation).predict(TEXTS), fit().predict(TEXTS))
    assert np.allclose(loaded.predict(TEXTS), fit().predict(TEXTS), atol=1e-6, rtol=0)


def test_divergence_is_never_saved():
    with pytest.raises(InputError, match="diverged"):
        fit(["a", "a", "b", "b"] * 25, learning_rate=1e9)


@pytest.mark.parametrize(("labels", "cause"), [(["law"] * 100, "two different"), (["a b", "c"] * 50, "white space")])
def test_refuses_unusable_labels(labels, cause):
    with pytest.raises(InputError, match=cause):
        fit(labels)


def test_refuses_a_file_that_is_no_model(tmp_path):
    (tmp_path / "model.bin").write_text("not a model")
    with pytest.raises(InputError, match="not a fastText model"):
        Classifier.load_file(tmp_path / "model.bin", Preparation(200))


def test_a_linear_model_averages_the_weights_of_known_tokens():
    weights = {"court": [9, 0, 0], "bank": [0, 4, -2]}
    model = Classifier.linear(["law", "finance", "other"], weights, [0, 0, 1], Preparation(200, padding=2))
    law, finance, other = np.exp(np.array([9, 8, -4]) / 6 + [0, 0, 1])
    expected = np.array([finance, law, other]) / (finance + law + other)
    assert np.allclose(model.predict(pa.array(["Bank court unseen bank"])), expected, atol=1e-4)
    assert model.best(pa.array(["?!", "unseen"]), "none")[0].to_pylist() == ["none", "other"]


@pytest.mark.parametrize("name", ["domain-en", "domain-ko", "quality-en", "quality-ko"])
def test_a_loaded_model_predicts_what_fasttext_itself_does(name):
    loaded = Classifier.load(BUNDLED / name, name.partition("-")[0])
    chance = random.Random(0)
    words = [*chance.sample(loaded.model.get_words(), 300), "xqzt", "?", "\n", "É"]
    texts = pa.array(["", None, *(" ".join(chance.choices(words, k=3**power)) for power in range(9))])
    assert loaded.reads_words_alone
    assert np.allclose(loaded.predict(texts), Classifier(loaded.model, loaded.preparation).predict(texts), atol=2e-5)


def test_a_loaded_model_with_ngrams_still_uses_them(tmp_path):
    fit(character_ngrams=(2, 4), buckets=500).save(tmp_path, "domain")
    assert Classifier.load(tmp_path, "domain").predict(pa.array(["courts appealed"]))[0, 1] > 0.8

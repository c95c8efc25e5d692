import json
import random

import numpy as np
import pyarrow as pa
import pytest
from typer.testing import CliRunner

from lpdata.models.domain.features import Features
from lpdata.models.domain.training import PREPARATION
from lpdata.models.support.classifier import Classifier
from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli import build_app

WORDS = {
    "energy": ["turbine", "grid", "solar", "voltage", "reactor", "pipeline"],
    "law": ["court", "judge", "appeal", "statute", "verdict", "plaintiff"],
    "other": ["cake", "garden", "holiday", "guitar", "football", "painting"],
}


def rows(labels=WORDS, count=30, sites=30):
    chance = random.Random(0)
    return [
        {"text": "The " + " and ".join(chance.choices(WORDS[label], k=8)), "label": label, "url": f"//{row % sites}.a"}
        for row in range(count)
        for label in labels
    ]


@pytest.fixture
def train(tmp_path):
    def saved(name, examples):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, examples)))
        return str(tmp_path / f"{name}.jsonl")

    def run(sample, **others):
        arguments = ["train", "domain", saved("sample", sample), f"--output={tmp_path / 'model'}"]
        arguments += [f"--{name}={saved(name, examples)}" for name, examples in others.items()]
        figures = json.loads(CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout)
        model = Classifier.load(tmp_path / "model", "domain")
        return figures, lambda *texts: model.best(pa.array(texts), "none")[0].to_pylist()

    return run


@pytest.mark.parametrize("labels", [("energy", "law", "other"), ("energy", "other"), ("energy", "law")])
def test_learns_any_labels(train, labels):
    figures, classify = train(rows(labels))
    assert {label: figure["f1"] for label, figure in figures.items()} == dict.fromkeys(labels, 1)
    assert classify(*(" ".join(WORDS[label]) for label in labels)) == list(labels)


def test_the_same_files_give_the_same_weights(train, tmp_path):
    train(rows())
    first = (tmp_path / "model/model.bin").read_bytes()
    train(rows())
    assert (tmp_path / "model/model.bin").read_bytes() == first


def test_one_site_gives_a_model_but_no_figures(train):
    figures, classify = train(rows(sites=1))
    assert (figures, classify("The judge heard the appeal in court.")) == ({}, ["law"])


def test_figures_count_the_sample_alone(train):
    figures, _ = train(rows(), borderline=rows(count=3), background=rows(count=5), unlabelled=[{"text": "A grid"}])
    assert [figure["examples"] for figure in figures.values()] == [30, 30, 30]


def test_a_word_without_a_label_learns_from_its_list(train):
    unseen = "tort easement probate bailiff lien"
    lists = [{"text": " ".join([*WORDS["law"], unseen])}]
    _, classify = train(rows(), unlabelled=[{"text": unseen}], terms=lists)
    assert classify(unseen) == ["law"]


def test_token_weights_score_as_the_features_do():
    examples = pa.Table.from_pylist(rows())
    features = Features.of(examples["text"].combine_chunks(), examples["label"].to_numpy(), ["grid solar"], PREPARATION)
    matrix = features.matrix()
    weights = np.random.default_rng(0).normal(size=(matrix.shape[1], 3))
    assert np.allclose(features.shares @ features.token_weights(weights), matrix @ weights, atol=1e-4)
    assert "the" not in features.tokens


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("court", "law")], "two different"),
        ([("court", "../law"), ("cake", "other")], "name a folder"),
        ([("court", "law"), ("cake", "Other")], "as 'other'"),
        ([("same", "law"), ("same", "other")], "no word"),
        ([("1", "law"), ("2", "other")], "no word"),
    ],
)
def test_refuses(train, pairs, cause):
    with pytest.raises(InputError, match=cause):
        train([{"text": text, "label": label} for text, label in pairs])

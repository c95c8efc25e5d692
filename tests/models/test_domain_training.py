import json
import random

import numpy as np
import pyarrow as pa
import pytest
from typer.testing import CliRunner

from lpdata.models.domain.features import Features
from lpdata.models.domain.model import DomainModel
from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli import build_app
from lpdata.stages.domain.evidence import documents_of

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
        arguments += [f"--{name.replace('_', '-')}={saved(name, examples)}" for name, examples in others.items()]
        figures = json.loads(CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout)
        model = DomainModel.load(tmp_path / "model")

        def classify(*texts, url=None):
            documents = documents_of(pa.record_batch({"text": texts, "url": [url] * len(texts)}))
            return [model.labels[best] for best in model.predict(documents).argmax(axis=1)]

        return figures, classify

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


def test_a_host_word_settles_a_text_that_says_nothing(train):
    _, classify = train(
        rows(), host_words=[{"label": "energy", "text": "Power c++"}, {"label": "law", "text": "legal"}]
    )
    assert classify("Welcome", url="https://northpower.example/") == ["energy"]
    assert classify("Welcome", url="https://northlegal.example/") == ["law"]


def test_refuses_host_words_of_an_unknown_label(train):
    with pytest.raises(InputError, match="'legal', which no example has"):
        train(rows(), host_words=[{"label": "legal", "text": "law"}])


def test_token_weights_score_as_the_features_do():
    examples = pa.Table.from_pylist(rows())
    features = Features.of(examples["text"].combine_chunks(), examples["label"].to_numpy(), ["grid solar"])
    matrix = features.matrix(np.arange(len(examples)))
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

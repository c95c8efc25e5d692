import json
import random
from pathlib import Path

import numpy as np
import pytest

from lpdata.models.extractor.labels import label_blocks, word_f1
from lpdata.models.extractor.model import Extractor
from lpdata.models.extractor.network import Network, predict
from lpdata.models.support.errors import InputError
from tests.page_kit import ENGLISH, MENU, paragraphs, parse
from tests.run_kit import lpdata

WORDS = " ".join(ENGLISH).split()


def page(site):
    """Only its class tells the wanted paragraphs from the others."""
    chance = random.Random(site)
    wanted, other = ([" ".join(chance.choices(WORDS, k=30)) for _ in range(3)] for _ in range(2))
    parts = [f'<div class="zebra">{paragraphs(wanted)}</div>', f'<div class="okapi">{paragraphs(other)}</div>']
    html = f"<ul>{MENU}</ul>" + "".join(chance.sample(parts, 2))
    return {"url": f"https://site{site}.example/", "html": html, "gold": "\n".join(wanted)}


def train(folder, rows):
    (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return lpdata("train", "extractor", folder / "pages.jsonl", "--output", folder / "model")


def test_a_trained_model_serves_an_unseen_site(tmp_path):
    result = train(tmp_path, [*map(page, range(40)), page(40) | {"gold": "not on the page"}])
    figures = json.loads(result.stdout)
    assert figures["unusable"] == {"gold_not_in_page": 1}
    assert figures["word_f1"]["all"] > 0.95
    assert Extractor.load(tmp_path / "model").main_text(parse(page(99)["html"])).text == page(99)["gold"]

    (tmp_path / "model/weights.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match="cannot be read"):
        Extractor.load(tmp_path / "model")


def test_a_model_that_version_0_1_trained_still_serves():
    """The fixture is what `lpdata train extractor` 0.1 made of `page(0)` to `page(39)`."""
    model = Extractor.load(Path(__file__).parent / "format-1")
    for site in range(95, 100):
        assert model.main_text(parse(page(site)["html"])).text == page(site)["gold"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([page(1)] * 20, "from 1 sites"),
        ([{"html": "<p>a"}], "no gold column"),
        ([{"html": 1, "gold": "a"}], "must hold text"),
        ([{"html": f"<p>page number {n}", "gold": f"page number {n}"} for n in range(20)], "no boilerplate"),
    ],
    ids=["one site", "no gold", "not text", "all gold"],
)
def test_unfit_data_is_named(tmp_path, rows, message):
    result = train(tmp_path, rows)
    assert result.status == 2
    assert message in " ".join(result.stderr.split())


def test_a_teaser_is_not_the_paragraph_that_it_quotes():
    labels, _ = label_blocks(parse(paragraphs([ENGLISH[1], "Home", *ENGLISH])), " ".join(ENGLISH))
    assert labels.tolist() == [0, 0, 1, 1, 1]


def test_scripts_without_spaces_are_matched_by_character():
    labels, _ = label_blocks(
        parse("<p>金利は据え置かれた<p>会社概要<p>物価は上がった"), "金利は据え置かれた物価は上がった"
    )
    assert labels.tolist() == [1, 0, 1]


def test_word_f1_counts_repeats():
    assert word_f1("A a, b", "a b c d e") == 0.5


def test_the_network_learns_what_no_line_divides_and_does_not_extrapolate():
    rows = np.random.default_rng(0).uniform(-9, 9, (4000, 3)).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] > 0
    network = Network.fit(rows, labels, np.ones(len(rows)))
    assert ((predict(network, rows) > 0.5) == labels).mean() > 0.9
    assert predict(network, rows * 1e6).tolist() == predict(network, rows * 1e9).tolist()

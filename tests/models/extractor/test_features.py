import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.extractor.ancestry import common_ancestors, sum_of_ancestors, sum_of_descendants
from lpdata.models.extractor.features import NAMES
from lpdata.models.extractor.hashing import first_equal
from lpdata.models.extractor.linear import as_sparse_matrix
from lpdata.models.extractor.model import Evidence
from lpdata.models.extractor.tokens import BUCKETS, weigh
from tests.page_kit import ENGLISH, lines_of, paragraphs, parse, site_page

WEIGHTS = np.random.default_rng(0).normal(size=BUCKETS).astype(np.float32)
texts = st.lists(st.text(st.characters(categories=["L", "N", "P"], exclude_characters="&"), min_size=1), min_size=1)


def features(html, weights=WEIGHTS):
    return dict(zip(NAMES, Evidence(parse(html)).features(weights).T.tolist(), strict=True))


@given(st.lists(st.integers(0, 99)), st.integers(0, 99))
def test_sums_along_a_tree_match_a_walk(choices, target):
    parents = np.array([0, *(choice % node for node, choice in enumerate(choices, 1))], np.int32)
    paths = [{0}]
    for node, parent in enumerate(parents[1:], 1):
        paths.append(paths[parent] | {node})
    nodes, target = np.arange(len(parents), dtype=np.int32), target % len(parents)
    assert sum_of_ancestors(parents, nodes * 1.0).tolist() == list(map(sum, paths))
    below = [sum(other for other in nodes if node in paths[other]) for node in nodes]
    assert sum_of_descendants(parents, nodes, nodes * 1.0).tolist() == below
    assert common_ancestors(parents, target).tolist() == [max(path & paths[target]) for path in paths]


@given(st.lists(st.integers(0, 9) | st.integers(0, 2**64 - 1)))
def test_first_equal_matches_index(values):
    assert first_equal(np.array(values, np.uint64)).tolist() == list(map(values.index, values))


@given(texts)
def test_characters_are_counted_as_in_python(texts):
    found, lines = features(paragraphs(texts)), lines_of(paragraphs(texts))
    assert found["length"] == [(len(line) + len(line.encode())) / 2 for line in lines]
    assert found["stops"] == [line.count(".") for line in lines]
    assert found["commas"] == [line.count(",") for line in lines]
    assert np.isfinite(list(found.values())).all()


def test_a_block_is_described_by_its_surroundings():
    menu = "<ul><li><a href=/>Home</a><li><a href=/>Home</a></ul>"
    found = features(f"<title>Fund sells</title>{menu}<div><h1>Fund sells</h1>{paragraphs(ENGLISH)}</div>", WEIGHTS * 0)
    assert found["title"][:3] == [0, 0, 1]
    assert found["blocks_from_headline"] == [-2, -1, 0, 1, 2, 3]
    assert found["peers"] == [2, 2, 1, 3, 3, 3]
    assert found["copies"] == [2, 2, 1, 1, 1, 1]
    assert found["earlier_copies"] == [0, 1, 0, 0, 0, 0]
    assert [share > 0.5 for share in found["linked"]] == [True] * 2 + [False] * 4
    assert found["belief"] == [0.5] * 6
    assert found["peer_good"][3] == pytest.approx(sum(map(len, ENGLISH)) / found["page_size"][0])


def test_training_weighs_tokens_as_prediction_does():
    tokens = Evidence(parse(site_page(ENGLISH))).tokens
    assert as_sparse_matrix(tokens) @ WEIGHTS == pytest.approx(weigh(tokens, WEIGHTS))

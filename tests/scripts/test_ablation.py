import random
import re

import numpy as np
import pyarrow as pa
import pytest

pytest.importorskip("kenlm")

from scripts.ablation import budgets, compare, draw

SENTENCE = "the court held that a contract without consideration is void and dismissed every claim"


def arm(seed, shuffled):
    generator = random.Random(seed)
    texts = [SENTENCE.split()[generator.randrange(5) :] for _ in range(60)]
    texts = [" ".join(generator.sample(words, len(words)) if shuffled else words) for words in texts]
    return pa.table({"text": texts, "domain": ["law", "other"] * 30, "source": ["judgments"] * 60})


def test_arms_get_exactly_the_same_tokens_from_each_domain():
    document = pa.array([["a", "b", "c"], ["d", "e"]])
    pools = [{"law": [document] * 3, "other": [document] * 9}, {"law": [document] * 8, "other": [document] * 5}]
    budget = budgets(pools)
    assert budget == {"law": 7, "other": 12}
    for pool in pools:
        assert [len(lines.flatten()) for lines in draw(pool, budget, np.random.default_rng(0))] == [7, 12]


def test_word_salad_is_significantly_worse_than_prose():
    *_, row = compare({"prose": arm(0, False), "salad": arm(1, True)}, arm(2, False), draws=3)
    change, low, high = map(float, re.findall(r"([-+][\d.]+)%", row))
    assert 50 < low <= change <= high

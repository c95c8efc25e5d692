import random
from collections import Counter
from itertools import chain

import pyarrow as pa
import pytest

from lpdata.models.quality.kneser_ney import write_arpa
from lpdata.models.support.errors import InputError

kenlm = pytest.importorskip("kenlm")


def sentences(count):
    generator = random.Random(0)
    words = [f"w{rank}" for rank in range(400)]
    weights = [1 / (rank + 1) ** 1.3 for rank in range(400)]
    return [generator.choices(words, weights, k=generator.randint(0, 12)) for _ in range(count)]


def estimate(corpus, order, folder):
    write_arpa(pa.array(corpus, pa.list_(pa.string())), order, folder / "model.arpa")
    return kenlm.Model(str(folder / "model.arpa"))


def probability(model, context, word):
    return 10 ** list(model.full_scores(" ".join([*context, word]), eos=False))[-1][0]


def textbook_probability(corpus, order):
    """Chen and Goodman's formulas, one n-gram at a time."""
    padded = [("<s>", *sentence, "</s>") for sentence in corpus]
    raw = Counter(s[at : at + n] for s in padded for n in range(1, order + 1) for at in range(len(s) - n + 1))
    before = Counter(ngram[1:] for ngram in raw)
    counts = {g: raw[g] if len(g) == order or g[0] == "<s>" else before[g] for g in raw if g != ("<s>",)}
    seen = Counter((len(ngram), count) for ngram, count in counts.items())

    def discount(n, count):
        k, y = min(count, 3), seen[n, 1] / (seen[n, 1] + 2 * seen[n, 2])
        return k and k - (k + 1) * y * seen[n, k + 1] / seen[n, k]

    def conditional(context, word):
        lower = conditional(context[1:], word) if context else 1 / (len(set(chain(*corpus))) + 2)
        after = {ngram[-1]: count for ngram, count in counts.items() if ngram[:-1] == context}
        if not after:
            return lower
        n, count = len(context) + 1, after.get(word, 0)
        freed = sum(discount(n, other) for other in after.values())
        return (count - discount(n, count) + freed * lower) / sum(after.values())

    return conditional


@pytest.mark.parametrize("order", [2, 3])
def test_probabilities_match_the_textbook_formulas(order, tmp_path):
    corpus = sentences(600)
    model, expected = estimate(corpus, order, tmp_path), textbook_probability(corpus, order)
    for *context, word in [*(sentence[:4] for sentence in corpus[:40] if sentence), ["w399", "w1", "unseen"]]:
        history = ("<s>", *context)[1 - order :]
        assert probability(model, context, word) == pytest.approx(expected(history, word), rel=1e-4)


@pytest.mark.parametrize(("count", "order"), [(3, 4), (300, 6)])
def test_probabilities_add_up_to_one(count, order, tmp_path):
    corpus = [*sentences(count), ["a", "<s>", "literal", "</s>"]]
    model = estimate(corpus, order, tmp_path)
    words = {*chain(*corpus), "<unk>"} - {"<s>"}
    for context in ([], corpus[0][:3], ["unseen"]):
        assert sum(probability(model, context, word) for word in words) == pytest.approx(1, abs=1e-4)


def test_text_without_tokens_is_refused(tmp_path):
    with pytest.raises(InputError, match="not 0"):
        estimate([[]], 3, tmp_path)

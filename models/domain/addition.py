"""Fit one more domain from its own examples alone. The themes of an existing model stand for all other text."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lpdata.models.domain import OTHER
from lpdata.models.domain.features import PREPARATION, count_words, token_shares
from lpdata.models.domain.model import Blend, DomainModel, Floats, Reading
from lpdata.models.domain.themes import Themes
from lpdata.models.domain.training import check_name
from lpdata.models.support.classifier import Classifier
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import FOLDS, folds

FEWEST_EXAMPLES = 20
FEWEST_TEXTS_OF_A_WORD = 2
COMMON_WORDS = 3000  # besides the words of the examples, only this many get a weight
FREEDOM = 100_000  # scikit-learn's C, where the weights of each side add up to 1
LOOKALIKE_SHARE = 0.04


def train_addition(name: str, examples: pa.Table, beside: Path, folder: Path) -> dict[str, Any]:
    """Fit the domain `name` on the `text` and `url` of the examples, save it, and give its recall on held-out sites."""
    _check(name, examples, beside)
    themes = Themes.load(beside)
    texts = examples["text"].combine_chunks()
    own_words = set(count_words(texts, FEWEST_TEXTS_OF_A_WORD)[0]) - set(themes.stop_words)
    if not own_words:
        raise InputError(f"the examples of {name} share no words that could tell it apart; give longer texts")
    themes = themes.with_tokens(sorted(own_words - set(themes.tokens)))

    means = themes.matrix()
    is_weighed = np.array([token in own_words for token in themes.tokens])
    is_weighed[np.argsort(-(themes.sizes @ means))[:COMMON_WORDS]] = True
    scales = themes.scales * is_weighed
    inside = _scaled(token_shares(texts, themes.tokens), scales)
    outside = _scaled(sparse.csr_array(means), scales)
    sizes = _sizes_without_lookalikes(inside, outside, themes)

    figures = {}
    handicap = 0.0
    logits = _held_out_logits(inside, outside, sizes, folds(examples))
    if len(logits):
        # Few or varied examples make the model timid, so it is eased until it finds half of those that it never saw.
        handicap = max(0.0, -float(np.median(logits)))
        figures[name] = {"recall": round(float(np.mean(logits + handicap >= 0)), 3), "examples": len(logits)}

    regression = _fit(inside, outside, sizes)
    weights = dict(zip(themes.tokens, np.outer(regression.coef_[0] * scales, [1, 0]), strict=True))
    classifier = Classifier.linear([name, OTHER], weights, [regression.intercept_[0], 0], PREPARATION)
    DomainModel(classifier, Reading(classifier.labels), Blend(handicap=handicap)).save(folder, held_out=figures)
    return figures


def _check(name: str, examples: pa.Table, beside: Path) -> None:
    check_name(name)
    if name in (OTHER, *DomainModel.load(beside).labels):
        raise InputError(f"the model in {beside} knows {name} already; give the new domain another name")
    strangers = set(examples["label"].drop_null().to_pylist()) - {name}
    if strangers:
        raise InputError(f"some rows have the label {min(strangers)}; give only examples of {name}")
    if len(examples) < FEWEST_EXAMPLES:
        raise InputError(f"the files hold only {len(examples)} examples of {name}; give at least {FEWEST_EXAMPLES}")


def _scaled(shares: sparse.csr_array, scales: NDArray[np.float32]) -> sparse.csr_array:
    scaled = sparse.csr_array(shares * scales, dtype=np.float32)
    scaled.eliminate_zeros()
    return scaled


def _fit(inside: sparse.csr_array, outside: sparse.csr_array, sizes: NDArray[np.int64]) -> LogisticRegression:
    count = inside.shape[0]
    truth = np.repeat([True, False], [count, len(sizes)])
    weights = np.concatenate([np.full(count, 1 / count), sizes / sizes.sum()])
    return LogisticRegression(C=FREEDOM, tol=1e-5, max_iter=500).fit(sparse.vstack([inside, outside]), truth, weights)


def _sizes_without_lookalikes(inside: sparse.csr_array, outside: sparse.csr_array, themes: Themes) -> NDArray[np.int64]:
    """The themes that are most like the new domain may belong to it, so they count for nothing unless claimed."""
    nearest_first = np.argsort(-_fit(inside, outside, themes.sizes).decision_function(outside))
    lookalikes = nearest_first[np.cumsum(themes.sizes[nearest_first]) <= LOOKALIKE_SHARE * themes.sizes.sum()]
    sizes = themes.sizes.copy()
    sizes[lookalikes] *= themes.is_claimed[lookalikes]
    return sizes


def _held_out_logits(
    inside: sparse.csr_array, outside: sparse.csr_array, sizes: NDArray[np.int64], fold_of: NDArray[np.int64]
) -> Floats:
    """Examples from a single site give none."""
    logits = [np.empty(0)]
    for fold in range(FOLDS):
        is_tested = fold_of == fold
        if is_tested.any() and not is_tested.all():
            logits.append(_fit(inside[~is_tested], outside, sizes).decision_function(inside[is_tested]))
    return np.concatenate(logits)

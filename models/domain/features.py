"""The features are linear in a text's token counts, so any weights on them fold into one weight for each token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from lpdata.models.support.errors import InputError
from lpdata.models.support.preparation import PAD, Preparation

Matrix = NDArray[np.float32]

PREPARATION = Preparation(size=6000, windows=6, digits=False, damped=True, lead=500, padding=30)

MOST_TOKENS = 200_000
LARGEST_MIN_DOCUMENTS = 5  # a token must occur in one document in a thousand, but never in more than this
STOP_WORD_SHARE = 0.2  # a token in more than this share of the documents of every label says nothing
RARITY_POWER = 1.5
LATENT_TOPICS = 150

# These say how freely the tokens of a topic move together, where one token alone has 1.
LATENT_SCALE = 0.17
TERMS_SCALE = 0.67


@dataclass(frozen=True)
class Features:
    """A few thousand labels cannot show what each rare word means, so words also share weights through topics."""

    tokens: list[str]
    stop_words: list[str]
    shares: sparse.csr_array  # of each token in each text, as fastText averages them
    scales: Matrix  # of each token: the rarer, the larger
    topics: Matrix  # how much each token belongs to each topic

    @classmethod
    def of(cls, texts: pa.Array, labels: NDArray[np.object_], term_lists: Sequence[str]) -> "Features":
        """A text whose label is None only shows which words occur together."""
        words, counts = count_words(texts, min(LARGEST_MIN_DOCUMENTS, 1 + len(texts) // 1000))
        is_telling = _is_telling(counts, labels) & (words != PAD)
        if not is_telling.any():
            raise InputError("no word tells the labels apart: every word is common under all of them; check the labels")
        tokens = words[is_telling].tolist()
        counts = counts[:, np.flatnonzero(is_telling)]
        shares = _as_shares(counts)
        rarity = 1 + np.log(len(texts) / (counts > 0).sum(axis=0), dtype=np.float32)
        scales = rarity**RARITY_POWER
        scales /= np.sqrt((shares * scales).power(2).sum() / len(texts))
        latent = LATENT_SCALE * _latent_topics(shares * rarity)
        listed = TERMS_SCALE * _listed_topics(term_lists, tokens)
        return cls(tokens, words[~is_telling].tolist(), shares, scales, np.hstack([latent, listed]))

    def matrix(self, rows: NDArray[np.intp]) -> sparse.csr_array:
        """Give a row for each of these texts, with a column for each token and then one for each topic."""
        scaled = sparse.csr_array(self.shares[rows] * self.scales)
        return sparse.hstack([scaled, sparse.csr_array(scaled @ self.topics)], format="csr")

    def token_weights(self, weights: Matrix) -> Matrix:
        """Give the weights for `shares` that score every text as `weights` do on `matrix`."""
        own, shared = np.split(weights, [len(self.tokens)])
        return self.scales[:, None] * (own + self.topics @ shared)


def count_words(texts: pa.Array, fewest_texts: int) -> tuple[NDArray[np.object_], sparse.csr_array]:
    """List the words that occur in enough of the texts, and count them in each text."""
    counter = CountVectorizer(analyzer=str.split, min_df=fewest_texts, max_features=MOST_TOKENS, dtype=np.float32)
    counts = sparse.csr_array(counter.fit_transform(PREPARATION.apply(texts).to_pylist()))
    return counter.get_feature_names_out(), counts


def token_shares(texts: pa.Array, tokens: Sequence[str]) -> sparse.csr_array:
    """Give each token's share of each text, as a model that knows these tokens would average them."""
    counter = CountVectorizer(analyzer=str.split, vocabulary=tokens, dtype=np.float32)
    return _as_shares(sparse.csr_array(counter.transform(PREPARATION.apply(texts).to_pylist())))


def _as_shares(counts: sparse.csr_array) -> sparse.csr_array:
    lengths = counts.sum(axis=1) + PREPARATION.padding + 1  # fastText ends each line with a token
    return sparse.csr_array(counts / lengths[:, None], dtype=np.float32)


def _is_telling(counts: sparse.csr_array, labels: NDArray[np.object_]) -> NDArray[np.bool_]:
    shares = [(counts[labels == label] > 0).mean(axis=0) for label in set(labels) - {None}]
    return np.less_equal(np.min(shares, axis=0), STOP_WORD_SHARE)


def _latent_topics(weighted: sparse.sparray) -> Matrix:
    """This is latent semantic analysis, without its first component, which is mere frequency."""
    _, strengths, components = randomized_svd(normalize(weighted), LATENT_TOPICS, n_iter=2, random_state=0)
    vectors = (components.T * np.sqrt(strengths))[:, 1:]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _listed_topics(term_lists: Sequence[str], tokens: Sequence[str]) -> Matrix:
    """A term of several tokens divides its membership among them."""
    rows = {token: row for row, token in enumerate(tokens)}
    topics = np.zeros((len(tokens), len(term_lists)), np.float32)
    for topic, terms in enumerate(term_lists):
        for line in PREPARATION.apply(pa.array(terms.split(), pa.string())).to_pylist():
            parts = set(line.split()) - {PAD}
            for row in (rows[part] for part in parts if part in rows):
                topics[row, topic] = max(topics[row, topic], 1 / len(parts))
    return topics

"""Features that are linear in a text's token counts, so that any weights on them fold into one weight a token."""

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

MOST_TOKENS = 200_000
LARGEST_MIN_DOCUMENTS = 5  # a token must occur in one document in a thousand, but never in more than this
STOP_WORD_SHARE = 0.2  # a token in more than this share of the documents of every label says nothing
RARITY_POWER = 1.5
LATENT_TOPICS = 150
LATENT_SCALE, TERMS_SCALE = 0.1, 0.4  # how freely a topic's tokens move together, where one token alone has 1


@dataclass(frozen=True)
class Features:
    """A few thousand labels cannot show what each rare word means, so words also share weights through topics."""

    tokens: list[str]
    shares: sparse.csr_array  # of each token in each text, as fastText averages them
    scales: Matrix  # of each token: the rarer, the larger
    topics: Matrix  # how much each token belongs to each topic

    @classmethod
    def of(
        cls, texts: pa.Array, labels: NDArray[np.object_], term_lists: Sequence[str], preparation: Preparation
    ) -> "Features":
        """A text whose label is None only shows which words occur together."""
        tokens, counts = _counts(preparation.apply(texts).to_pylist(), labels)
        lengths = counts.sum(axis=1) + preparation.padding + 1  # fastText ends each line with a token
        shares = sparse.csr_array(counts / lengths[:, None], dtype=np.float32)
        rarity = 1 + np.log(len(texts) / (counts > 0).sum(axis=0), dtype=np.float32)
        scales = rarity**RARITY_POWER
        scales /= np.sqrt((shares * scales).power(2).sum() / len(texts))
        latent, listed = _latent_topics(shares * rarity), _listed_topics(term_lists, tokens, preparation)
        return cls(tokens, shares, scales, np.hstack([LATENT_SCALE * latent, TERMS_SCALE * listed]))

    def matrix(self) -> sparse.csr_array:
        """A row for each text; a column for each token, then one for each topic."""
        scaled = self.shares * self.scales
        return sparse.hstack([scaled, sparse.csr_array(scaled @ self.topics)], format="csr")

    def token_weights(self, weights: Matrix) -> Matrix:
        """Weights for `shares` that score every text as `weights` do on `matrix`."""
        own, shared = np.split(weights, [len(self.tokens)])
        return self.scales[:, None] * (own + self.topics @ shared)


def _counts(lines: Sequence[str], labels: NDArray[np.object_]) -> tuple[list[str], sparse.csr_array]:
    fewest = min(LARGEST_MIN_DOCUMENTS, 1 + len(lines) // 1000)
    counter = CountVectorizer(analyzer=str.split, min_df=fewest, max_features=MOST_TOKENS, dtype=np.float32)
    counts = sparse.csr_array(counter.fit_transform(lines))
    tokens = counter.get_feature_names_out()
    shares = [(counts[labels == label] > 0).mean(axis=0) for label in set(labels) - {None}]
    telling = np.flatnonzero((np.min(shares, axis=0) <= STOP_WORD_SHARE) & (tokens != PAD))
    if not len(telling):
        raise InputError("no word tells the labels apart: every word is common under all of them")
    return tokens[telling].tolist(), counts[:, telling]


def _latent_topics(weighted: sparse.sparray) -> Matrix:
    """Latent semantic analysis. Its first component is mere frequency."""
    _, strengths, components = randomized_svd(normalize(weighted), LATENT_TOPICS, n_iter=2, random_state=0)
    vectors = (components.T * np.sqrt(strengths))[:, 1:]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _listed_topics(term_lists: Sequence[str], tokens: Sequence[str], preparation: Preparation) -> Matrix:
    """A term of several tokens divides its membership among them."""
    rows = {token: row for row, token in enumerate(tokens)}
    topics = np.zeros((len(tokens), len(term_lists)), np.float32)
    for topic, terms in enumerate(term_lists):
        for line in preparation.apply(pa.array(terms.split(), pa.string())).to_pylist():
            parts = set(line.split()) - {PAD}
            for row in (rows[part] for part in parts if part in rows):
                topics[row, topic] = max(topics[row, topic], 1 / len(parts))
    return topics

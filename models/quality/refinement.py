"""Refine the student with a few labelled pages.

fastText averages the vectors of a text's words, so its log-odds are a linear function of the words' shares. That
function is fitted here with regularisation, which fastText's own training lacks, and written back as word vectors.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from lpdata.models.quality.kneser_ney import Floats, Indices
from lpdata.models.quality.model import GOOD, JUNK, LABELS, PLAIN, QualityModel
from lpdata.models.support.classifier import LABEL_PREFIX

END_OF_TEXT = "</s>"  # fastText adds it to each text
TOPICS = 400
TOPIC_WEIGHT = 1.5  # this and the next are relative to the words' own features
STUDENT_WEIGHT = 0.12
GRADE_PENALTY = 2.0
JUNK_PENALTY = 0.1


class Odds(NamedTuple):
    """A weight for each word. A text's log-odds are the mean weight of its words."""

    good: Floats
    junk: Floats

    @classmethod
    def of(cls, model: QualityModel) -> "Odds":
        fasttext = model.classifier.model
        columns = fasttext.get_input_matrix() @ fasttext.get_output_matrix().T
        logits = dict(zip(_output_rows(model), columns.T, strict=True))
        return cls(logits[GOOD] - logits[PLAIN], logits[JUNK] - logits[PLAIN])

    def write_to(self, model: QualityModel) -> None:
        fasttext = model.classifier.model
        vectors = np.zeros_like(fasttext.get_input_matrix())
        vectors[:, LABELS.index(GOOD)], vectors[:, LABELS.index(JUNK)] = self
        axes = np.eye(vectors.shape[1])
        fasttext.set_matrices(vectors, axes[[LABELS.index(label) for label in _output_rows(model)]])


class Refinery:
    """Fits word weights on rows of `examples`. Unlabelled rows help too: topics carry a label over to related words."""

    def __init__(self, student: QualityModel, examples: pa.Table) -> None:
        texts, words = examples["text"].combine_chunks(), student.classifier.model.get_words()
        self.shares = _word_shares(student.classifier.preparation.apply(texts), words)
        rarity = np.log((len(texts) + 1) / (self.shares.count_nonzero(axis=0) + 1)) + 1
        rarity /= np.median(sparse.linalg.norm(self.shares * rarity, axis=1))
        *_, topics = randomized_svd(normalize(self.shares * rarity), TOPICS, n_iter=3, random_state=0)
        learned = Odds.of(student).good
        spread = (self.shares @ learned).std()
        dense = np.vstack([TOPIC_WEIGHT * topics * rarity, STUDENT_WEIGHT * learned / spread]).T
        self._rarity, self._dense, self._weights = rarity, dense, examples["weight"].to_numpy()

    def fit_grades(self, rows: Indices, grades: Floats) -> Floats:
        return self._word_weights(Ridge(GRADE_PENALTY).fit(self._features(rows), grades, self._weights[rows]))

    def fit_junk(self, rows: Indices, is_junk: Floats) -> Floats:
        """Junk and the rest weigh the same in all, however few examples of junk there are."""
        weights, side = self._weights[rows], is_junk.astype(np.intp)
        weights *= len(rows) / 2 / np.bincount(side, weights)[side]
        regression = LogisticRegression(C=1 / JUNK_PENALTY, max_iter=300)
        return self._word_weights(regression.fit(self._features(rows), is_junk, weights))

    def _features(self, rows: Indices) -> sparse.csr_array:
        shares = self.shares[rows]
        return sparse.hstack([shares * self._rarity, sparse.csr_array(shares @ self._dense)], format="csr")

    def _word_weights(self, regression: Ridge | LogisticRegression) -> Floats:
        """The shares add up to one, so the intercept can join every word's weight."""
        own, shared = np.split(regression.coef_.ravel(), [len(self._rarity)])
        return own * self._rarity + self._dense @ shared + regression.intercept_


def _word_shares(lines: pa.StringArray, words: list[str]) -> sparse.csr_array:
    """A row for each line: the share of each word among those that fastText knows."""
    tokens = pc.split_pattern(pc.binary_join_element_wise(lines, END_OF_TEXT, ""), " ")
    columns = pc.index_in(tokens.flatten(), pa.array(words))
    rows = pc.list_parent_indices(tokens).filter(columns.is_valid()).to_numpy().astype(np.int32)
    places = rows, columns.drop_null().to_numpy()
    return sparse.csr_array((1 / np.bincount(rows)[rows], places), shape=(len(lines), len(words)))


def _output_rows(model: QualityModel) -> list[str]:
    return [name.removeprefix(LABEL_PREFIX) for name in model.classifier.model.get_labels()]

"""Refine the student with a few labelled pages.

fastText averages the vectors of a text's words, so its log-odds are a linear function of the words' shares. That
function is fitted here with regularisation, which fastText's own training lacks, and written back as word vectors.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from lpdata.models.quality.excerpt import excerpts
from lpdata.models.quality.kneser_ney import Indices
from lpdata.models.quality.model import GOOD, PLAIN, Floats, Odds, QualityModel, against_plain
from lpdata.models.support.classifier import END_OF_LINE, Classifier

TOPICS = 400

# These weigh a shared feature against the words' own.
TOPIC_WEIGHT = 1.5
STUDENT_WEIGHT = 0.12
MEANING_WEIGHT = 0.75
HINT_WEIGHT = 0.5

# A word is a matter of style, and not of subject, if this share of the groups use it in this share of their pages.
STYLE_GROUPS = 0.3
STYLE_PAGES = 0.02
FEWEST_STYLE_GROUPS = 10  # Fewer cannot tell style from subject, so every word is then used.


class Features(NamedTuple):
    """A regression sees each word's share times its `own` scale, and then the shares times each `shared` column."""

    own: Floats
    shared: Floats


class Refinery:
    """It fits a weight for each of the student's words. A text's log-odds are the mean weight of its words."""

    def __init__(self, student: QualityModel, texts: pa.Array) -> None:
        classifier = student.classifier
        self._student = student
        self.words, logits = classifier.word_logits()
        self.learned = against_plain(classifier.labels, logits.astype(np.float64))
        read = excerpts(texts, student.excerpt) if student.excerpt else texts
        self.shares = _word_shares(classifier.preparation.apply(read), self.words)
        rarity = np.log((len(texts) + 1) / (self.shares.count_nonzero(axis=0) + 1)) + 1
        self._rarity = rarity / np.median(sparse.linalg.norm(self.shares * rarity, axis=1))

    def all_words(self) -> Features:
        return Features(self._rarity, np.empty((len(self.words), 0)))

    def words_and_topics(self) -> Features:
        """Unlabelled pages help here: their topics carry a label over to related words, as the student's score does."""
        *_, topics = randomized_svd(normalize(self.shares * self._rarity), TOPICS, n_iter=3, random_state=0)
        student = STUDENT_WEIGHT * self._standardised(self.learned[GOOD])
        return Features(self._rarity, np.vstack([TOPIC_WEIGHT * topics * self._rarity, student]).T)

    def with_meanings(self, features: Features, word_vectors: Mapping[str, Floats]) -> Features:
        """Pretrained vectors carry a label over to words of like meaning, which few graded pages cannot teach."""
        known = [row for row, word in enumerate(self.words) if word in word_vectors]
        if not known:
            return features
        vectors = np.array([word_vectors[self.words[row]] for row in known])
        meanings = np.zeros((len(self.words), vectors.shape[1]))
        meanings[known] = normalize(vectors - vectors.mean(axis=0)) * self._rarity[known, None]
        return Features(features.own, np.hstack([features.shared, MEANING_WEIGHT * self._standardised(meanings)]))

    def style(self, groups: Collection[Indices], hints: Sequence[Collection[str]]) -> Features:
        """A few sites would give themselves away by their subjects, so only words that most sources use are seen.

        Each hint is a list of words that are believed to lean the same way.
        """
        used = [self.shares[rows].count_nonzero(axis=0) > STYLE_PAGES * len(rows) for rows in groups]
        is_style = np.mean(used, axis=0) >= STYLE_GROUPS
        is_style |= len(groups) < FEWEST_STYLE_GROUPS
        shared = np.zeros((len(self.words), len(hints)))
        for column, hint in enumerate(hints):
            is_hinted = np.isin(self.words, list(hint))
            is_style |= is_hinted
            shared[:, column] = HINT_WEIGHT * self._standardised(is_hinted * self._rarity)
        return Features(is_style * self._rarity, shared)

    def fit_grades(self, features: Features, rows: Indices, grades: Floats, weights: Floats, penalty: float) -> Floats:
        regression = Ridge(penalty).fit(self._matrix(features, rows), grades, weights)
        return _word_weights(features, regression)

    def fit_label(self, features: Features, rows: Indices, has_label: Floats, weights: Floats, trust: float) -> Floats:
        """The two sides weigh the same, however few examples one has. More `trust` means less regularisation."""
        side = has_label.astype(np.intp)
        balanced = trust * weights / np.bincount(side, weights)[side]
        regression = LogisticRegression(max_iter=300, tol=3e-4).fit(self._matrix(features, rows), side, balanced)
        return _word_weights(features, regression)

    def model(self, weights: Odds) -> QualityModel:
        """Build the fastText model that has these word weights."""
        table = np.column_stack([*weights.values(), np.zeros(len(self.words))])
        bias = table[self.words.index(END_OF_LINE)]
        vectors = {word: row - bias for word, row in zip(self.words, table, strict=True) if word != END_OF_LINE}
        classifier = Classifier.linear([*weights, PLAIN], vectors, bias, self._student.classifier.preparation)
        return replace(self._student, classifier=classifier)

    def _standardised(self, word_weights: Floats) -> Floats:
        spread: float = np.sqrt((self.shares @ word_weights).var(axis=0).sum())
        return word_weights / (spread or 1)

    def _matrix(self, features: Features, rows: Indices) -> sparse.csr_array:
        shares = self.shares[rows]
        own = sparse.csr_array(shares * features.own)
        own.eliminate_zeros()
        return sparse.hstack([own, sparse.csr_array(shares @ features.shared)], format="csr")


def _word_weights(features: Features, regression: Ridge | LogisticRegression) -> Floats:
    """The shares add up to one, so the intercept can join every word's weight."""
    own, shared = np.split(regression.coef_.ravel(), [len(features.own)])
    return own * features.own + features.shared @ shared + regression.intercept_


def _word_shares(lines: pa.StringArray, words: list[str]) -> sparse.csr_array:
    """Each line gets a row, with the share of each word among those that fastText knows."""
    tokens = pc.split_pattern(pc.binary_join_element_wise(lines, END_OF_LINE, ""), " ")
    columns = pc.index_in(tokens.flatten(), pa.array(words))
    rows = pc.list_parent_indices(tokens).filter(columns.is_valid()).to_numpy().astype(np.int32)
    places = (rows, columns.drop_null().to_numpy())
    return sparse.csr_array((1 / np.bincount(rows)[rows], places), shape=(len(lines), len(words)))

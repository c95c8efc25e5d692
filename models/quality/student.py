"""The student: fastText learns the teacher's ranking, and applies it at a fraction of the cost."""

import numpy as np
import pyarrow as pa

from models.classifier import Classifier, Training
from models.preparation import Preparation
from models.quality.kneser_ney import Floats
from models.quality.model import GOOD, JUNK, PLAIN, QualityModel

PREPARATION = Preparation(size=4000, windows=4, signs=True, damped=True)
TRAINING = Training(dimensions=4, epochs=5, learning_rate=0.5, min_count=5)
JUNK_SHARE = 0.05


def fit_student(texts: pa.Array, teacher_scores: Floats) -> QualityModel:
    """The worst texts are labelled junk, and any other good with a probability that equals its rank.

    A cut at one rank would teach only which side of it a text lies on.
    """
    rank = teacher_scores.argsort(kind="stable").argsort() / len(texts)
    labels = np.where(np.random.default_rng(0).random(len(texts)) < rank, GOOD, PLAIN)
    labels[rank < JUNK_SHARE] = JUNK
    return QualityModel(Classifier.fit(texts, labels.tolist(), PREPARATION, TRAINING))

"""The student: fastText learns the teacher's ranking, and applies it at a fraction of the cost."""

import numpy as np
import pyarrow as pa

from lpdata.models.quality.kneser_ney import Floats
from lpdata.models.quality.model import GOOD, JUNK, PLAIN, QualityModel
from lpdata.models.support.classifier import Classifier, Training
from lpdata.models.support.preparation import Preparation

PREPARATION = Preparation(size=4000, windows=4, signs=True, damped=True)
CUTS = (0.2, 0.5, 0.8)
TRAINING = Training(dimensions=4, epochs=4, learning_rate=0.5, min_count=4 * len(CUTS))
JUNK_SHARE = 0.05


def fit_student(texts: pa.Array, teacher_scores: Floats) -> QualityModel:
    """Each text is labelled once for each of `CUTS`: a single cut would teach only which side of it a text lies on."""
    rank = teacher_scores.argsort(kind="stable").argsort() / len(texts)
    labels = np.where(np.greater.outer(rank, CUTS), GOOD, PLAIN)
    labels[rank < JUNK_SHARE] = JUNK
    copies = texts.take(np.arange(len(texts)).repeat(len(CUTS)))
    return QualityModel(Classifier.fit(copies, labels.ravel().tolist(), PREPARATION, TRAINING))

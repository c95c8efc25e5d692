"""The student is a fastText model that learns the teacher's ranking, and applies it at a fraction of the cost."""

import numpy as np
import pyarrow as pa

from lpdata.models.quality.excerpt import excerpts
from lpdata.models.quality.model import GOOD, JUNK, PLAIN, Floats, QualityModel
from lpdata.models.support.classifier import Classifier, Training
from lpdata.models.support.preparation import Preparation

EXCERPT = 5000
# Digits are left out so that neither dates nor tables sway a score. The size only bounds an unusually long excerpt.
PREPARATION = Preparation(size=2 * EXCERPT, windows=8, signs=True, digits=False, damped=True)
CUTS = (0.2, 0.5, 0.8)
TRAINING = Training(dimensions=4, epochs=4, learning_rate=0.5, min_count=5 * len(CUTS))
JUNK_SHARE = 0.05


def fit_student(texts: pa.Array, teacher_scores: Floats) -> QualityModel:
    """Each text is labelled once for each of `CUTS`: a single cut would teach only which side of it a text lies on."""
    rank = teacher_scores.argsort(kind="stable").argsort() / len(texts)
    labels = np.where(np.greater.outer(rank, CUTS), GOOD, PLAIN)
    labels[rank < JUNK_SHARE] = JUNK
    copies = excerpts(texts, EXCERPT).take(np.arange(len(texts)).repeat(len(CUTS)))
    return QualityModel(Classifier.fit(copies, labels.ravel().tolist(), PREPARATION, TRAINING), EXCERPT)

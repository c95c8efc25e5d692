"""The held-out figures that training prints and saves."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from lpdata.models.quality.model import Floats

Figures = dict[str, Any]

BEST_SHARE = 0.3
JUNK_THRESHOLDS = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9)


def ranking(scores: Floats, grades: Floats, pass_mark: float) -> Figures:
    figures = {"spearman": spearman(scores, grades)}
    good = grades >= pass_mark
    if good.any() and not good.all():
        best = np.argsort(-scores, kind="stable")[: round(BEST_SHARE * len(scores))]
        figures["auc"] = rounded(roc_auc_score(good, scores))
        figures["good_in_best_30"] = rounded(good[best].sum() / good.sum())
    return figures


def spearman(first: ArrayLike, second: ArrayLike) -> float:
    return rounded(np.nan_to_num(spearmanr(first, second).statistic))


def above(higher: Floats, lower: Floats) -> float:
    """This is the chance that one of `higher` outscores one of `lower`, also known as the AUC."""
    is_higher = np.arange(len(higher) + len(lower)) < len(higher)
    return rounded(roc_auc_score(is_higher, np.concatenate([higher, lower])))


def shares_kept(junk: Floats) -> dict[str, float]:
    return {str(threshold): rounded((junk <= threshold).mean()) for threshold in JUNK_THRESHOLDS}


def rounded(figure: float) -> float:
    return round(float(figure), 3)

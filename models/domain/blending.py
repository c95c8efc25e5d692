"""Choose the weight of each piece of evidence, on documents that the word weights never saw."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import f1_score

from lpdata.models.domain.model import Blend, Floats

USUAL = Blend(body=0.75, opening=0.35, path=0.2, host=1.5, length=0.1, handicap=0)
"""English web pages gave about these weights. They stand wherever the examples say little, as when none has a URL."""

STIFFNESS = np.array(Blend(body=10, opening=10, path=10, host=1, length=10, handicap=0.1))
HANDICAPS = np.arange(-2, 4.01, 0.1)
SMOOTHING = 7  # F1 is averaged over this many neighbouring handicaps, since a few documents make its curve jagged


def fit_blend(evidence: Floats, truth: NDArray[np.intp], domains: NDArray[np.intp]) -> Blend:
    """Find the likeliest weights, and then the handicap that gives the `domains` their best mean F1."""
    if not len(truth):
        return USUAL

    def loss(weights: Floats) -> float:
        surprise = -log_softmax(evidence @ weights, axis=1)[np.arange(len(truth)), truth].sum()
        return float(surprise + STIFFNESS @ (weights - USUAL) ** 2)

    likeliest = Blend(*minimize(loss, USUAL).x.round(3).tolist())
    candidates = [likeliest._replace(handicap=round(likeliest.handicap + step, 3)) for step in HANDICAPS.tolist()]
    guesses = (np.argmax(evidence @ np.array(blend), axis=1) for blend in candidates)
    curve = [f1_score(truth, found, labels=domains, average="macro", zero_division=0) for found in guesses]
    smooth = np.convolve(curve, np.ones(SMOOTHING), "same")
    best = np.flatnonzero(np.isclose(smooth, smooth.max()))
    return candidates[best[np.argmin(np.abs(HANDICAPS[best]))]]

"""Say whether a space belongs where a line of Korean was broken.

A logistic regression reads the characters on both sides of the break, and the two pieces of words that meet there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.folder import read_description, write_description
from lpdata.models.support.text import NO_WORD, extend_hash, kernel, mix

KIND = "spacing"
CONTEXT = 8  # characters on each side
BUCKETS = 1 << 19

_WEIGHT_UNIT = 1 / 32
_WORD = -1  # a window that reaches to the nearest space
_TWO_WORDS = -2
# Each window takes so many characters before the break, and so many after it.
_WINDOWS = (
    *((0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (0, 2), (0, 3), (0, 4)),
    *((1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3)),
    *((_WORD, 0), (0, _WORD), (_WORD, 1), (1, _WORD), (_WORD, _WORD), (_TWO_WORDS, 0), (0, _TWO_WORDS)),
)
_ROUNDS = 30

Contexts = NDArray[np.uint32]


def to_contexts(breaks: Sequence[tuple[str, str]]) -> Contexts:
    """Return a row of code points for each pair of the text before a break and the text after it."""
    rows = [before[-CONTEXT:].rjust(CONTEXT) + after[:CONTEXT].ljust(CONTEXT) for before, after in breaks]
    return np.frombuffer("".join(rows).encode("utf-32-le"), np.uint32).reshape(-1, 2 * CONTEXT)


@dataclass(frozen=True)
class Spacing:
    weights: NDArray[np.int8]
    space_share: float  # of the breaks that it was fitted on

    @classmethod
    def fit(cls, contexts: Contexts, is_space: NDArray[np.bool_], epochs: int = 3) -> Self:
        weights = np.zeros(BUCKETS, np.float32)
        squares = np.ones(BUCKETS, np.float32)
        generator = np.random.default_rng(0)
        for _ in range(epochs):
            _descend(weights, squares, contexts, is_space, generator.permutation(len(contexts)))
        return cls(np.round(weights / _WEIGHT_UNIT).clip(-127, 127).astype(np.int8), float(is_space.mean()))

    def predict(self, contexts: Contexts) -> NDArray[np.bool_]:
        """Judge the breaks of one document together.

        Some documents break lines anywhere, some only at spaces, and some keep every space that they break at. So the
        share of spaces is estimated anew, by expectation maximisation, and each break is judged against that share.
        """
        prior_odds = self.space_share / (1 - self.space_share)
        evidence = np.exp(_sum_weights(self.weights, contexts) * _WEIGHT_UNIT) / prior_odds
        share = self.space_share
        for _ in range(_ROUNDS):
            chances = share * evidence / (share * evidence + 1 - share)
            share = (chances.sum() + self.space_share) / (len(chances) + 1)
        is_space: NDArray[np.bool_] = chances > 0.5
        return is_space

    def save(self, folder: Path, **figures: Any) -> None:
        write_description(folder, KIND, space_share=self.space_share, **figures)
        np.savez_compressed(folder / "weights.npz", weights=self.weights)

    @classmethod
    def load(cls, folder: Path) -> Self:
        description = read_description(folder, KIND)
        with np.load(folder / "weights.npz") as arrays:
            return cls(arrays["weights"], description["space_share"])


@kernel
def _find_buckets(context: NDArray[np.uint32], buckets: NDArray[np.int64]) -> None:
    for window in range(len(_WINDOWS)):
        before, after = _WINDOWS[window]
        state = extend_hash(NO_WORD, window)
        for at in range(CONTEXT - _reach(context, before, -1), CONTEXT + _reach(context, after, 1)):
            code = context[at]
            state = extend_hash(state, ord("0") if ord("0") <= code <= ord("9") else code)
            if at == CONTEXT - 1:
                state = extend_hash(state, 0)
        buckets[window] = mix(state) % np.uint64(BUCKETS)


@kernel
def _reach(context: NDArray[np.uint32], size: int, direction: int) -> int:
    """Return how many characters a side of a window covers."""
    if size >= 0:
        return size
    spaces = 0
    for reach in range(CONTEXT):
        spaces += context[CONTEXT + reach if direction > 0 else CONTEXT - 1 - reach] == ord(" ")
        if spaces == -size:
            return reach
    return CONTEXT


@kernel
def _sum_weights(weights: NDArray[np.int8], contexts: Contexts) -> NDArray[np.float64]:
    sums = np.zeros(len(contexts))
    buckets = np.empty(len(_WINDOWS), np.int64)
    for row in range(len(contexts)):
        _find_buckets(contexts[row], buckets)
        for bucket in buckets:
            sums[row] += weights[bucket]
    return sums


@kernel
def _descend(
    weights: NDArray[np.float32],
    squares: NDArray[np.float32],
    contexts: Contexts,
    is_space: NDArray[np.bool_],
    order: NDArray[np.int64],
) -> None:
    """Make one pass of AdaGrad."""
    buckets = np.empty(len(_WINDOWS), np.int64)
    for row in order:
        _find_buckets(contexts[row], buckets)
        score = 0.0
        for bucket in buckets:
            score += weights[bucket]
        error = 1 / (1 + np.exp(-score)) - is_space[row]
        for bucket in buckets:
            squares[bucket] += error * error
            weights[bucket] -= 0.2 * error / np.sqrt(squares[bucket])

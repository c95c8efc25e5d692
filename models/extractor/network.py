"""A network of one hidden layer. On these features it is as accurate as boosted trees, and far cheaper to run."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.features import Matrix
from lpdata.models.support.text import kernel

_MEMBERS, _UNITS = 4, 16  # small networks are fitted apart and averaged, which is steadier than a wide one
_WIDTH = _MEMBERS * _UNITS
_STRIDE = 4  # features that prediction takes at a time; the weights are padded to a multiple
_PENALTY = 0.5
_BATCH = 512
_FEWEST_DRAWS, _MOST_DRAWS = 25_000, 400_000  # at each learning rate
_LEARNING_RATES = (3e-3, 2e-3, 1e-3, 3e-4)
_BITS_OF_ONE, _BITS_PER_DOUBLING = np.int32(127 << 23), np.float32(1 << 23)


class Network(NamedTuple):
    lows: Matrix  # a feature is held within the range seen in training, so that a freak page is not extrapolated
    highs: Matrix
    hidden_weights: Matrix
    hidden_biases: Matrix
    output_weights: Matrix
    output_bias: Matrix

    @classmethod
    def fit(cls, rows: Matrix, labels: NDArray[np.bool_], stakes: Values) -> "Network":
        from joblib import Parallel, delayed

        inputs = _squash(rows)
        lows, highs = np.quantile(inputs, [0.001, 0.999], axis=0).astype(np.float32)
        inputs = inputs.clip(lows, highs)
        mean, spread = inputs.mean(0), inputs.std(0) + np.float32(0.01)
        standard = (inputs - mean) / spread
        members = Parallel(-1)(delayed(_fit_member)(standard, labels, stakes, seed) for seed in range(_MEMBERS))
        hidden, outputs, biases, bias = zip(*members, strict=True)
        weights = np.hstack(hidden) / spread[:, None]
        return cls(
            lows,
            highs,
            np.pad(weights, [(0, -len(weights) % _STRIDE), (0, 0)]),
            np.hstack(biases) - mean @ weights,
            np.vstack(outputs).ravel() / _MEMBERS,
            np.mean(bias, axis=0),
        )

    def predict(self, rows: Matrix) -> Values:
        return _forward(_squash(rows), *self)


def _fit_member(inputs: Matrix, labels: NDArray[np.bool_], stakes: Values, seed: int) -> list[Matrix]:
    """Rows are drawn in proportion to their stakes. Returns the weights of both layers, then their biases."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(seed)
    member = MLPClassifier((_UNITS,), alpha=_PENALTY, batch_size=_BATCH, shuffle=False, random_state=seed)
    for rate in _LEARNING_RATES:
        drawn = random.choice(
            len(stakes), np.clip(2 * len(stakes), _FEWEST_DRAWS, _MOST_DRAWS), p=stakes / stakes.sum()
        )
        member.set_params(learning_rate_init=rate, max_iter=1, warm_start=True)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            member.fit(inputs[drawn], labels[drawn])
    return [*member.coefs_, *member.intercepts_]


@kernel
def _squash(rows: Matrix) -> Matrix:
    """About `log2(1 + |x|)` with the sign of x: read as an integer, a float's bits are nearly its logarithm."""
    result = np.empty_like(rows)
    values, squashed = rows.reshape(-1), result.reshape(-1)
    for at in range(len(values)):
        bits = np.float32(abs(values[at]) + np.float32(1)).view(np.int32)
        squashed[at] = np.copysign(np.float32(np.int32(bits - _BITS_OF_ONE)) / _BITS_PER_DOUBLING, values[at])
    return result


@kernel
def _forward(
    inputs: Matrix, lows: Matrix, highs: Matrix, weights: Matrix, biases: Matrix, outputs: Matrix, bias: Matrix
) -> Values:
    """A loop and not BLAS, whose threads do not belong in a forked child."""
    probabilities = np.empty(len(inputs))
    values, hidden = np.zeros(len(weights), np.float32), np.empty(len(biases), np.float32)
    for row in range(len(inputs)):
        for feature in range(len(lows)):
            values[feature] = min(max(inputs[row, feature], lows[feature]), highs[feature])
        for unit in range(len(hidden)):
            hidden[unit] = biases[unit]
        for at in range(0, len(weights), _STRIDE):
            a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
            of_a, of_b, of_c, of_d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for unit in range(_WIDTH):
                hidden[unit] += (a * of_a[unit] + b * of_b[unit]) + (c * of_c[unit] + d * of_d[unit])
        odds = bias[0]
        for unit in range(_WIDTH):
            odds += max(hidden[unit], np.float32(0)) * outputs[unit]
        probabilities[row] = 1 / (1 + np.exp(-np.float64(odds)))
    return probabilities

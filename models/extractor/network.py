"""A network of one hidden layer. On these features it is as accurate as boosted trees, and far cheaper to run."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.features import Matrix
from lpdata.models.support.text import kernel

_MEMBERS = 4  # small networks are fitted apart and averaged, which is steadier than a wide one
_UNITS = 16
_WIDTH = _MEMBERS * _UNITS
_STRIDE = 4  # features that prediction takes at a time; the weights are padded to a multiple
_PENALTY = 0.2
_BATCH = 512
_FEWEST_STEPS = 400
_MOST_STEPS = 5000
_LEARNING_RATE = 3e-3  # at first; it falls to 0
_MOMENTUM = 0.9
_SMOOTHING = 0.999
_TINY = 1e-12  # a smaller weight is set to 0, before it becomes a denormal number and slows every product
_BITS_OF_ONE = np.int32(127 << 23)
_BITS_PER_DOUBLING = np.float32(1 << 23)


class Network(NamedTuple):
    lows: Matrix  # a feature is held within the range seen in training, so that a freak page is not extrapolated
    highs: Matrix
    hidden_weights: Matrix
    hidden_biases: Matrix
    output_weights: Matrix
    output_bias: Matrix

    @classmethod
    def fit(cls, rows: Matrix, labels: NDArray[np.bool_], stakes: Values) -> "Network":
        """Rows are drawn in proportion to their stakes."""
        random = np.random.default_rng(0)
        steps = np.clip(4 * len(rows) // _BATCH, _FEWEST_STEPS, _MOST_STEPS)
        batches = random.choice(len(rows), (steps, _BATCH), p=stakes / stakes.sum())
        inputs = _squash(rows)
        sample = inputs[batches[:_FEWEST_STEPS].ravel()]
        lows, highs = np.quantile(sample, [0.001, 0.999], axis=0).astype(np.float32)
        mean = sample.mean(0)
        spread = sample.std(0) + np.float32(0.01)
        standard = (((inputs[batch].clip(lows, highs) - mean) / spread, labels[batch]) for batch in batches)
        hidden, biases, outputs, bias = _descend(_initial_layers(rows.shape[1], random), standard, steps)
        weights = hidden / spread[:, None]
        padded = np.pad(weights, [(0, -len(weights) % _STRIDE), (0, 0)])
        output_weights = outputs / np.float32(_MEMBERS)
        return cls(
            lows,
            highs,
            padded,
            np.asarray(biases - mean @ weights, np.float32),
            output_weights,
            bias.mean(keepdims=True),
        )


def _initial_layers(features: int, random: np.random.Generator) -> list[Matrix]:
    hidden = random.uniform(-1, 1, (features, _WIDTH)) * (6 / (features + _UNITS)) ** 0.5
    outputs = random.uniform(-1, 1, _WIDTH) * (6 / _UNITS) ** 0.5
    return [layer.astype(np.float32) for layer in (hidden, np.zeros(_WIDTH), outputs, np.zeros(_MEMBERS))]


def _descend(layers: list[Matrix], batches: Iterable[tuple[Matrix, NDArray[np.bool_]]], steps: int) -> list[Matrix]:
    """Adam. All members take each step in one product, which is ten times faster than scikit-learn fits them."""
    means = [np.zeros_like(layer) for layer in layers]
    squares = [np.zeros_like(layer) for layer in layers]
    for step, (inputs, labels) in enumerate(batches, 1):
        rate = float(_LEARNING_RATE * (1 - step / steps) * (1 - _SMOOTHING**step) ** 0.5 / (1 - _MOMENTUM**step))
        for layer, mean, square, slope in zip(layers, means, squares, _slopes(layers, inputs, labels), strict=True):
            mean += (1 - _MOMENTUM) * (slope - mean)
            square += (1 - _SMOOTHING) * (slope * slope - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
            layer *= np.abs(layer) > _TINY
    return layers


def _slopes(layers: list[Matrix], inputs: Matrix, labels: NDArray[np.bool_]) -> list[Matrix]:
    """The gradient of the members' penalised log losses, for each layer."""
    hidden_weights, hidden_biases, output_weights, output_biases = layers
    membership = np.eye(_MEMBERS, dtype=np.float32).repeat(_UNITS, axis=0)
    by_member = membership * output_weights[:, None]
    hidden = np.maximum(inputs @ hidden_weights + hidden_biases, 0)
    errors = (1 + np.tanh((hidden @ by_member + output_biases) / 2)) / 2 - labels[:, None]
    hidden_errors = (errors @ by_member.T) * (hidden > 0)
    slopes = (
        inputs.T @ hidden_errors + _PENALTY * hidden_weights,
        hidden_errors.sum(0),
        (hidden.T @ errors * membership).sum(1) + _PENALTY * output_weights,
        errors.sum(0),
    )
    return [slope / len(inputs) for slope in slopes]


@kernel
def _squash(rows: Matrix) -> Matrix:
    """About `log2(1 + |x|)` with the sign of x: read as an integer, a float's bits are nearly its logarithm."""
    result = np.empty_like(rows)
    values = rows.reshape(-1)
    squashed = result.reshape(-1)
    for at in range(len(values)):
        bits = np.float32(abs(values[at]) + np.float32(1)).view(np.int32)
        squashed[at] = np.copysign(np.float32(np.int32(bits - _BITS_OF_ONE)) / _BITS_PER_DOUBLING, values[at])
    return result


@kernel
def predict(network: Network, rows: Matrix) -> Values:
    """The rows may have more features than the network was fitted on.

    This is a loop and not BLAS, whose threads do not belong in a forked child.
    """
    lows, highs, weights, biases, outputs, bias = network
    inputs = _squash(rows)
    probabilities = np.empty(len(inputs))
    values = np.zeros(len(weights), np.float32)
    hidden = np.empty(len(biases), np.float32)
    for row in range(len(inputs)):
        for feature in range(len(lows)):
            values[feature] = min(max(inputs[row, feature], lows[feature]), highs[feature])
        for unit in range(len(hidden)):
            hidden[unit] = biases[unit]
        for at in range(0, len(weights), _STRIDE):
            a = values[at]
            b = values[at + 1]
            c = values[at + 2]
            d = values[at + 3]
            of_a = weights[at]
            of_b = weights[at + 1]
            of_c = weights[at + 2]
            of_d = weights[at + 3]
            for unit in range(_WIDTH):
                hidden[unit] += (a * of_a[unit] + b * of_b[unit]) + (c * of_c[unit] + d * of_d[unit])
        odds = bias[0]
        for unit in range(_WIDTH):
            odds += max(hidden[unit], np.float32(0)) * outputs[unit]
        probabilities[row] = 1 / (1 + np.exp(-np.float64(odds)))
    return probabilities

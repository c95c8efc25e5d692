"""From a value for each word or line to a value for each text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import Offsets, kernel

Measure = NDArray[Any]
Measures = dict[str, Measure]


def totals(values: NDArray[Any], offsets: Offsets) -> Offsets:
    """The sum of `values` from each offset to the next."""
    return _totals(values.astype(np.int32, copy=False), offsets)


def ratio(part: Measure, whole: Measure) -> Measure:
    """Zero where the whole is nothing."""
    return part / np.maximum(whole, 1)


def kept_offsets(kept: NDArray[np.bool_], offsets: Offsets) -> Offsets:
    """What `offsets` become once only the `kept` items remain."""
    return np.concatenate(([0], np.cumsum(totals(kept, offsets))))


@kernel
def _totals(values: NDArray[np.int32], offsets: Offsets) -> Offsets:
    sums = np.zeros(len(offsets) - 1, np.int64)
    for text in range(len(sums)):
        own, total = values[offsets[text] : offsets[text + 1]], 0
        for at in range(len(own)):  # not `own.sum()`, which makes Numba import SciPy
            total += own[at]
        sums[text] = total
    return sums

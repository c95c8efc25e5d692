"""Turn a value for each word or line into a value for each text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import Offsets, kernel

Measure = NDArray[Any]
Measures = dict[str, Measure]


def totals(values: NDArray[Any], offsets: Offsets) -> Offsets:
    """Add up `values` from each offset to the next."""
    return _totals(values.astype(np.int32, copy=False), offsets)


def ratio(part: Measure, whole: Measure) -> Measure:
    """The ratio is zero where the whole is nothing."""
    return part / np.maximum(whole, 1)


def kept_offsets(kept: NDArray[np.bool_], offsets: Offsets) -> Offsets:
    """Work out what `offsets` become once only the `kept` items remain."""
    return np.concatenate(([0], np.cumsum(totals(kept, offsets))))


@kernel
def _totals(values: NDArray[np.int32], offsets: Offsets) -> Offsets:
    sums = np.zeros(len(offsets) - 1, np.int64)
    for text in range(len(sums)):
        own = values[offsets[text] : offsets[text + 1]]
        total = 0
        for at in range(len(own)):  # not `own.sum()`, which makes Numba import SciPy
            total += own[at]
        sums[text] = total
    return sums

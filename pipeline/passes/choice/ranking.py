"""Which of two copies is the better one."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

RANKED_BY = ["truncated", "text_bytes", "quality_score", "junk_score"]
NO_REVISION = 1 << 61  # the bit that puts a document behind those that revise an earlier capture of their address

_CUT_SHORT = 1 << 60
_WEIGHT_OF_LENGTH = 0.1  # twice the length outweighs 0.07 of a score
_MOST_MERIT = 8
_STEPS = 1 << 52


def rank(documents: pa.RecordBatch) -> NDArray[np.int64]:
    """The lower rank wins: a whole capture before a cut one, and then by the scores and the length."""

    def values(name: str) -> NDArray[np.float64]:
        return documents[name].cast(pa.float64()).fill_null(0).to_numpy()

    merit = values("quality_score") - values("junk_score") + _WEIGHT_OF_LENGTH * np.log1p(values("text_bytes"))
    by_merit = (np.clip(_MOST_MERIT - merit, 0, 2 * _MOST_MERIT) * _STEPS).astype(np.int64)
    return NO_REVISION | np.where(values("truncated"), _CUT_SHORT, 0) | by_merit

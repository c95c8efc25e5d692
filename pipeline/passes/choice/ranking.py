"""Which of two copies is the better one."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

RANKED_BY = ["truncated", "text_bytes", "quality_score", "junk_score"]
NO_REVISION = 1 << 61  # the bit that puts a document behind those that revise an earlier capture of their address

_CUT_SHORT = 1 << 60
# A tenth less text outweighs a junk score that is 3.5 times as high. A line of spam raises that score by more than it
# adds in length, whereas the scores of a text and of its shortened copy differ only by chance.
_WEIGHT_OF_LENGTH = 12
_LEAST_JUNK = 1e-6
_MOST_MERIT = 512
_STEPS = 1 << 50


def rank(documents: pa.RecordBatch) -> NDArray[np.int64]:
    """The lower rank wins: a whole capture before a cut one, and then by the length and the scores."""

    def values(name: str, missing: float = 0) -> NDArray[np.float64]:
        return documents[name].cast(pa.float64()).fill_null(missing).to_numpy()

    junk = np.log(np.maximum(values("junk_score", missing=1), _LEAST_JUNK))
    merit = _WEIGHT_OF_LENGTH * np.log1p(values("text_bytes")) - junk + values("quality_score")
    by_merit = (np.clip(_MOST_MERIT - merit, 0, _MOST_MERIT) * _STEPS).astype(np.int64)
    return NO_REVISION | np.where(values("truncated"), _CUT_SHORT, 0) | by_merit

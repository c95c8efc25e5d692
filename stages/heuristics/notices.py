"""C4's removal of JavaScript notices, cookie banners and citation marks."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.text import Offsets, Utf8
from lpdata.stages.base import Outcome, Stage
from lpdata.stages.heuristics.settings import HeuristicsSettings
from lpdata.stages.heuristics.sums import kept_offsets

# A number counts only straight after a word's closing punctuation: `[2006] FCA 981`, `at [23]` and `x[0]` are content.
_CITATION_MARKS = r"""([^\s\]][.,;!?。]["”’]?)(?:\[\d{1,3}\])+| ?\[(?:edit|citation needed|편집|출처 필요)\]"""


class Notices(Stage[HeuristicsSettings]):
    name = "heuristics"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts, removed = documents["text"].fill_null(""), 0
        if self.settings.notices:
            texts, removed = _without_notices(texts, self.settings.notices, self.settings.longest_notice)
        if self.settings.remove_citation_marks:
            texts = _without_citation_marks(texts)
        return Outcome(columns={"text": texts}, counts={"notices": removed})


def _without_notices(texts: pa.Array, patterns: Sequence[str], longest: int) -> tuple[pa.Array, int]:
    split = pc.split_pattern(texts, "\n")
    lines, offsets = split.flatten(), split.offsets.to_numpy().astype(np.int64)
    short = np.flatnonzero(pc.utf8_length(lines).to_numpy() <= longest)
    pattern = "|".join(f"(?:{pattern})" for pattern in patterns)
    matched = pc.match_substring_regex(lines.take(short), pattern, ignore_case=True)
    notices = short[matched.to_numpy(zero_copy_only=False)]
    if not len(notices):
        return texts, 0
    kept = np.ones(len(lines), np.bool_)
    kept[notices] = False
    blank = pc.binary_length(lines).to_numpy() == 0
    blank[offsets[1:] - 1] = False  # a text's last line has no neighbour in the next text
    kept[:-2] &= ~(blank[:-2] & ~kept[1:-1] & blank[2:])  # a notice between blank lines takes one with it
    rest = pc.binary_join(pa.ListArray.from_arrays(kept_offsets(kept, offsets), lines.filter(kept)), "\n")
    return pc.if_else(_holding(notices, offsets), pc.utf8_trim(rest, "\n"), texts), len(notices)


def _without_citation_marks(texts: pa.Array) -> pa.Array:
    data, bounds = Utf8.of(texts)
    bracketed = _holding(np.flatnonzero(data[bounds[0] : bounds[-1]] == ord("[")), bounds - bounds[0])
    cleaned = pc.replace_substring_regex(texts.filter(bracketed), _CITATION_MARKS, r"\1")
    return pc.replace_with_mask(texts, bracketed, cleaned)


def _holding(places: NDArray[np.intp], offsets: Offsets) -> pa.BooleanArray:
    """Whether any of the sorted `places` lies between each offset and the next."""
    return pa.array(np.diff(np.searchsorted(places, offsets)) > 0)

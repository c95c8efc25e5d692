"""Replace personal data with the name of its kind.

Arrow finds the few lines that hold something of the right shape, and only those are read by Python.
"""

from collections import Counter
from collections.abc import Collection
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stages.base import Outcome, Settings, Stage
from stages.pii.forms import FORMS
from stages.pii.matching import Kind

# Something that every form has. It is far quicker to search for than the forms themselves.
_HINT = r"[@＠]|[0-9０-９](?:[^\pL\n,]{0,3}[0-9０-９]){6}|\d\.\d+\.\d+\.\d|:[0-9a-fA-F]*:|[\[({](?i:at)[\])}]"


class PiiSettings(Settings):
    kinds: list[Kind]


class Pii(Stage[PiiSettings]):
    name = "pii"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts, counts = _mask_and_count(documents["text"], self.settings.kinds)
        return Outcome(columns={"text": texts}, counts={kind: counts[kind] for kind in self.settings.kinds})


def mask(texts: pa.Array, kinds: Collection[Kind] = get_args(Kind)) -> pa.StringArray:
    """Mask a whole text before cutting an excerpt from it: half of a number is no longer recognised."""
    return _mask_and_count(texts, kinds)[0]


def _mask_and_count(texts: pa.Array, kinds: Collection[Kind]) -> tuple[pa.StringArray, Counter[Kind]]:
    counts: Counter[Kind] = Counter()
    split = pc.split_pattern(texts, "\n")
    lines, offsets = split.values, split.offsets.to_numpy()
    is_suspect = pc.match_substring_regex(lines, _HINT)
    rows = pc.indices_nonzero(is_suspect).to_numpy().astype(np.int64)
    if not len(rows):
        return texts, counts
    suspects = lines.take(rows)
    masked = suspects.to_pylist()
    # A label such as "Phone" often stands on the line above its number.
    above = lines.take(pa.array(rows - 1, mask=np.isin(rows, offsets))).fill_null("")
    for form in FORMS:
        if form.kind in kinds:
            for row in pc.indices_nonzero(pc.match_substring_regex(suspects, form.shape)).to_pylist():
                masked[row], count = form.mask(masked[row], above[row].as_py())
                counts[form.kind] += count
    lines = pc.replace_with_mask(lines, is_suspect, pa.array(masked, pa.string()))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, lines, mask=texts.is_null()), "\n"), counts

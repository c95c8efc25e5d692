"""Replace personal data with the name of its kind. Kernels find the few spots that Python then reads."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.text import Bytes, Offsets, Utf8
from lpdata.stages.base import Outcome, Settings, Stage
from lpdata.stages.pii.forms import ADDRESSES, NUMBERS
from lpdata.stages.pii.matching import CONTEXT, Form, Kind
from lpdata.stages.pii.spots import address_spots, number_spots

_CONTEXT_BYTES = 3 * CONTEXT


class PiiSettings(Settings):
    kinds: list[Kind] = ["email", "phone", "ip", "card", "ssn", "rrn"]
    """Each is replaced by its name in capitals, such as [EMAIL]. ssn is a US Social Security number, and rrn a Korean
    resident registration number. Names and street addresses are not masked."""

    @property
    def masked(self) -> list[Kind]:
        return self.kinds if self.enabled else []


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
    masked = Utf8.of(texts)
    for find, forms in ((address_spots, ADDRESSES), (number_spots, NUMBERS)):
        masked = _mask_spots(masked, find, [form for form in forms if form.kind in kinds], counts)
    return pc.if_else(texts.is_null(), None, masked.to_arrow()) if texts.null_count else masked.to_arrow(), counts


def _mask_spots(
    texts: Utf8, find: Callable[[Bytes, Offsets], Offsets], forms: Sequence[Form], counts: Counter[Kind]
) -> Utf8:
    data, bounds = texts.data.data, texts.offsets.tolist()
    spots = find(*texts)
    rows = np.searchsorted(texts.offsets, spots[:, 0], side="right") - 1
    pieces: list[bytes | memoryview] = []
    done, sizes = bounds[0], np.diff(texts.offsets)
    for row, (start, end) in zip(rows.tolist(), spots.tolist(), strict=True):
        before = str(data[max(start - _CONTEXT_BYTES, bounds[row]) : start], "utf-8", "ignore")
        after = str(data[end : min(end + _CONTEXT_BYTES, bounds[row + 1])], "utf-8", "ignore")
        spot = str(data[start:end], "utf-8")
        for form in forms:
            spot, count = form.mask(before, spot, after)
            counts[form.kind] += count
        pieces += data[done:start], spot.encode()
        sizes[row] += len(pieces[-1]) - (end - start)
        done = end
    joined = b"".join([*pieces, data[done : bounds[-1]]])
    return Utf8(np.frombuffer(joined, np.uint8), np.concatenate([[0], sizes.cumsum()]))

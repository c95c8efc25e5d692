"""Replace personal data with the name of its kind. Kernels find the few spots that Python then reads."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.text import Utf8
from lpdata.stages.base import Outcome, Settings, Stage
from lpdata.stages.pii.addresses import EMAILS, IPV4, IPV6
from lpdata.stages.pii.document import Document
from lpdata.stages.pii.identifiers import ACCOUNT_AT_BANK, CARDS, IBAN, LABELLED_CODES, NATIONAL_NUMBERS
from lpdata.stages.pii.matching import Kind, Span, find_in_spot
from lpdata.stages.pii.phones import PHONES, SPELLED_PHONE
from lpdata.stages.pii.spots import address_spots, number_spots

# Each finder has the forms that are tried on its spots, in order.
_FINDERS = (
    (address_spots, (*EMAILS, IPV6, SPELLED_PHONE)),
    (number_spots, (IPV4, IBAN, *CARDS, *LABELLED_CODES, *NATIONAL_NUMBERS, *PHONES, ACCOUNT_AT_BANK)),
)
_MOST_ROUNDS = 8


class PiiSettings(Settings):
    kinds: list[Kind] = ["email", "phone", "ip", "card", "ssn", "rrn", "account", "passport", "licence"]
    """Each is replaced by its name in capitals, such as [EMAIL]. ssn is a US Social Security number, rrn a Korean
    resident registration number, account a bank account and licence a driving licence. Names and street addresses are
    not masked."""

    @property
    def masked(self) -> list[Kind]:
        return self.kinds if self.enabled else []


class Pii(Stage[PiiSettings]):
    """Masks the text and the title, and adds the kind of each mask to `masks`. Masked text is not changed again."""

    name = "pii"
    working_columns: ClassVar = {"masks": pa.string()}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        present = documents.schema.names
        earlier = documents["masks"].to_pylist() if "masks" in present else [None] * len(documents)
        masks = [[kinds] if kinds else [] for kinds in earlier]
        columns = {}
        for column in ("text", "title"):
            if column in present:
                columns[column], found = _mask_and_list(documents[column], self.settings.kinds)
                for row, kinds in found.items():
                    masks[row] += kinds
        columns["masks"] = pa.array([",".join(kinds) or None for kinds in masks], pa.string())
        return Outcome(columns=columns)


class CountMasks(Stage[PiiSettings]):
    """Runs last, so that the manifest counts only the masks of documents that are published."""

    name = "pii"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        counts = Counter(pc.split_pattern(documents["masks"], ",").flatten().to_pylist())
        return Outcome(counts={kind: counts[kind] for kind in self.settings.kinds})


def mask(texts: pa.Array, kinds: Collection[Kind] = get_args(Kind)) -> pa.StringArray:
    """Mask a whole text before cutting an excerpt from it: half of a number is no longer recognised."""
    return _mask_and_list(texts, kinds)[0]


def _mask_and_list(texts: pa.Array, kinds: Collection[Kind]) -> tuple[pa.StringArray, dict[int, list[Kind]]]:
    """Return the masked texts, and the kind of each mask in the rows that have any.

    A mask changes the context of its neighbours, so a text that changed is read again until it stays the same.
    """
    texts = texts.cast(pa.string())
    masked: dict[int, bytes] = {}
    found: dict[int, list[Kind]] = defaultdict(list)
    rows = list(range(len(texts)))
    unsettled = texts
    for _ in range(_MOST_ROUNDS):
        changed = []
        for index, document, spans in _find(Utf8.of(unsettled), kinds):
            row = rows[index]
            masked[row] = _replace(document.content, spans)
            found[row] += [span.kind for span in spans]
            changed.append(row)
        if not changed:
            break
        rows = changed
        unsettled = pa.array([masked[row] for row in rows], pa.binary())
    is_masked = np.zeros(len(texts), bool)
    is_masked[list(masked)] = True
    return pc.replace_with_mask(texts, is_masked, pa.array(masked.values(), pa.string())), found


def _find(texts: Utf8, kinds: Collection[Kind]) -> Iterator[tuple[int, Document, list[Span]]]:
    """Yield the texts that hold personal data, in order, each with its number and its spans."""
    spots_by_text = defaultdict(list)
    for find_spots, all_forms in _FINDERS:
        forms = [form for form in all_forms if form.kind in kinds]
        spots = find_spots(*texts)
        indices = np.searchsorted(texts.offsets, spots[:, 0], side="right") - 1
        spots -= texts.offsets[indices, np.newaxis]
        for index, (start, end) in zip(indices.tolist(), spots.tolist(), strict=True):
            spots_by_text[index].append((start, end, forms))
    for index in sorted(spots_by_text):
        document = Document(texts.data[texts.offsets[index] : texts.offsets[index + 1]].tobytes())
        spans = [span for spot in spots_by_text[index] for span in find_in_spot(document, *spot)]
        if spans:
            yield index, document, list(_without_overlaps(spans))


def _without_overlaps(spans: Iterable[Span]) -> Iterator[Span]:
    """The span that starts first wins, and then the longer one."""
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            yield span
            done = span.end


def _replace(content: bytes, spans: Iterable[Span]) -> bytes:
    pieces = []
    done = 0
    for span in spans:
        pieces += [content[done : span.start], f"[{span.kind.upper()}]".encode()]
        done = span.end
    return b"".join([*pieces, content[done:]])

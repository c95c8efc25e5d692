"""Drop the documents that lost when the whole dump was compared, with itself and with the corpus.

The pipeline attaches the outcome to each document as `verdict`, which names a rule, and `similarity`.
"""

from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.base import Check, Mask, Outcome, Settings, Stage
from lpdata.stages.minhash import MinHash, MinHashSettings
from lpdata.stages.optout import OptOut, OptOutSettings

NEAR_DUPLICATE = "near_duplicate"
IN_OTHER_DUMP = "in_other_dump"
REPLACED = "replaced"
OPTED_OUT_LATER = "later"


class Duplicates(Stage[MinHashSettings]):
    name = MinHash.name
    compares_documents = True

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        similarity = documents["similarity"].to_numpy(zero_copy_only=False)
        least = self.settings.min_similarity
        rules = (IN_OTHER_DUMP, NEAR_DUPLICATE)
        return Outcome([Check(rule, _has_verdict(documents, rule), similarity, least) for rule in rules])


class VersionsSettings(Settings):
    keep: Literal["newest", "all"] = "newest"
    """With `newest`, a later capture of an address that holds the same document, revised, replaces the earlier one.
    With `all`, every version stays."""

    @property
    def replaces(self) -> bool:
        return self.enabled and self.keep == "newest"


class Versions(Stage[VersionsSettings]):
    name = "versions"
    compares_documents = True

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome([Check(REPLACED, _has_verdict(documents, REPLACED))])


class LaterOptOut(Stage[OptOutSettings]):
    name = OptOut.name
    compares_documents = True

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome([Check(OPTED_OUT_LATER, _has_verdict(documents, OPTED_OUT_LATER))])


def _has_verdict(documents: pa.RecordBatch, rule: str) -> Mask:
    return pc.equal(documents["verdict"], rule).fill_null(False).to_numpy(zero_copy_only=False)

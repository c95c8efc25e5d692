"""Keep count of the copies that were dropped for documents that are now retired.

Such a copy is an orphan if nothing like it stays. Otherwise it counts as a mirror of the document that takes over, and
becomes an orphan when that one leaves.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.publishing.publication import Change
from lpdata.pipeline.records.batches import equals
from lpdata.stages.verdicts import REPLACED


@dataclass(frozen=True)
class _Outcome:
    heir: str | None  # the dump of the document that takes over, or None for orphans
    is_revised: bool


@dataclass
class LeftCopies:
    dump: Summary  # as it was before it lost the documents
    documents: Counter[_Outcome] = field(default_factory=Counter)
    own_copies: Counter[_Outcome] = field(default_factory=Counter)

    def count(self, retired: pa.RecordBatch) -> None:
        """The copies of a page that was taken down are gone for good."""
        retired = retired.filter(pc.or_(retired["frees_copies"], retired["removed_by"].is_null()))
        heirs = pc.coalesce(retired["replaced_dump"], retired["duplicate_dump"]).fill_null(self.dump.dump)
        columns = {
            "heir": pc.if_else(retired["frees_copies"], None, heirs),
            "is_revised": equals(retired["rule"], REPLACED),
            "copies": pc.add(retired["duplicates"], retired["duplicate_of"].is_valid().cast(pa.int32())),
        }
        groups = pa.table(columns).group_by(["heir", "is_revised"], use_threads=False)
        for group in groups.aggregate([("copies", "sum"), ([], "count_all")]).to_pylist():
            outcome = _Outcome(group["heir"], group["is_revised"])
            self.documents[outcome] += group["count_all"]
            self.own_copies[outcome] += group["copies_sum"]

    def record(self, change: Change) -> None:
        """An exact count would read every ledger, so other dumps' copies are taken to be spread evenly."""
        name = self.dump.dump
        mirrors = {other: dump.mirrors.get(name, 0) for other, dump in change.dumps.items()}
        for outcome, documents in self.documents.items():
            _add(name, self.own_copies[outcome], outcome, change)
            for other, count in mirrors.items():
                if outcome.heir != name and (outcome.heir or other != change.new_dump):
                    _add(other, math.ceil(count * documents / self.dump.kept), outcome, change)


def _add(name: str, copies: int, outcome: _Outcome, change: Change) -> None:
    if not copies:
        return
    if outcome.heir is None:
        change.add_orphans(name, copies, outcome.is_revised)
        return
    dump = change.dumps[name]
    mirrors = dump.mirrors | {outcome.heir: dump.mirrors.get(outcome.heir, 0) + copies}
    change.set_dump(dump.model_copy(update={"mirrors": mirrors}))

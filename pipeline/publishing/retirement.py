"""Take stored documents out of their dumps, for a revision, a later opt-out or a takedown alike.

Only the files that hold such a document are rewritten. Its row moves to the ledger, and its capture stops counting as
kept. All of that is staged, so it appears with the rest of the change or not at all.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.index import KEPT, NOT_KEPT
from lpdata.pipeline.corpus.manifest import StoredFile
from lpdata.pipeline.corpus.sorted_files import number_of, open_stored, read_whole, write_sorted
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.publishing.left_copies import LeftCopies
from lpdata.pipeline.publishing.publication import Change
from lpdata.pipeline.records.batches import count_values, equals, join, no_rows, with_columns
from lpdata.pipeline.records.ids import address_numbers
from lpdata.pipeline.records.schema import LEDGER, reasons_of, subset
from lpdata.pipeline.spark import Batches, Engine, Phase, addressed
from lpdata.pipeline.spark.in_process import MOST_STORED_BYTES
from lpdata.pipeline.spark.tally import Tally

_REASON = subset(
    LEDGER, ["stage", "rule", "duplicate_of", "duplicate_dump", "replaced_by", "replaced_dump", "removed_by"]
)
RETIREMENTS = pa.schema(
    [
        ("dump", pa.string()),
        ("id", pa.string()),
        ("capture_id", pa.string()),  # the same but for a few documents of format 1, or null if it is not known
        ("frees_copies", pa.bool_()),  # whether the copies that were dropped for the document ought to come back
        *_REASON,
    ]
)


@dataclass(frozen=True)
class Retirements:
    """These name the documents to retire. A part is found by a task, as batches of `RETIREMENTS`."""

    find: Callable[[int], Iterable[pa.RecordBatch]]
    parts: int
    dumps: Collection[str]
    stored_bytes: int  # that finding and rewriting them reads, roughly


class _File(NamedTuple):
    dump: str
    path: str
    stored: StoredFile


def retire(retirements: Retirements, change: Change, engine: Engine) -> Counter[str]:
    """Stage the retirements as part of the change, and count the documents that leave each dump."""
    dumps = [change.dumps[name] for name in sorted(retirements.dumps)]
    files = [
        _File(dump.dump, *file)
        for dump in dumps
        for file in dump.files_of("corpus", "captures").items()
        if file[1].rows
    ]
    if not files:
        return Counter()
    job = _Job(retirements.find, files, change.corpus, change.staging, change.token)
    total = engine.runner(is_small=retirements.stored_bytes <= MOST_STORED_BYTES).run(
        Phase("find documents to retire", retirements.parts, job.send, RETIREMENTS),
        Phase("retire documents", len(files), job.rewrite),
    )
    taken_from: dict[str, list[str]] = {}
    for number, file in enumerate(files):
        if file.stored.kind == "corpus" and file.path in total.stored_files:
            taken_from.setdefault(file.dump, []).append(job.taken_address(number))
    return Counter({dump: _amend(dump, taken, total.stored_files, change) for dump, taken in taken_from.items()})


def bytes_to_rewrite(documents: Mapping[str, int], change: Change) -> int:
    """Estimate the size of the files that hold so many documents of each dump."""
    size = 0
    for dump, count in documents.items():
        sizes = sorted((file.bytes for file in change.dumps[dump].files_of("corpus").values()), reverse=True)
        size += sum(sizes[:count])
    return size


def _amend(name: str, taken_files: Sequence[str], staged: Mapping[str, StoredFile], change: Change) -> int:
    """Bring the dump's manifest and insights into line with its rewritten files."""
    dump = change.dumps[name]
    insights = change.insights(name)
    dropped: Counter[str] = Counter()
    successors: set[str] = set()
    removals = set(dump.removals)
    copies = LeftCopies(dump)
    for taken in (rows for address in taken_files for rows in read_whole(change.corpus.storage, address)):
        insights.retire(taken)
        dropped.update(count_values(reasons_of(taken)))
        successors.update(count_values(pc.coalesce(taken["replaced_dump"], taken["duplicate_dump"])))
        removals.update(count_values(taken["removed_by"]))
        copies.count(taken)
    own = {path: file for path, file in staged.items() if layout.is_part_of(name, path)}
    files = {path: file for path, file in (dump.files | own).items() if file.rows or file.kind != "corpus"}
    update = {
        "kept": dump.kept - dropped.total(),
        "dropped": dict(Counter(dump.dropped) + dropped),
        "files": files,
        "yielded": dump.yielded | {other: change.dumps[other].captures_revision for other in successors - {name}},
        "removals": sorted(removals),
    }
    change.set_dump(dump.model_copy(update=update), own.keys() & files.keys())
    change.set_insights(name, insights)
    copies.record(change)
    return dropped.total()


@dataclass(frozen=True)
class _Job:
    find: Callable[[int], Iterable[pa.RecordBatch]]
    files: Sequence[_File]
    corpus: Corpus
    staging: str
    token: str

    def taken_address(self, number: int) -> str:
        """The driver reads here what was taken out of a file. This is not published."""
        return f"{self.staging}/taken/{number}.parquet"

    def send(self, number: int, _: Batches, __: Tally) -> Batches:
        """A document's id does not tell its language and domain, so it goes to each file whose range holds it."""
        for rows in self.find(number):
            for dump in count_values(rows["dump"]):
                own = rows.filter(equals(rows["dump"], dump))
                yield from self._to_files(own.sort_by("id"), "id", self._ranges.get((dump, "corpus"), ()))
                capture_files = self._ranges.get((dump, "captures"), ())
                is_placed = own["capture_id"].is_valid()
                yield from self._to_files(own.filter(is_placed).sort_by("capture_id"), "capture_id", capture_files)
                unplaced = own.filter(pc.invert(is_placed))
                for task, _first, _last in capture_files if len(unplaced) else ():
                    yield addressed(unplaced, np.full(len(unplaced), task))

    def _to_files(self, rows: pa.RecordBatch, column: str, ranges: Sequence[tuple[int, int, int]]) -> Batches:
        tasks, firsts, lasts = np.array(ranges, np.uint64).reshape(-1, 3).T
        numbers = address_numbers(rows[column])
        starts = np.searchsorted(numbers, firsts)
        stops = np.searchsorted(numbers, lasts, "right")
        for file in np.flatnonzero(starts < stops).tolist():
            held = rows[int(starts[file]) : int(stops[file])]
            yield addressed(held, np.full(len(held), tasks[file]))

    @cached_property
    def _ranges(self) -> dict[tuple[str, str], list[tuple[int, int, int]]]:
        ranges: dict[tuple[str, str], list[tuple[int, int, int]]] = {}
        for task, (dump, _, stored) in enumerate(self.files):
            ranges.setdefault((dump, stored.kind), []).append((task, number_of(stored.first), number_of(stored.last)))
        return ranges

    def rewrite(self, number: int, batches: Batches, tally: Tally) -> None:
        retirements = join([no_rows(RETIREMENTS), *batches])
        if not len(retirements):
            return
        file = self.files[number]
        with tally.timing("retire"):
            if not self._holds_any(file, retirements["id"]):
                return
            if file.stored.kind == "captures":
                self._rewrite_captures(file, retirements["id"], tally)
            else:
                self._rewrite_corpus(
                    number, retirements.sort_by([("rule", "ascending"), ("removed_by", "ascending")]), tally
                )

    def _holds_any(self, file: _File, ids: pa.Array) -> bool:
        columns = ["stored_id", "id"] if file.stored.kind == "captures" else ["id"]
        batches = read_whole(self.corpus.storage, self.corpus.address(file.path), columns)
        return any(pc.is_in(pc.coalesce(*rows.columns), ids).true_count for rows in batches)

    def _rewrite_captures(self, file: _File, ids: pa.Array, tally: Tally) -> None:
        def changed(captures: pa.RecordBatch) -> pa.RecordBatch:
            is_named = pc.is_in(pc.coalesce(captures["stored_id"], captures["id"]), ids)
            is_retired = pc.and_(is_named, pc.equal(captures["state"], KEPT))
            return with_columns(captures, {"state": pc.if_else(is_retired, NOT_KEPT, captures["state"])})

        tally.stored_files[file.path] = rewrite_file(self.corpus, self.staging, file.path, file.stored, changed)

    def _rewrite_corpus(self, number: int, retirements: pa.RecordBatch, tally: Tally) -> None:
        dump, path, stored = self.files[number]
        taken: list[pa.RecordBatch] = []

        def remaining(documents: pa.RecordBatch) -> pa.RecordBatch:
            at = pc.index_in(documents["id"], retirements["id"])
            reasons = retirements.take(at.drop_null())
            columns = {name: reasons[name] for name in (*_REASON.names, "frees_copies")}
            columns["language"] = pa.repeat(stored.language, len(reasons))
            columns["domain"] = pa.repeat(stored.domain, len(reasons))
            taken.append(with_columns(documents.drop_columns("text").filter(at.is_valid()), columns))
            return documents.filter(at.is_null())

        tally.stored_files[path] = rewrite_file(self.corpus, self.staging, path, stored, remaining)
        storage = self.corpus.storage
        write_sorted(storage, self.taken_address(number), "ledger", taken[0].schema, taken)
        ledger = layout.ledger_file(dump, f"retired-{self.token}-{number:05d}")
        tally.stored_files[ledger] = write_sorted(storage, f"{self.staging}/{ledger}", "ledger", LEDGER, taken)


def rewrite_file(
    corpus: Corpus, staging: str, path: str, stored: StoredFile, change: Callable[[pa.RecordBatch], pa.RecordBatch]
) -> StoredFile:
    """Stage a published file anew, with each of its batches changed."""
    with open_stored(corpus.storage, corpus.address(path)) as source:
        schema = change(no_rows(source.schema_arrow)).schema
    batches = map(change, read_whole(corpus.storage, corpus.address(path)))
    file = write_sorted(corpus.storage, f"{staging}/{path}", stored.kind, schema, batches)
    return file.model_copy(update={"language": stored.language, "domain": stored.domain})

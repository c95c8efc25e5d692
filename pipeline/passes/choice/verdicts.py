"""Gather each capture's outcome, and take it to the file that holds the document's text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus.index import KEPT, NOT_KEPT
from lpdata.pipeline.passes.choice import versions
from lpdata.pipeline.passes.choice.copies import PUBLISHED, Resolution
from lpdata.pipeline.passes.choice.ranges import CANDIDATES, CHOSEN, VERDICT, Ranges, file_of, numbered
from lpdata.pipeline.passes.work import Piece, Workspace
from lpdata.pipeline.records.batches import conform, count_values, equals, is_null, join, no_rows, with_columns
from lpdata.pipeline.records.ids import address_numbers
from lpdata.pipeline.records.schema import cells_of
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.verdicts import IN_OTHER_DUMP, NEAR_DUPLICATE

_VERDICTS_STEP = "verdicts"
_VERDICTS = pa.schema([("place", pa.int64()), *VERDICT, ("duplicates", pa.int32())])
_CHOSEN = CANDIDATES.append(_VERDICTS.field("duplicates"))
_CREDITS = pa.schema([("leader_position", pa.int64())])


@dataclass(frozen=True)
class Delivery:
    resolution: Resolution
    source: Workspace
    files: Sequence[Piece]

    def phases(self) -> list[Phase]:
        ranges = self.resolution.ranges.count
        return [
            Phase("count copies", ranges, self._credit, _CREDITS),
            Phase("send verdicts", ranges, self._send, _VERDICTS, sorted_by=["place"]),
            Phase("store verdicts", len(self.files), self._store),
        ]

    def _credit(self, number: int, _: Batches, __: Tally) -> Batches:
        matches = self.resolution.matches(number)
        within_dump = matches.filter(~equals(matches["leader_position"], PUBLISHED))
        yield addressed(within_dump, file_of(within_dump["leader_position"]))

    def _send(self, number: int, credits: Batches, tally: Tally) -> Batches:
        ranges = self.resolution.ranges
        tally.add(ranges.commit(CHOSEN, number, _CHOSEN, partial(self._chosen, number, credits)))
        for captures in ranges.read(CHOSEN, number, _VERDICTS.names):
            has_news = ~is_null(captures["verdict"]) | (captures["duplicates"].to_numpy() > 0)
            verdicts = captures.filter(has_news & ~is_null(captures["place"]))
            yield addressed(verdicts, file_of(verdicts["place"]))

    def _chosen(self, number: int, credits: Batches, tally: Tally) -> Batches:
        credited = np.sort(join([no_rows(_CREDITS), *credits])["leader_position"].to_numpy())
        matches = self.resolution.matches(number).sort_by("position")
        rules = pc.if_else(matches["duplicate_dump"].is_valid(), IN_OTHER_DUMP, NEAR_DUPLICATE)
        losses = conform(with_columns(matches, {"verdict": rules}), VERDICT)
        for captures, positions in numbered(self.resolution.ranges.read(versions.STEP, number), number):
            lost = _rows_at(losses, matches["position"], positions)
            captures = with_columns(captures, {name: pc.coalesce(captures[name], lost[name]) for name in VERDICT.names})
            is_kept = equals(captures["state"], NOT_KEPT) & is_null(captures["verdict"])
            copies = np.searchsorted(credited, positions, "right") - np.searchsorted(credited, positions)
            own = captures.filter(is_null(captures["dump"]))
            tally.favoured.update(count_values(own["duplicate_dump"]))
            tally.mirrors.update(_count_mirrors(own))
            tally.yielded.update(count_values(own["replaced_dump"]))
            columns = {"state": pc.if_else(is_kept, KEPT, captures["state"]), "duplicates": copies.astype(np.int32)}
            yield with_columns(captures, columns)

    def _store(self, number: int, verdicts: Batches, tally: Tally) -> None:
        files = Ranges(self.resolution.ranges.workspace, len(self.files))
        tally.add(files.commit(_VERDICTS_STEP, number, _VERDICTS, partial(self._sized, number, verdicts)))

    def _sized(self, number: int, batches: Batches, tally: Tally) -> Batches:
        """Add up what is left in each cell, by which the corpus files are planned."""
        verdicts = join([no_rows(_VERDICTS), *batches])
        documents = self.source.read([self.files[number]], ["stage", "language", "domain", "text_bytes"])
        for judged in _attached(documents, number, verdicts):
            kept = judged.filter(is_null(judged["stage"]) & is_null(judged["verdict"]))
            sizes = pa.table({"cell": cells_of(kept), "size": kept["text_bytes"]})
            for cell in sizes.group_by("cell", use_threads=False).aggregate([("size", "sum")]).to_pylist():
                tally.sizes[cell["cell"]] += cell["size_sum"]
            tally.alive += len(kept)
        yield verdicts


def with_verdicts(documents: Iterable[pa.RecordBatch], number: int, files: Ranges) -> Batches:
    """Add the columns of `VERDICT`, and `duplicates`, to the documents of one of the files that were judged."""
    return _attached(documents, number, files.read_all(_VERDICTS_STEP, number, _VERDICTS))


def _count_mirrors(captures: pa.RecordBatch) -> dict[str, int]:
    """Count the copies that were dropped for a document at another address, by that document's dump."""
    copies = captures.filter(captures["duplicate_dump"].is_valid())
    is_elsewhere = address_numbers(copies["id"]) != address_numbers(copies["duplicate_of"])
    return count_values(copies["duplicate_dump"].filter(is_elsewhere))


def _attached(batches: Iterable[pa.RecordBatch], number: int, verdicts: pa.RecordBatch) -> Batches:
    for documents, places in numbered(batches, number):
        own = _rows_at(verdicts, verdicts["place"], places)
        columns = {name: own[name] for name in VERDICT.names}
        yield with_columns(documents, columns | {"duplicates": own["duplicates"].fill_null(0)})


def _rows_at(rows: pa.RecordBatch, sorted_numbers: pa.Array, wanted: np.ndarray) -> pa.RecordBatch:
    """Take the row that has each wanted number, or a row of nulls."""
    numbers = sorted_numbers.to_numpy()
    at = np.searchsorted(numbers, wanted)
    is_missing = at == np.searchsorted(numbers, wanted, "right")
    return rows.take(pa.array(at, mask=is_missing))

"""Write the corpus, the ledger and the index into the staging folder, in sorted files of sensible size."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.index import INDEX, KEY_SOURCES, key_ranges, keyed
from lpdata.pipeline.corpus.sorted_files import write_sorted
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.duplicates import starts_run
from lpdata.pipeline.passes.sampling import observe_dropped, observe_kept
from lpdata.pipeline.passes.select import cells_of
from lpdata.pipeline.passes.work import ROW_BYTES, Finished, Piece, Workspace
from lpdata.pipeline.records.batches import count_values, is_null
from lpdata.pipeline.records.ids import id_numbers, range_of
from lpdata.pipeline.records.schema import CORPUS, LEDGER, extended
from lpdata.pipeline.spark import Phase, addressed
from lpdata.pipeline.spark.tally import Tally

_LEDGER = "ledger"  # in place of a `language/domain`


class _Target(NamedTuple):
    cell: str
    number: int


def write(context: Context, selected: Finished, staging: str) -> Tally:
    source, pieces, dump = selected.workspace, selected.split(context.text_tasks(selected)), context.dump
    passed = [
        examples for finished in context.finished.values() for examples in finished.tally.insights.passed.values()
    ]
    example_ids = [example.id for examples in passed for example in examples if example.id]
    targets = _plan_files(selected.tally, context.config.run.file_megabytes)
    schema = extended(CORPUS, context.recipe.columns)
    jobs = [_Documents(source, pieces, targets, schema, example_ids, dump, staging).phases()]
    if context.config.minhash.enabled:
        jobs.append(_Index(source, pieces, context.key_tasks(selected), dump, staging).phases())
    return Tally.sum(context.engine.run_side_by_side(jobs))


def _plan_files(selected: Tally, file_megabytes: float) -> list[_Target]:
    """The largest cells come first, so that the last tasks to start are short."""
    sizes = Counter({**selected.sizes, _LEDGER: ROW_BYTES * (selected.records - selected.alive)})
    counts = {cell: max(1, math.ceil(size / (file_megabytes * 2**20))) for cell, size in sizes.most_common()}
    return [_Target(cell, number) for cell, files in counts.items() for number in range(files)]


@dataclass(frozen=True)
class _Documents:
    source: Workspace
    pieces: Sequence[Sequence[Piece]]
    targets: Sequence[_Target]
    schema: pa.Schema  # of the corpus
    example_ids: Sequence[str]  # of documents that the report would show, if they are kept
    dump: str
    staging: str

    def phases(self) -> list[Phase]:
        rows, order = pa.unify_schemas([self.schema, LEDGER]), ["id", "source_file", "source_offset"]
        return [
            Phase("send to files", len(self.pieces), self._send, rows, sorted_by=order),
            Phase("write", len(self.targets), self._write),
        ]

    @cached_property
    def _cells(self) -> tuple[pa.Array, np.ndarray, np.ndarray]:
        """Each cell's name, first task and number of files."""
        names, first, files = np.unique([target.cell for target in self.targets], return_index=True, return_counts=True)
        return pa.array(names.tolist()), first, files.astype(np.uint64)

    def _send(self, number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        names, first, files = self._cells
        columns = list({*self.schema.names, *LEDGER.names, "domain"})
        for documents in tally.timed("working files", self.source.read(self.pieces[number], columns)):
            cell = pc.index_in(pc.if_else(documents["stage"].is_null(), cells_of(documents), _LEDGER), names).to_numpy()
            yield addressed(documents, first[cell] + range_of(id_numbers(documents["id"])[:, 0], files[cell]))

    def _write(self, number: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> None:
        cell, part = self.targets[number]
        storage = self.source.storage
        with tally.timing("write"):
            if cell == _LEDGER:
                path = layout.ledger_file(self.dump, f"{part:05d}")
                file = write_sorted(storage, f"{self.staging}/{path}", "ledger", LEDGER, _count_dropped(batches, tally))
                tally.stored_files[path] = file
            elif (first := next(batches, None)) is not None:
                language, _, domain = cell.partition("/")
                path = layout.corpus_file(self.dump, language, domain, part)
                documents = self._count_kept(chain([first], batches), cell, tally)
                file = write_sorted(storage, f"{self.staging}/{path}", "corpus", self.schema, documents)
                tally.stored_files[path] = file.model_copy(update={"language": language, "domain": domain})
        tally.spend("write", -tally.seconds.get("shuffle", 0))  # waiting for rows is counted there

    def _count_kept(self, batches: Iterator[pa.RecordBatch], cell: str, tally: Tally) -> Iterator[pa.RecordBatch]:
        wanted = pa.array(self.example_ids, pa.string())
        for documents in batches:
            ids = documents["id"]
            tally.id_sum += int(id_numbers(ids)[:, 1].sum())
            tally.insights.confirmed.update(ids.filter(pc.is_in(ids, wanted)).to_pylist())
            observe_kept(documents, cell, tally.insights)
            yield documents


def _count_dropped(batches: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
    for rows in batches:
        tally.dropped.update(count_values(pc.binary_join_element_wise(rows["stage"], rows["rule"], "/")))
        observe_dropped(rows, tally.insights)
        yield rows


@dataclass(frozen=True)
class _Index:
    source: Workspace
    pieces: Sequence[Sequence[Piece]]
    tasks: int
    dump: str
    staging: str

    def phases(self) -> list[Phase]:
        return [
            Phase("send to the index", len(self.pieces), self._send, INDEX, sorted_by=["key", "id"]),
            Phase("write the index", self.tasks, self._write),
        ]

    def _send(self, number: int, _: Iterator[pa.RecordBatch], __: Tally) -> Iterator[pa.RecordBatch]:
        for documents in self.source.read(self.pieces[number], ["id", "signature", *KEY_SOURCES]):
            rows = keyed(documents.filter(~is_null(documents["bands"])))
            yield addressed(rows, key_ranges(rows, self.tasks))

    def _write(self, number: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> None:
        path = layout.index_file(self.dump, f"{number:05d}")
        leaders = (rows.filter(starts_run(rows["key"])) for rows in batches)
        tally.stored_files[path] = write_sorted(self.source.storage, f"{self.staging}/{path}", "index", INDEX, leaders)

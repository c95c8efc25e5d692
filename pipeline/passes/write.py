"""Write the corpus, the ledger and the index into the staging folder, in sorted files of sensible size."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.sorted_files import write_sorted
from lpdata.pipeline.passes.choice.ranges import CHOSEN, Ranges
from lpdata.pipeline.passes.choice.verdicts import with_verdicts
from lpdata.pipeline.passes.clean import goes_on
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.sampling import observe_dropped, observe_kept
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.work import ROW_BYTES, Finished, Piece, Workspace
from lpdata.pipeline.publishing.index_files import IndexFiles
from lpdata.pipeline.records.batches import conform, count_values, equals, is_null, rebatch
from lpdata.pipeline.records.ids import address_numbers, id_numbers, range_of
from lpdata.pipeline.records.schema import CORPUS, LEDGER, cells_of, extended, reasons_of
from lpdata.pipeline.spark import Batches, Phase, Runner, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.removed import REMOVED_COPY

_LEDGER = "ledger"  # in place of a `language/domain`


class _Target(NamedTuple):
    cell: str
    number: int


def write(context: Context, extracted: Finished, selected: Finished, chosen: Finished, staging: str) -> Tally:
    files = selected.files()
    passed = (finished.tally.insights.passed.values() for finished in context.finished.values())
    documents = _Documents(
        extracted=extracted.workspace,
        extracted_pieces=extracted.split(len(files)),
        selected=selected.workspace,
        selected_files=files,
        verdicts=Ranges(chosen.workspace, len(files)),
        steps=[*context.shipped.choose, *context.shipped.finish],
        working_schema=context.schema,
        corpus_schema=extended(CORPUS, context.columns),
        targets=_plan_files(extracted.tally.records, chosen.tally, context.config.run.file_megabytes),
        example_ids=[example.id for examples in chain(*passed) for example in examples if example.id],
        dump=context.dump,
        staging=staging,
    )
    ranges = Ranges.of(chosen, CHOSEN)
    index = IndexFiles(partial(_own_captures, ranges), ranges.count, context.corpus.storage, staging, context.dump)
    runner = context.hash_runner(selected)
    jobs: list[tuple[Runner, Sequence[Phase]]] = [
        (context.engine, documents.phases()),
        (runner, index.capture_phases(ranges.count)),
    ]
    if context.config.minhash.enabled:
        jobs.append((runner, index.index_phases(context.key_tasks(selected))))
    return Tally.sum(context.engine.run_side_by_side(jobs))


def _own_captures(ranges: Ranges, number: int) -> Batches:
    return (captures.filter(is_null(captures["dump"])) for captures in ranges.read(CHOSEN, number))


def _plan_files(records: int, chosen: Tally, file_megabytes: float) -> list[_Target]:
    """The largest cells come first, so that the last tasks to start are short."""
    sizes = Counter({**chosen.sizes, _LEDGER: ROW_BYTES * (records - chosen.alive)})
    counts = {cell: max(1, math.ceil(size / (file_megabytes * 2**20))) for cell, size in sizes.most_common()}
    return [_Target(cell, number) for cell, files in counts.items() for number in range(files)]


@dataclass(frozen=True)
class _Documents:
    extracted: Workspace
    extracted_pieces: Sequence[Sequence[Piece]]
    selected: Workspace
    selected_files: Sequence[Piece]
    verdicts: Ranges
    steps: Sequence[Step]
    working_schema: pa.Schema
    corpus_schema: pa.Schema
    targets: Sequence[_Target]
    example_ids: Sequence[str]  # of documents that the report would show, if they are kept
    dump: str
    staging: str

    def phases(self) -> list[Phase]:
        rows = pa.unify_schemas([self.corpus_schema, LEDGER])
        order = ["id", "source_file", "source_offset"]
        return [
            Phase("send to files", len(self.selected_files), self._send, rows, sorted_by=order),
            Phase("write", len(self.targets), self._write),
        ]

    @cached_property
    def _cells(self) -> tuple[pa.Array, np.ndarray, np.ndarray]:
        """These are each cell's name, its first task and its number of files."""
        names, first, files = np.unique([target.cell for target in self.targets], return_index=True, return_counts=True)
        return pa.array(names.tolist()), first, files.astype(np.uint64)

    def _send(self, number: int, _: Batches, tally: Tally) -> Batches:
        names, first, files = self._cells
        for records in chain(self._dropped_early(number, tally), self._judged(number, tally)):
            cells = pc.if_else(records["stage"].is_null(), cells_of(records), _LEDGER)
            cell = pc.index_in(cells, names).to_numpy()
            yield addressed(records, first[cell] + range_of(address_numbers(records["id"]), files[cell]))

    def _dropped_early(self, number: int, tally: Tally) -> Batches:
        pieces = self.extracted_pieces[number] if number < len(self.extracted_pieces) else ()
        dropped = (records.filter(~goes_on(records)) for records in self.extracted.read(pieces, LEDGER.names))
        for records in tally.timed("working files", rebatch(dropped)):
            yield conform(records, self.working_schema)

    def _judged(self, number: int, tally: Tally) -> Batches:
        documents = with_verdicts(self.selected.read([self.selected_files[number]]), number, self.verdicts)
        for batch in tally.timed("working files", documents):
            yield sift(batch, self.steps, self.working_schema, tally)

    def _write(self, number: int, batches: Batches, tally: Tally) -> None:
        cell, part = self.targets[number]
        with tally.timing("write"):
            if cell == _LEDGER:
                self._write_ledger(part, batches, tally)
            elif (first := next(batches, None)) is not None:
                self._write_corpus(cell, part, chain([first], batches), tally)
        tally.spend("write", -tally.seconds.get("shuffle", 0))  # waiting for rows is counted there

    def _write_ledger(self, part: int, batches: Batches, tally: Tally) -> None:
        def counted() -> Batches:
            for rows in batches:
                tally.dropped.update(count_values(reasons_of(rows)))
                tally.removals.update(count_values(rows["removed_by"]))
                tally.removed_copies.update(rows["id"].filter(equals(rows["rule"], REMOVED_COPY)).to_pylist())
                observe_dropped(rows, tally.insights)
                yield rows

        path = layout.ledger_file(self.dump, f"{part:05d}")
        tally.stored_files[path] = write_sorted(
            self.selected.storage, f"{self.staging}/{path}", "ledger", LEDGER, counted()
        )

    def _write_corpus(self, cell: str, part: int, batches: Batches, tally: Tally) -> None:
        example_ids = pa.array(self.example_ids, pa.string())

        def counted() -> Batches:
            for documents in batches:
                ids = documents["id"]
                tally.id_sum += int(id_numbers(ids)[:, 1].sum())
                tally.insights.confirmed.update(ids.filter(pc.is_in(ids, example_ids)).to_pylist())
                observe_kept(documents, cell, tally.insights)
                yield documents

        language, _, domain = cell.partition("/")
        path = layout.corpus_file(self.dump, language, domain, part)
        file = write_sorted(self.selected.storage, f"{self.staging}/{path}", "corpus", self.corpus_schema, counted())
        tally.stored_files[path] = file.model_copy(update={"language": language, "domain": domain})

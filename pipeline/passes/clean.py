"""Pass 2: the one shuffle of all text, by site, for line dedup; then the heuristics and MinHash."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Recipe, fingerprint_of
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.sites import find_giants, to_site_groups, whole_groups
from lpdata.pipeline.passes.work import Finished, Piece, Workspace
from lpdata.pipeline.recipe import CLEAN, FINISH, SELECT
from lpdata.pipeline.records.batches import conform, rebatch, with_columns
from lpdata.pipeline.records.schema import DOCUMENT, known_before
from lpdata.pipeline.spark import Phase
from lpdata.pipeline.spark.tally import Tally

_SHUFFLED = known_before([*CLEAN, *SELECT, *FINISH])


def clean(context: Context, extracted: Finished) -> Finished:
    def run(workspace: Workspace) -> Tally:
        count, recipe = context.text_tasks(extracted), context.shipped
        giants = find_giants(extracted, context.config.lines.group_megabytes * 2**20, count, context.engine)
        tasks = _Tasks(extracted.workspace, extracted.split(count), giants, recipe, count, workspace)
        return context.engine.run(
            Phase("identify languages", len(tasks.pieces), tasks.admit, _SHUFFLED, sorted_by=["site_group"]),
            Phase("clean", count, tasks.clean),
        )

    steps, source = [*context.recipe.admit, *context.recipe.clean], sorted(extracted.tally.work_files)
    return context.once("clean", fingerprint_of(steps, extracted.fingerprint, source), run)


@dataclass(frozen=True)
class _Tasks:
    source: Workspace
    pieces: Sequence[Sequence[Piece]]
    giants: Mapping[str, int]
    recipe: Recipe
    count: int
    workspace: Workspace

    def admit(self, number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        for documents in tally.timed("working files", rebatch(self.source.read(self.pieces[number]))):
            yield to_site_groups(sift(documents, self.recipe.admit, DOCUMENT, tally), self.giants, self.count)

    def clean(self, number: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> None:
        name = f"{number:06d}-of-{self.count}.parquet"
        tally.add(self.workspace.commit(name, DOCUMENT, partial(self._cleaned, batches)))

    def _cleaned(self, batches: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        for group in whole_groups(batches):
            documents = sift(conform(group, DOCUMENT), self.recipe.clean, DOCUMENT, tally)
            yield conform(with_columns(documents, {"text_bytes": pc.binary_length(documents["text"])}), DOCUMENT)

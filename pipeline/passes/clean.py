"""Pass 2 shuffles all text once, by site, for line dedup. The heuristics and MinHash follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from lpdata.pipeline.config.steps import Step, fingerprint_of, prepare_removals
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.sites import find_giants, to_site_groups, whole_groups
from lpdata.pipeline.passes.work import Finished, Piece, Workspace
from lpdata.pipeline.recipe import CLEAN, FINISH, SELECT
from lpdata.pipeline.records.batches import conform, equals, is_null, rebatch, where
from lpdata.pipeline.records.schema import extended, known_before
from lpdata.pipeline.spark import Batches, Phase
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.base import Mask
from lpdata.stages.optout import OptOut
from lpdata.stages.removed import Removed, RemovedSettings
from lpdata.stages.support.removals import Removals


def clean(context: Context, extracted: Finished, takedowns: RemovedSettings) -> Finished:
    """Removed sites go first. Single pages go in the next pass, which needs their cleaned text."""
    removals = prepare_removals(Removed, RemovedSettings(entries=Removals(takedowns.entries).areas), context.config)

    def run(workspace: Workspace) -> Tally:
        count = context.text_tasks(extracted)
        giants = find_giants(extracted, context.config.lines.group_megabytes * 2**20, count, context.engine)
        admitting = [*removals, *context.shipped.admit]
        pieces = extracted.split(count)
        tasks = _Tasks(
            extracted.workspace, pieces, giants, admitting, context.shipped.clean, context.schema, count, workspace
        )
        shuffled = extended(known_before([*CLEAN, *SELECT, *FINISH]), context.columns)
        return context.engine.run(
            Phase("identify languages", len(tasks.pieces), tasks.admit, shuffled, sorted_by=["site_group"]),
            Phase("clean", count, tasks.clean),
        )

    steps = [*removals, *context.recipe.admit, *context.recipe.clean]
    return context.once("clean", fingerprint_of(steps, extracted.fingerprint, sorted(extracted.tally.work_files)), run)


def goes_on(extracted: pa.RecordBatch) -> Mask:
    """Of the records that pass 1 dropped, only opt-outs travel on. The rest go straight to the ledger."""
    return is_null(extracted["stage"]) | equals(extracted["stage"], OptOut.name)


@dataclass(frozen=True)
class _Tasks:
    source: Workspace
    pieces: Sequence[Sequence[Piece]]
    giants: Mapping[str, int]
    admitting: Sequence[Step]
    cleaning: Sequence[Step]
    schema: pa.Schema
    count: int
    workspace: Workspace

    def admit(self, number: int, _: Batches, tally: Tally) -> Batches:
        records = (where(batch, goes_on(batch)) for batch in self.source.read(self.pieces[number]))
        for documents in tally.timed("working files", rebatch(records)):
            yield to_site_groups(sift(documents, self.admitting, self.schema, tally), self.giants, self.count)

    def clean(self, number: int, batches: Batches, tally: Tally) -> None:
        name = f"{number:06d}-of-{self.count}.parquet"
        tally.add(self.workspace.commit(name, self.schema, partial(self._cleaned, batches)))

    def _cleaned(self, batches: Batches, tally: Tally) -> Batches:
        for group in whole_groups(batches):
            yield sift(conform(group, self.schema), self.cleaning, self.schema, tally)

"""Pass 3 applies the models to every document, copies too, so that the copy that is chosen later is one that passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Step, fingerprint_of, prepare_removals
from lpdata.pipeline.corpus.index import text_marks
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.work import Finished, Piece, Workspace
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.spark import Batches, Phase
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.removed import Removed, RemovedCopies, RemovedSettings


def select(context: Context, cleaned: Finished, takedowns: RemovedSettings) -> Finished:
    """A page that was taken down goes through every filter first, so that its text is sketched as it would be kept."""
    copies = prepare_removals(RemovedCopies, takedowns, context.config)
    pages = prepare_removals(Removed, RemovedSettings(entries=takedowns.entries), context.config)

    def run(workspace: Workspace) -> Tally:
        files = cleaned.files()
        tasks = _Tasks(cleaned.workspace, files, [*copies, *context.shipped.select], pages, context.schema, workspace)
        return context.engine.run(Phase("select", len(files), tasks.select))

    return context.once("select", fingerprint_of([*copies, *context.recipe.select], cleaned.fingerprint), run)


@dataclass(frozen=True)
class _Tasks:
    source: Workspace
    files: Sequence[Piece]
    steps: Sequence[Step]
    removals: Sequence[Step]
    schema: pa.Schema
    workspace: Workspace

    def select(self, number: int, _: Batches, tally: Tally) -> None:
        name = f"{number:06d}-of-{len(self.files)}.parquet"
        tally.add(self.workspace.commit(name, self.schema, partial(self._selected, number)))

    def _selected(self, number: int, tally: Tally) -> Batches:
        for cleaned in tally.timed("working files", self.source.read([self.files[number]])):
            documents = sift(cleaned, self.steps, self.schema, tally)
            for step in self.removals:
                assert isinstance(step.stage, Removed)
                tally.removed_texts |= step.stage.sketch_named(documents)
                documents = sift(documents, [step], self.schema, tally)
            sizes = pc.binary_length(documents["text"]).cast(pa.int64())
            yield with_columns(documents, {"text_bytes": sizes, **text_marks(documents)})

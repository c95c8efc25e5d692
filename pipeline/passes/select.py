"""Pass 3 applies the models to every document, copies too, so that the copy that is chosen later is one that passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Step, fingerprint_of
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.work import Finished, Piece, Workspace
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import hash_texts
from lpdata.pipeline.spark import Batches, Phase
from lpdata.pipeline.spark.tally import Tally


def select(context: Context, cleaned: Finished, removals: Sequence[Step]) -> Finished:
    """The steps of `removals` run before the recipe's."""

    def run(workspace: Workspace) -> Tally:
        files = cleaned.files()
        tasks = _Tasks(cleaned.workspace, files, [*removals, *context.shipped.select], context.schema, workspace)
        return context.engine.run(Phase("select", len(files), tasks.select))

    return context.once("select", fingerprint_of([*removals, *context.recipe.select], cleaned.fingerprint), run)


@dataclass(frozen=True)
class _Tasks:
    source: Workspace
    files: Sequence[Piece]
    steps: Sequence[Step]
    schema: pa.Schema
    workspace: Workspace

    def select(self, number: int, _: Batches, tally: Tally) -> None:
        name = f"{number:06d}-of-{len(self.files)}.parquet"
        tally.add(self.workspace.commit(name, self.schema, partial(self._selected, number)))

    def _selected(self, number: int, tally: Tally) -> Batches:
        for cleaned in tally.timed("working files", self.source.read([self.files[number]])):
            documents = sift(cleaned, self.steps, self.schema, tally)
            columns = {
                "text_bytes": pc.binary_length(documents["text"]).cast(pa.int64()),
                "final_hash": hash_texts(documents["text"]).view(np.int64),
            }
            yield with_columns(documents, columns)

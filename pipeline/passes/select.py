"""Pass 3: drop the near-duplicates, then apply the models to what is left. Text stays where it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Step, fingerprint_of
from lpdata.pipeline.corpus.index import DumpIndex
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.duplicates import Comparison, Verdicts
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.work import Finished, Piece, Workspace
from lpdata.pipeline.records.batches import count_values, is_null
from lpdata.pipeline.records.schema import DOCUMENT, extended
from lpdata.pipeline.spark import Phase
from lpdata.pipeline.spark.tally import Tally


def select(context: Context, cleaned: Finished, history: Sequence[Manifest]) -> Finished:
    """`history` are the dumps to deduplicate against."""

    def run(workspace: Workspace) -> Tally:
        source, files, minhash = cleaned.workspace, cleaned.files(), context.config.minhash
        indexes = [DumpIndex.of(dump, context.corpus.storage, context.corpus.root) for dump in history]
        comparison = Comparison(source, files, indexes, minhash.min_similarity, context.key_tasks(cleaned))
        tasks = _Tasks(source, files, context.shipped.select, extended(DOCUMENT, context.recipe.columns), workspace)
        comparing = comparison.phases() if minhash.enabled else []
        return context.engine.run(*comparing, Phase("select", len(files), tasks.select))

    published = {dump.dump: (dump.revision, dump.kept) for dump in history}
    return context.once("select", fingerprint_of(context.recipe.select, cleaned.fingerprint, published), run)


@dataclass(frozen=True)
class _Tasks:
    source: Workspace
    files: Sequence[Piece]
    steps: Sequence[Step]
    schema: pa.Schema
    workspace: Workspace

    def select(self, number: int, verdicts: Iterator[pa.RecordBatch], tally: Tally) -> None:
        name = f"{number:06d}-of-{len(self.files)}.parquet"
        tally.add(self.workspace.commit(name, self.schema, partial(self._selected, number, Verdicts(verdicts))))

    def _selected(self, number: int, verdicts: Verdicts, tally: Tally) -> Iterator[pa.RecordBatch]:
        for cleaned in tally.timed("working files", self.source.read([self.files[number]])):
            documents = sift(verdicts.attach(cleaned), self.steps, self.schema, tally)
            kept = is_null(documents["stage"])
            sizes = pa.table({"cell": cells_of(documents), "size": pc.binary_length(documents["text"])}).filter(kept)
            for cell in sizes.group_by("cell", use_threads=False).aggregate([("size", "sum")]).to_pylist():
                tally.sizes[cell["cell"]] += cell["size_sum"]
            tally.favoured.update(count_values(documents["duplicate_dump"]))
            yield documents


def cells_of(documents: pa.RecordBatch) -> pa.Array:
    """`language/domain`."""
    return pc.binary_join_element_wise(documents["language"], documents["domain"], "/")

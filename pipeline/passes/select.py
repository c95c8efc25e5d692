"""Pass 3: drop the near-duplicates, then apply the models to what is left. Text stays where it is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.batches import count_values, is_null
from pipeline.insights import Insights
from pipeline.passes.duplicates import Comparison, Verdicts
from pipeline.passes.work import Piece, Workspace
from pipeline.recipe import Step
from pipeline.sieve import sift
from pipeline.spark import Engine, Phase
from pipeline.tally import Tally


@dataclass(frozen=True)
class SelectPass:
    source: Workspace
    files: Sequence[Sequence[Piece]]
    comparison: Comparison | None
    steps: Sequence[Step]
    schema: pa.Schema
    workspace: Workspace

    def run(self, engine: Engine) -> Tally:
        comparing = self.comparison.phases() if self.comparison else []
        return engine.run(*comparing, Phase("select", len(self.files), self._select))

    def _select(self, number: int, verdicts: Iterator[pa.RecordBatch], tally: Tally) -> None:
        name = f"{number:06d}-of-{len(self.files)}.parquet"
        tally.add(self.workspace.commit(name, self.schema, partial(self._selected, number, Verdicts(verdicts))))

    def _selected(self, number: int, verdicts: Verdicts, tally: Tally) -> Iterator[pa.RecordBatch]:
        sites: Counter[str] = Counter()
        for cleaned in tally.timed("working files", self.source.read(self.files[number])):
            documents = sift(verdicts.attach(cleaned), self.steps, self.schema, tally)
            kept = is_null(documents["stage"])
            sizes = pa.table({"cell": cells_of(documents), "size": pc.binary_length(documents["text"])}).filter(kept)
            for cell in sizes.group_by("cell", use_threads=False).aggregate([("size", "sum")]).to_pylist():
                tally.sizes[cell["cell"]] += cell["size_sum"]
            tally.favoured.update(count_values(documents["duplicate_dump"]))
            sites.update(count_values(documents["site"]))
            yield documents
        tally.insights.add(Insights(sites=sites))


def cells_of(documents: pa.RecordBatch) -> pa.Array:
    """`language/domain`."""
    return pc.binary_join_element_wise(documents["language"], documents["domain"], "/")

"""Pass 2: the one shuffle of all text, by site, for line dedup; then the heuristics and MinHash."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.batches import conform, rebatch, with_columns
from pipeline.passes.sites import to_site_groups, whole_groups, without_groups
from pipeline.passes.work import Piece, Workspace
from pipeline.recipe import Step
from pipeline.schema import DOCUMENT, EXTRACTED
from pipeline.sieve import sift
from pipeline.spark import Engine, Phase
from pipeline.tally import Tally


@dataclass(frozen=True)
class CleanPass:
    source: Workspace
    pieces: Sequence[Sequence[Piece]]
    giants: Mapping[str, int]
    admit: Sequence[Step]
    clean: Sequence[Step]
    tasks: int
    workspace: Workspace

    def run(self, engine: Engine) -> Tally:
        return engine.run(
            Phase("identify languages", len(self.pieces), self._admit, EXTRACTED, sorted_by=["site"]),
            Phase("clean", self.tasks, self._clean),
        )

    def _admit(self, number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        for documents in tally.timed("working files", rebatch(self.source.read(self.pieces[number]))):
            yield to_site_groups(sift(documents, self.admit, DOCUMENT, tally), self.giants, self.tasks)

    def _clean(self, number: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> None:
        name = f"{number:06d}-of-{self.tasks}.parquet"
        tally.add(self.workspace.commit(name, DOCUMENT, partial(self._cleaned, batches)))

    def _cleaned(self, batches: Iterator[pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
        for group in whole_groups(batches):
            documents = without_groups(sift(conform(group, DOCUMENT), self.clean, DOCUMENT, tally))
            yield conform(with_columns(documents, {"text_bytes": pc.binary_length(documents["text"])}), DOCUMENT)

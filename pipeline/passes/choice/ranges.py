"""The steps of the choice share one division of the dump's captures, into equal ranges of ids."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.pipeline.corpus.index import CAPTURES
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.batches import join, no_rows
from lpdata.pipeline.spark import Batches
from lpdata.pipeline.spark.tally import Tally

ROW_BITS = 32

CHOSEN = "chosen"
"""These files hold the dump's captures with their final state, and the stored documents that they replace or bar."""

VERDICT = pa.schema(
    [
        ("verdict", pa.string()),  # the rule for which the document goes, or null
        ("similarity", pa.float32()),
        ("duplicate_of", pa.string()),
        ("duplicate_dump", pa.string()),
        ("replaced_by", pa.string()),
        ("replaced_dump", pa.string()),
    ]
)
CANDIDATES = pa.schema(
    [
        *CAPTURES,
        ("dump", pa.string()),  # null for this dump's own rows; any other row is of a document that is to be retired
        ("place", pa.int64()),  # in the files of the pass before
        ("rank", pa.int64()),  # lower for the better of two copies
        ("outdated_hash", pa.int64()),  # for a revision, the `final_hash` of the last text that it revises
        ("outdated_signature", pa.binary()),
        *VERDICT,
    ]
)


@dataclass(frozen=True)
class Ranges:
    workspace: Workspace
    count: int

    @classmethod
    def of(cls, finished: Finished, step: str) -> "Ranges":
        """A finished choice has the ranges of the run that made it, which may have had other cores."""
        return cls(finished.workspace, sum(name.startswith(f"{step}-") for name in finished.tally.work_files))

    def commit(
        self, step: str, number: int, schema: pa.Schema, produce: Callable[[Tally], Iterable[pa.RecordBatch]]
    ) -> Tally:
        return self.workspace.commit(self._name(step, number), schema, produce)

    def read(self, step: str, number: int, columns: Sequence[str] | None = None) -> Batches:
        return self.workspace.read_file(self._name(step, number), columns)

    def read_all(self, step: str, number: int, schema: pa.Schema) -> pa.RecordBatch:
        return join([no_rows(schema), *self.read(step, number, schema.names)])

    def _name(self, step: str, number: int) -> str:
        return f"{step}-{number:06d}-of-{self.count}.parquet"


def numbered(batches: Iterable[pa.RecordBatch], file: int) -> Iterable[tuple[pa.RecordBatch, NDArray[np.int64]]]:
    """Give each row of a file a number, which is made of the file's number and the row's."""
    first = file << ROW_BITS
    for batch in batches:
        yield batch, first + np.arange(len(batch))
        first += len(batch)


def file_of(numbers: pa.Array) -> NDArray[np.int64]:
    return numbers.to_numpy() >> ROW_BITS

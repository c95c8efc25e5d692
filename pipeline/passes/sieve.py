"""Send a batch of records through stages, and mark each one that fails a check with the reason."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.passes.sampling import observe
from lpdata.pipeline.records.batches import conform, is_null, join, where, with_columns
from lpdata.pipeline.records.schema import LEDGER
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.base import Check, Mask

_KEPT_WHEN_DROPPED = [*LEDGER.names, "directives"]


def sift(records: pa.RecordBatch, steps: Sequence[Step], schema: pa.Schema, tally: Tally) -> pa.RecordBatch:
    """Every record comes out, though not in order. A stage sees only those that are still alive."""
    alive = is_null(records["stage"])
    settled = [conform(records, schema).filter(~alive)]
    documents = where(records, alive)
    for step in steps:
        if not len(documents):
            break
        name = step.kind.name
        with tally.timing(name):
            outcome = step.stage.apply(documents)
            documents = with_columns(documents, outcome.columns)
            tally.counts.update({f"{name}/{key}": count for key, count in outcome.counts.items()})
            first_failed = _first_failed(outcome.checks, len(documents))
            observe(documents, name, outcome, first_failed, tally.insights)
            failed = first_failed >= 0
            if failed.any():
                settled.append(_drop(conform(documents, schema), name, outcome.checks, first_failed, failed))
                documents = documents.filter(~failed)
    return join([conform(documents, schema), *settled])


def _first_failed(checks: Sequence[Check], documents: int) -> np.ndarray:
    """Find the position of the first check that each document fails, or -1."""
    first = np.full(documents, -1)
    for position, check in reversed(list(enumerate(checks))):
        first[np.asarray(check.failed, bool)] = position
    return first


def _drop(
    documents: pa.RecordBatch, stage: str, checks: Sequence[Check], first: np.ndarray, failed: Mask
) -> pa.RecordBatch:
    rows = np.flatnonzero(failed)

    def of_failed_check(measures: list[object]) -> pa.Array:
        table = np.array([np.broadcast_to(np.asarray(measure, np.float32), len(documents)) for measure in measures])
        values = table[first[rows], rows]
        return pa.array(values, mask=np.isnan(values))

    reason = {
        "stage": pa.repeat(stage, len(rows)),
        "rule": pa.array([check.rule for check in checks]).take(first[rows]),
        "value": of_failed_check([check.value for check in checks]),
        "threshold": of_failed_check([check.threshold for check in checks]),
    }
    return conform(with_columns(documents.select(_KEPT_WHEN_DROPPED).take(rows), reason), documents.schema)

"""Run the per-document stages without Spark and without dropping anything, for `extract`, `score` and `evaluate`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import prepare_plugins, prepare_stages
from lpdata.pipeline.recipe import ADMIT, CLEAN, EXTRACT, SELECT, StageClass
from lpdata.pipeline.records.batches import conform, is_null, where, with_columns
from lpdata.pipeline.records.schema import DOCUMENT, RECORD
from lpdata.stages.base import Check, Mask, Outcome
from lpdata.stages.extract import Extract
from lpdata.stages.language import Language

_COLUMNS = pa.unify_schemas([RECORD, DOCUMENT])
_PER_DOCUMENT = [kind for kind in (*EXTRACT, *ADMIT, *CLEAN, *SELECT) if not kind.compares_documents]


class Scorer:
    def __init__(self, config: Config, only: Sequence[StageClass] = ()) -> None:
        self._steps = prepare_stages(only or _PER_DOCUMENT, config) + ([] if only else prepare_plugins(config))
        self._languages = pa.array(config.language.keep, pa.string())

    def measure(self, records: pa.RecordBatch) -> tuple[pa.RecordBatch, list[tuple[str, Check]]]:
        """The records with every column that the stages set, and each check beside its stage's name.

        A record stops being measured only when it has no text, or is in a language that is not configured.
        """
        documents = conform(records, _COLUMNS)
        measurable = is_null(documents["unusable"])
        reasons = documents["unusable"].to_numpy(zero_copy_only=False)
        checks = [("read", Check(rule, reasons == rule)) for rule in sorted(set(reasons[~measurable]))]
        for step in self._steps:
            outcome = _spread(step.stage.apply(where(documents, measurable)), measurable)
            documents = with_columns(documents, outcome.columns)
            checks += [(step.kind.name, check) for check in outcome.checks]
            if step.kind.name == Extract.name:
                documents = documents.drop_columns("payload")
                for check in outcome.checks:
                    measurable = measurable & ~check.failed
            elif step.kind is Language:
                measurable = measurable & pc.is_in(documents["language"], self._languages).to_numpy(False)
        return documents, checks


def failed_rules(checks: Sequence[tuple[str, Check]], documents: int) -> list[list[str]]:
    """For each document, its failed checks as `stage/rule`."""
    failed: list[list[str]] = [[] for _ in range(documents)]
    for stage, check in checks:
        for row in np.flatnonzero(check.failed).tolist():
            failed[row].append(f"{stage}/{check.rule}")
    return failed


def _spread(outcome: Outcome, measured: Mask) -> Outcome:
    """The outcome for all rows, from that for the measured ones."""
    if measured.all():
        return outcome

    def spread(values: object, blank: float | bool) -> np.ndarray:
        full = np.full(len(measured), blank)
        full[measured] = values
        return full

    rows = pa.array(np.cumsum(measured) - 1, mask=~measured)
    checks = [
        Check(check.rule, spread(check.failed, False), spread(check.value, np.nan), spread(check.threshold, np.nan))
        for check in outcome.checks
    ]
    columns = {name: pc.take(values, rows) for name, values in outcome.columns.items()}
    return replace(outcome, checks=checks, columns=columns)

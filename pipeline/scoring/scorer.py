"""Run the stages that judge one document at a time, without Spark and without dropping anything."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline import recipe
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Step, prepare_plugins, prepare_stages
from lpdata.pipeline.inputs.readers import RECORD
from lpdata.pipeline.records.batches import conform, is_null, where, with_columns
from lpdata.pipeline.records.schema import DOCUMENT
from lpdata.stages.base import Check, Mask, Outcome
from lpdata.stages.language import Language

MEASURING = threading.RLock()
"""Stages are not written for threads, so threads take turns. A fork waits too, or it could copy a held lock."""
os.register_at_fork(before=MEASURING.acquire, after_in_parent=MEASURING.release, after_in_child=MEASURING.release)

_COLUMNS = pa.unify_schemas([RECORD, DOCUMENT])
_PARSERS = [kind.name for kind in recipe.PARSE]


class Measured(NamedTuple):
    documents: pa.RecordBatch
    """These are the records, with every column that the stages set."""

    checks: list[tuple[str, Check]]
    """Each check stands beside its stage's name, in the order in which a run applies them."""


class Scorer:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self._process: int | None = None
        self._own_steps: Sequence[Step] = ()

    def __reduce__(self) -> tuple[type["Scorer"], tuple[Sequence[Step]]]:
        return Scorer, (self.steps,)

    def measure(self, records: pa.RecordBatch) -> Measured:
        """A record stops being measured only when it has no text, or is in a language that is not kept."""
        documents = conform(records, pa.unify_schemas([_COLUMNS, records.schema]))
        measurable = is_null(documents["unusable"])
        reasons = documents["unusable"].to_numpy(zero_copy_only=False)
        checks = [("read", Check(rule, reasons == rule)) for rule in sorted(set(reasons[~measurable]))]
        with MEASURING:
            for step in self._steps_of_this_process():
                outcome = _spread(step.stage.apply(where(documents, measurable)), measurable)
                documents = with_columns(documents, outcome.columns)
                checks += [(step.kind.name, check) for check in outcome.checks]
                measurable = measurable & ~_ends_here(step, outcome, documents)
        return Measured(documents, checks)

    def _steps_of_this_process(self) -> Sequence[Step]:
        """A forked process builds its own stages, since those of its parent talk to the parent's parsers."""
        if self._process != os.getpid():
            self._process = os.getpid()
            self._own_steps = [replace(step) for step in self.steps]
        return self._own_steps


def scoring_steps(config: Config) -> list[Step]:
    """These are the steps of a run that can drop a document for what it is, whatever the other documents are."""
    kinds = [kind for kind in recipe.STAGES if not kind.compares_documents and kind not in recipe.FINISH]
    return prepare_stages(kinds, config) + prepare_plugins(config)


def failed_rules(checks: Sequence[tuple[str, Check]], documents: int) -> list[list[str]]:
    """List each document's failed checks as `stage/rule`."""
    names = [f"{stage}/{check.rule}" for stage, check in checks]
    verdicts = np.array([check.failed for _, check in checks], np.bool_).reshape(len(checks), documents)
    failed: list[list[str]] = [[] for _ in range(documents)]
    for position, row in np.argwhere(verdicts).tolist():
        failed[row].append(names[position])
    return failed


def _ends_here(step: Step, outcome: Outcome, documents: pa.RecordBatch) -> Mask:
    """Mark the documents that the later stages cannot measure."""
    ended = np.zeros(len(documents), np.bool_)
    if step.kind.name in _PARSERS:
        for check in outcome.checks:
            ended |= check.failed
    elif step.kind is Language:
        is_kept = pc.is_in(documents["language"], pa.array(step.languages, pa.string()))
        ended = ~is_kept.to_numpy(zero_copy_only=False)
    return ended


def _spread(outcome: Outcome, measured: Mask) -> Outcome:
    """Turn the outcome for the measured rows into one for all rows."""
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

"""What `score` finds in a document."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.recipe import STAGES
from lpdata.pipeline.records.batches import conform, with_columns
from lpdata.pipeline.records.schema import DOCUMENT, SCORES, subset
from lpdata.pipeline.scoring.reading import read_table, read_texts
from lpdata.pipeline.scoring.scorer import Scorer, failed_rules, scoring_steps
from lpdata.pipeline.scoring.workers import map_batches

# A score comes with the label that it is the score of, as `domain_score` does with `domain`.
_SCORE_COLUMNS = {
    name: column_type
    for stage in STAGES
    for name, column_type in stage.columns.items()
    if not stage.compares_documents and (name in SCORES or f"{name}_score" in SCORES)
}


class DocumentScorer:
    def __init__(self, config: Config) -> None:
        self.steps = scoring_steps(config)
        self.schema = _schema(self.steps)
        self.input_settings = config.input
        self._scorer = Scorer(self.steps)
        self._has_plugins = bool(config.plugins)

    def score(self, documents: Any, workers: int | None) -> pa.Table:
        # Iterating over a pandas DataFrame or a dict would score the names of its columns.
        is_table = hasattr(documents, "columns") or isinstance(documents, Mapping | pa.RecordBatchReader)
        if not is_table:
            return pa.Table.from_batches(self.stream(read_texts(documents), workers), self.schema)
        table = _as_table(documents)
        return with_scores(
            table, pa.Table.from_batches(self.stream(read_table(table, self.input_settings), workers), self.schema)
        )

    def stream(
        self, batches: Iterable[pa.RecordBatch], workers: int | None, beside: Sequence[str] = ()
    ) -> Iterator[pa.RecordBatch]:
        """Yield a row for each record, in order. It has the record's columns named in `beside`, and its scores."""
        schema = pa.schema([*subset(DOCUMENT, beside), *self.schema])
        if workers is None and self._has_plugins:
            workers = 1  # A plugin may use a library that hangs after a fork, as OpenMP does.
        return map_batches(lambda records: scores_of(records, self._scorer, schema), batches, workers)


def scores_of(records: pa.RecordBatch, scorer: Scorer, schema: pa.Schema) -> pa.RecordBatch:
    documents, checks = scorer.measure(records)
    failed = pa.array(failed_rules(checks, len(records)), schema.field("failed").type)
    return conform(with_columns(documents, {"failed": failed}), schema)


def with_scores(table: pa.Table, scores: pa.Table) -> pa.Table:
    table = table.select([place for place, name in enumerate(table.column_names) if name not in scores.column_names])
    for field, column in zip(scores.schema, scores.columns, strict=True):
        table = table.append_column(field, column)
    return table


def _as_table(documents: Any) -> pa.Table:
    try:
        return documents if isinstance(documents, pa.Table) else pa.table(documents)
    except (TypeError, ValueError) as error:
        kind = type(documents).__name__
        raise InputError(f"Arrow cannot read this {kind} as a table ({error}); pass a list of its texts") from None


def _schema(steps: Sequence[Step]) -> pa.Schema:
    of_plugins = {
        name: column_type
        for step in steps
        for name, column_type in step.kind.columns.items()
        if name not in DOCUMENT.names
    }
    return pa.schema(_SCORE_COLUMNS | of_plugins | {"failed": pa.list_(pa.string())})

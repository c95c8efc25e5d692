"""The end of pass 1. Nothing reaches a file before it has come through here."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.records.batches import conform, equals, is_null, with_columns
from lpdata.pipeline.records.ids import mask_source_ids
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.optout import OptOut
from lpdata.stages.pii import mask_urls


def protect(documents: pa.RecordBatch, steps: Sequence[Step], schema: pa.Schema, tally: Tally) -> pa.RecordBatch:
    """Drop the pages that opt out, and mask every address and text."""
    names = {"url": mask_urls(documents["url"]), "source_id": mask_source_ids(documents["source_id"])}
    documents = with_columns(documents, names)
    for step in steps:
        if isinstance(step.stage, OptOut):
            documents = _reopen_opt_outs(documents, step.stage)
    documents = sift(documents, steps, schema, tally)
    columns = {
        "text_bytes": pc.binary_length(documents["text"]).cast(pa.int64()),
        "directives": pa.nulls(len(documents), pa.string()),
    }
    return conform(with_columns(documents, columns), schema)


def _reopen_opt_outs(documents: pa.RecordBatch, stage: OptOut) -> pa.RecordBatch:
    """A page that gave no text can still opt out. Only under that reason does it retire its earlier captures."""
    is_dropped_page = ~is_null(documents["stage"]) & ~is_null(documents["directives"])
    is_dropped_page &= ~equals(documents["rule"], "not_html")
    if not is_dropped_page.any():
        return documents
    stages = documents["stage"]
    for check in stage.apply(documents).checks:
        stages = pc.if_else(is_dropped_page & check.failed, None, stages)
    return with_columns(documents, {"stage": stages})

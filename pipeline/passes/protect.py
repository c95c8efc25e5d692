"""The end of pass 1. Nothing reaches a file before it has come through here."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.records.batches import conform, with_columns
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.pii import mask_urls


def protect(documents: pa.RecordBatch, steps: Sequence[Step], schema: pa.Schema, tally: Tally) -> pa.RecordBatch:
    """Drop the pages that opt out, and mask every address and text."""
    documents = with_columns(documents, {"url": mask_urls(documents["url"])})
    documents = sift(documents, steps, schema, tally)
    columns = {
        "text_bytes": pc.binary_length(documents["text"]).cast(pa.int64()),
        "directives": pa.nulls(len(documents), pa.string()),
    }
    return conform(with_columns(documents, columns), schema)

"""Score a DataFrame in the user's own Spark session."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers.tables import no_text_column
from lpdata.pipeline.scoring.reading import read_table
from lpdata.pipeline.scoring.scorer import Scorer
from lpdata.pipeline.scoring.scores import DocumentScorer, scores_of, with_scores
from lpdata.pipeline.spark.shipping import shipper

if TYPE_CHECKING:
    from pyspark import Broadcast, SparkContext
    from pyspark.sql import DataFrame


def score_frame(frame: "DataFrame", scorer: DocumentScorer) -> "DataFrame":
    """No job starts here, and no setting of the session changes."""
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StringType, StructType

    try:
        context = frame.sparkSession.sparkContext
    except (AttributeError, NotImplementedError):
        raise InputError("Spark Connect cannot send lpdata's models to the executors; use a classic session") from None
    if "text" not in frame.columns:
        raise no_text_column("the DataFrame", frame.columns)
    text_type = frame.schema["text"].dataType
    if not isinstance(text_type, StringType):
        raise InputError(f"the DataFrame's column 'text' holds {text_type.simpleString()}; cast it to string")
    kept = [field for field in frame.schema if field.name not in scorer.schema.names]
    schema = StructType([*kept, *from_arrow_schema(scorer.schema)])
    return frame.mapInArrow(partial(_score_partition, _shipped(scorer, context), scorer.schema), schema)


@lru_cache(4)
def _shipped(scorer: DocumentScorer, context: "SparkContext") -> "Broadcast[Scorer]":
    """A worker unpickles a broadcast once, and so loads each model once."""
    ship = shipper(scorer.steps, context, Path(_scratch().name))
    return context.broadcast(Scorer([ship(step) for step in scorer.steps]))


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Executors fetch from here whenever the DataFrame is computed, so the folder lasts as long as the process."""
    return tempfile.TemporaryDirectory(prefix="lpdata-")


def _score_partition(
    scorer: "Broadcast[Scorer]", schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        table = pa.Table.from_batches([batch])
        scores = [scores_of(records, scorer.value, schema) for records in read_table(table)]
        yield from with_scores(table, pa.Table.from_batches(scores, schema)).combine_chunks().to_batches()

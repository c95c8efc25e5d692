"""Score a DataFrame in the user's own Spark session."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers.columns import ColumnPath, find_columns
from lpdata.pipeline.inputs.readers.tables import no_text_column
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.scoring.reading import read_table
from lpdata.pipeline.scoring.scorer import Scorer
from lpdata.pipeline.scoring.scores import DocumentScorer, scores_of, with_scores
from lpdata.pipeline.spark.shipping import shipper

if TYPE_CHECKING:
    from pyspark import Broadcast, SparkContext
    from pyspark.sql import DataFrame
    from pyspark.sql.types import StructType


def score_frame(frame: "DataFrame", scorer: DocumentScorer) -> "DataFrame":
    """No job starts here, and no setting of the session changes."""
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    try:
        context = frame.sparkSession.sparkContext
    except (AttributeError, NotImplementedError):
        raise InputError("Spark Connect cannot send lpdata's models to the executors; use a classic session") from None
    _check_text(frame.schema, scorer.input_settings)
    kept = [field for field in frame.schema if field.name not in scorer.schema.names]
    schema = StructType([*kept, *from_arrow_schema(scorer.schema)])
    score = partial(_score_partition, _shipped(scorer, context), scorer.schema, scorer.input_settings)
    return frame.mapInArrow(score, schema)


def _check_text(schema: "StructType", settings: InputSettings) -> None:
    """A task would refuse the same, but much later and inside a long Java traceback."""
    types = dict(_column_types(schema))
    paths = find_columns(list(types), settings).text
    if not paths:
        raise no_text_column("the DataFrame", schema.names, settings)
    if types[paths[0]] not in ("string", "binary"):
        raise InputError(f"the DataFrame's column {settings.text!r} holds {types[paths[0]]}; cast it to string")


def _column_types(schema: Any, above: ColumnPath = ()) -> Iterator[tuple[ColumnPath, str]]:
    for field in schema:
        path = (*above, field.name)
        yield path, field.dataType.typeName()
        if field.dataType.typeName() == "struct":
            yield from _column_types(field.dataType, path)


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
    scorer: "Broadcast[Scorer]", schema: pa.Schema, settings: InputSettings, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        table = pa.Table.from_batches([batch])
        scores = [scores_of(records, scorer.value, schema) for records in read_table(table, settings)]
        yield from with_scores(table, pa.Table.from_batches(scores, schema)).combine_chunks().to_batches()

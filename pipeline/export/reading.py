"""Read the corpus into DataFrames: first a few numbers for each document, and later the text of those chosen.

Files are read through `Storage` in `mapInArrow`, so S3 needs no Hadoop library. A document is known by its
`position`, which holds the numbers of its file and its row, and so its text is found without a join.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, time
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import Broadcast
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.export.filling import RANKS
from lpdata.pipeline.export.settings import ExportSettings
from lpdata.pipeline.export.source import Source, SourceFile
from lpdata.pipeline.records.batches import conform, cut, with_columns
from lpdata.pipeline.records.ids import ADDRESS_DIGITS
from lpdata.pipeline.records.schema import CORPUS, NAMES, subset
from lpdata.pipeline.spark.engine import TaskFailure
from lpdata.stages.pii import mask_urls
from lpdata.stages.support.removals import Removals

Batches = Iterable[pa.RecordBatch]

SHARD = "lpdata_shard"  # This name is one that no plugin's column has.
_ROW_BITS = 32
_TIME = CORPUS.field("fetched_at").type
_MEASURES = pa.schema(
    [
        *subset(CORPUS, ["id", "site", "words", "tokens", "quality_score", "fetched_at"]),
        ("published_at", _TIME),
        ("group", pa.int32()),
        ("position", pa.int64()),
    ]
)


def map_batches(frame: DataFrame, function: Callable[[Batches], Batches], schema: pa.Schema) -> DataFrame:
    """This is `mapInArrow`, except that an error meant for the user reaches the driver whole."""

    def run(batches: Batches) -> Iterator[pa.RecordBatch]:
        try:
            yield from function(batches)
        except LpdataError as error:
            raise TaskFailure(error) from None

    return frame.mapInArrow(run, from_arrow_schema(schema))


def read_candidates(
    session: SparkSession, source: "Broadcast[Source]", settings: ExportSettings, tasks: int
) -> DataFrame:
    """Return a row for each document within the dates, with the columns that `fill` needs. Its group is its cell."""
    documents = _read_measures(session, source, tasks)
    if settings.since:
        documents = documents.where(_date() >= _moment(settings.since, time.min))
    if settings.until:
        documents = documents.where(_date() <= _moment(settings.until, time.max))
    luck = seeded_hash(settings.seed, "luck", sql.col("id"))
    rank_by_score = ((1 - sql.col("quality_score").cast("double")) * RANKS).cast("long")
    rank_without_score = 2 * RANKS + sql.pmod(luck, RANKS)
    # The versions of a document that has no URL share the start of their ids, and must not fall into different splits.
    site = sql.coalesce("site", sql.substring("id", 1, ADDRESS_DIGITS))
    return documents.select(
        "group",
        "position",
        luck.alias("luck"),
        sql.coalesce(rank_by_score, rank_without_score).alias("rank"),
        seeded_hash(settings.seed, "site", site).alias("site"),
        sql.coalesce(settings.unit, sql.lit(0)).cast("long").alias("size"),
        sql.coalesce("words", sql.lit(0)).alias("words"),
        sql.coalesce("tokens", sql.lit(0)).alias("tokens"),
    )


def count_undated(session: SparkSession, source: "Broadcast[Source]", tasks: int) -> int:
    return _read_measures(session, source, tasks).where(_date().isNull()).count()


def read_documents(chosen: DataFrame, source: "Broadcast[Source]", tasks: int) -> DataFrame:
    """Return the whole document, and the shard, for each `position` and shard."""
    by_file = chosen.repartition(tasks, sql.shiftright("position", _ROW_BITS)).sortWithinPartitions("position")
    return map_batches(by_file, partial(_fetch, source), _with_shard(source.value.schema))


def seeded_hash(seed: int, purpose: str, value: Column) -> Column:
    """Unlike `rand`, this does not depend on how rows are partitioned."""
    return sql.xxhash64(sql.lit(f"{purpose} {seed}"), value)


def _read_measures(session: SparkSession, source: "Broadcast[Source]", tasks: int) -> DataFrame:
    files = len(source.value.files)
    return map_batches(session.range(0, files, 1, min(files, tasks)), partial(_measure, source), _MEASURES)


def _date() -> Column:
    return sql.coalesce("published_at", "fetched_at")


def _moment(day: date, hour: time) -> Column:
    return sql.lit(datetime.combine(day, hour, UTC).isoformat()).cast("timestamp")


def _with_shard(schema: pa.Schema) -> pa.Schema:
    return schema.append(pa.field(SHARD, pa.int32()))


def _measure(shared: "Broadcast[Source]", file_numbers: Batches) -> Iterator[pa.RecordBatch]:
    source = shared.value
    # A takedown is listed before it is carried out, and may have been interrupted in between.
    removals = Removals(source.removed) if source.removed else None
    wanted = {*_MEASURES.names, *NAMES.names} if removals else _MEASURES.names
    for number in (number for batch in file_numbers for number in batch[0].to_pylist()):
        file = source.files[number]
        position = number << _ROW_BITS
        with source.open(file) as opened:
            columns = [name for name in wanted if name in CORPUS.names and name in opened.schema_arrow.names]
            for rows in opened.iter_batches(columns=columns, use_threads=False):
                places = {
                    "group": np.full(len(rows), file.cell, np.int32),
                    "position": position + np.arange(len(rows)),
                }
                position += len(rows)
                measures = conform(with_columns(rows, places), _MEASURES)
                yield measures.filter(removals.naming(conform(rows, NAMES)).is_null()) if removals else measures


def _fetch(shared: "Broadcast[Source]", chosen: Batches) -> Iterator[pa.RecordBatch]:
    source = shared.value
    for number, wanted in runs_of(chosen, lambda rows: rows["position"].to_numpy() >> _ROW_BITS):
        places = pa.Table.from_batches(wanted)
        rows = places["position"].to_numpy() - (number << _ROW_BITS)
        yield from _read_rows(source, source.files[number], rows, places[SHARD].to_numpy())


def _read_rows(
    source: Source, file: SourceFile, rows: NDArray[np.int64], shards: NDArray[np.int32]
) -> Iterator[pa.RecordBatch]:
    """The rows are in order. A row group that holds none of them is not read."""
    labels = {**source.cells[file.cell]._asdict(), "dump": file.dump}
    schema = _with_shard(source.schema)
    with source.open(file) as opened:
        sizes = [opened.metadata.row_group(group).num_rows for group in range(opened.num_row_groups)]
        starts = np.cumsum([0, *sizes])
        bounds = np.searchsorted(rows, starts)
        for group in np.flatnonzero(np.diff(bounds)).tolist():
            inside = slice(bounds[group], bounds[group + 1])
            table = opened.read_row_group(group, use_threads=False).take(rows[inside] - starts[group])
            table = table.append_column(SHARD, pa.array(shards[inside]))
            for batch in table.to_batches():
                columns = {name: pa.repeat(label, len(batch)) for name, label in labels.items()}
                if file.has_unmasked_urls:
                    columns["url"] = mask_urls(batch["url"])
                yield from cut(conform(with_columns(batch, columns), schema))


def runs_of(
    batches: Batches, keys_of: Callable[[pa.RecordBatch], NDArray[np.integer]]
) -> Iterator[tuple[int, Batches]]:
    """Group the rows of sorted batches by their key, as `itertools.groupby` groups items."""

    def pieces() -> Iterator[tuple[int, pa.RecordBatch]]:
        for batch in batches:
            keys, starts, lengths = np.unique(keys_of(batch), return_index=True, return_counts=True)
            yield from zip(keys.tolist(), map(batch.slice, starts, lengths), strict=True)

    for key, run in groupby(pieces(), key=itemgetter(0)):
        yield key, map(itemgetter(1), run)

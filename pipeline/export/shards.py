"""Shuffle the chosen documents into shards, and write each shard as one file."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from lpdata.models.support.errors import InputError
from lpdata.pipeline.export.manifest import ExportedFile
from lpdata.pipeline.export.reading import SHARD, Batches, map_batches, read_documents, runs_of, seeded_hash
from lpdata.pipeline.export.settings import ExportSettings
from lpdata.pipeline.export.source import Source
from lpdata.pipeline.records.batches import rebatch
from lpdata.pipeline.report.figures import Size
from lpdata.pipeline.storage import Storage

_ROW_GROUP_BYTES = 16 << 20
_WRITTEN = pa.schema({"shard": pa.int32(), "documents": pa.int64(), "bytes": pa.int64()})


class Shard(NamedTuple):
    split: str
    path: str


def write_shards(
    chosen: DataFrame,
    sizes: Mapping[str, Size],
    source: "Broadcast[Source]",
    folder: str,
    settings: ExportSettings,
    tasks: int,
) -> dict[str, ExportedFile]:
    """The sizes are those of the splits. A hash of its id decides a document's shard and its place there."""
    shards: list[Shard] = []
    shard = sql.lit(None)
    for split, size in sizes.items():
        count = min(math.ceil(size.words / settings.shard_words), size.documents) or 1
        within_split = sql.pmod(seeded_hash(settings.seed, "shard", sql.col("luck")), count)
        shard = sql.when(sql.col("split") == split, len(shards) + within_split).otherwise(shard)
        shards += [Shard(split, f"{split}/part-{number:05d}.{settings.format}") for number in range(count)]
    documents = read_documents(chosen.select("position", shard.cast("int").alias(SHARD)), source, tasks)
    place = seeded_hash(settings.seed, "place", sql.col("id"))
    ordered = documents.repartition(len(shards), SHARD).sortWithinPartitions(
        SHARD, place, "id", "dump", "source_file", "source_offset"
    )
    writer = _Writer(source.value.corpus.storage, folder, shards, source.value.schema)
    written = map_batches(ordered, writer.write, _WRITTEN).collect()
    return {
        shards[row.shard].path: ExportedFile(split=shards[row.shard].split, documents=row.documents, bytes=row.bytes)
        for row in sorted(written)
    }


@dataclass(frozen=True)
class _Writer:
    storage: Storage
    folder: str
    shards: Sequence[Shard]
    schema: pa.Schema

    def write(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        """A task that is tried twice writes the same files twice, and each appears whole."""
        for number, run in runs_of(batches, lambda rows: rows[SHARD].to_numpy()):
            path = self.shards[number].path
            documents = (rows.select(self.schema.names).cast(self.schema) for rows in run)
            with self.storage.create(f"{self.folder}/{path}") as stream:
                counted = pa.PythonFile(stream, "w")
                write = self._write_parquet if path.endswith(".parquet") else self._write_jsonl
                rows = write(counted, documents)
                size = counted.tell()
            yield pa.RecordBatch.from_pylist([{"shard": number, "documents": rows, "bytes": size}], _WRITTEN)

    def _write_parquet(self, stream: BinaryIO, batches: Batches) -> int:
        rows = 0
        with pq.ParquetWriter(stream, self.schema, compression="zstd", write_statistics=False) as writer:
            for batch in rebatch(batches, _ROW_GROUP_BYTES):
                writer.write_batch(batch)
                rows += len(batch)
        return rows

    def _write_jsonl(self, stream: BinaryIO, batches: Batches) -> int:
        rows = 0
        for batch in rebatch(batches):
            try:
                lines = [orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in batch.to_pylist()]
            except orjson.JSONEncodeError as error:
                raise InputError(f"a plugin's column cannot be written as JSON, so export Parquet: {error}") from None
            stream.write(b"".join(lines))
            rows += len(batch)
        return rows

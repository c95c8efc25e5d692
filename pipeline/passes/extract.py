"""Pass 1: a task for each shard reads its records and extracts their text. No shuffle, and most of the CPU."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.models.support.text import Utf8
from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.steps import Step, fingerprint_of
from lpdata.pipeline.inputs.readers import read_records
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.protect import protect
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.sites import SITE_BOUND, site_sizes
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import hash_texts, make_ids
from lpdata.pipeline.spark import Phase
from lpdata.pipeline.spark.tally import Tally


class _Unreachable(Exception):
    """Reading the shard failed, as against writing its result."""


def extract(context: Context, shards: Sequence[Shard]) -> Finished:
    """A shard that cannot be read is noted in the tally, and the others go on."""

    def run(workspace: Workspace) -> Tally:
        storage = replace(workspace.storage, workers=context.engine.cores)
        recipe = context.shipped
        tasks = _Tasks(shards, recipe.extract, recipe.protect, context.schema, replace(workspace, storage=storage))
        return context.engine.run(Phase("extract", len(shards), tasks.extract))

    inputs = fingerprint(sorted(map(_file_name, shards)))
    steps = [*context.recipe.extract, *context.recipe.protect]
    return context.once("extract", fingerprint_of(steps), run, key=inputs)


def _file_name(shard: Shard) -> str:
    return f"{fingerprint(ascii((shard.name, shard.size, shard.version)))}.parquet"


@dataclass(frozen=True)
class _Tasks:
    shards: Sequence[Shard]
    steps: Sequence[Step]
    protecting: Sequence[Step]
    schema: pa.Schema
    workspace: Workspace

    def extract(self, number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> None:
        shard = self.shards[number]
        try:
            tally.add(self.workspace.commit(_file_name(shard), self.schema, partial(self._documents, shard)))
        except _Unreachable as failure:
            cause = failure.__cause__
            missing = isinstance(cause, FileNotFoundError)
            problems = tally.refused if isinstance(cause, InputError) else tally.unreachable
            problems[shard.name] = "it does not exist" if missing else str(cause)

    def _documents(self, shard: Shard, tally: Tally) -> Iterator[pa.RecordBatch]:
        digests = [xxhash.xxh3_64() for _ in range(3)]
        sites: Counter[str] = Counter()
        for records in tally.timed("read", self._records(shard, tally)):
            content = records["url"], records["text"], records["payload"].dictionary
            for column, digest in zip(content, digests, strict=True):
                data, offsets = Utf8.of(column)
                digest.update(data[offsets[0] : offsets[-1]].data)
            identified = _identified(sift(_with_reasons(records), self.steps, self.schema, tally), shard.name)
            documents = protect(identified, self.protecting, self.schema, tally)
            sites.update(site_sizes(documents))
            yield documents
        tally.checksums[shard.name] = fingerprint([digest.hexdigest() for digest in digests])
        tally.sizes[SITE_BOUND] = max(sites.values(), default=0)

    def _records(self, shard: Shard, tally: Tally) -> Iterator[pa.RecordBatch]:
        def note(damage: str) -> None:
            tally.damage.setdefault(shard.name, []).append(damage)

        try:
            with self.workspace.storage.open(shard.address) as stream:
                yield from read_records(stream, shard.name, note)
                tally.input_bytes = shard.size or stream.tell()
        except (LpdataError, OSError) as error:
            raise _Unreachable from error


def _with_reasons(records: pa.RecordBatch) -> pa.RecordBatch:
    unusable = records["unusable"]
    return with_columns(records, {"stage": pc.if_else(unusable.is_valid(), "read", None), "rule": unusable})


def _identified(documents: pa.RecordBatch, source_file: str) -> pa.RecordBatch:
    text_hashes = hash_texts(documents["text"])
    columns = {
        "id": make_ids(documents["url"], documents["fetched_at"], text_hashes),
        "text_hash": pa.array(text_hashes.view(np.int64)),
        "text_bytes": pc.binary_length(documents["text"]),
        "source_file": pa.repeat(source_file, len(documents)),
    }
    return with_columns(documents, columns)

"""What a task of pass 1 does: it reads records, finds and protects their text, and writes a working file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.inputs.bundles import Bundle
from lpdata.pipeline.inputs.carried import count_named_columns, mask_carried
from lpdata.pipeline.inputs.names import mask_column
from lpdata.pipeline.inputs.readers.documents import source_id_of
from lpdata.pipeline.inputs.readers.rows import Row, batches
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import check_shard, shard_rows
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.passes.failures import Failures
from lpdata.pipeline.passes.protect import protect
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.sites import SITE_BOUND, site_sizes
from lpdata.pipeline.passes.work import Workspace
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import hash_texts, make_ids
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.pii.matching import Kind


def work_file_name(shards: Bundle) -> str:
    identities = sorted((shard.name, shard.relative_name, shard.size, shard.version) for shard in shards)
    return f"{fingerprint(ascii(identities))}.parquet"


class _UnreadableError(Exception):
    """Reading a shard failed, as against writing its result."""

    def __init__(self, shard: Shard, cause: Exception) -> None:
        super().__init__(shard.name)
        self.shard = shard
        self.cause = cause


@dataclass(frozen=True)
class Extraction:
    """A task commits one working file for each of its bundles, so a rerun reads only those that are missing."""

    shares: Sequence[Sequence[Bundle]]  # by task
    steps: Sequence[Step]
    protecting: Sequence[Step]
    settings: InputSettings
    masked: Sequence[Kind]
    schema: pa.Schema
    workspace: Workspace
    failures: Failures = field(default_factory=Failures)  # each worker has its own copy, for all its tasks

    def run(self, number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> None:
        for shards in self.shares[number]:
            self._extract(shards, tally)

    def _extract(self, shards: Bundle, tally: Tally) -> None:
        """If a shard fails, the rest of its bundle is checked and then extracted without it."""
        while shards and not self.failures.skips(shards, tally):
            try:
                tally.add(self.workspace.commit(work_file_name(shards), self.schema, partial(self._documents, shards)))
            except _UnreadableError as failure:
                self.failures.note(failure.shard, failure.cause, tally)
                position = shards.index(failure.shard)
                shards = [*shards[:position], *(one for one in shards[position + 1 :] if self._opens(one, tally))]
            else:
                self.failures.note_success()
                return

    def _opens(self, shard: Shard, tally: Tally) -> bool:
        if self.failures.skips([shard], tally):
            return False
        try:
            check_shard(shard, self.workspace.storage, self.settings)
        except (LpdataError, OSError) as error:
            self.failures.note(shard, error, tally)
            return False
        self.failures.note_success()
        return True

    def _documents(self, shards: Bundle, tally: Tally) -> Iterator[pa.RecordBatch]:
        sites: Counter[str] = Counter()
        for records in tally.timed("read", batches(self._rows(shards, tally), list(self.settings.carried))):
            tally.counts.update(_count_missing(records))
            tally.sizes.update(count_named_columns(records, self.settings))
            records = mask_carried(_with_reasons(records), self.settings, self.masked)
            identified = _identified(sift(records, self.steps, self.schema, tally))
            documents = protect(_with_masked_paths(identified, shards), self.protecting, self.schema, tally)
            sites.update(site_sizes(documents))
            yield documents
        tally.sizes[SITE_BOUND] = max(sites.values(), default=0)

    def _rows(self, shards: Bundle, tally: Tally) -> Iterator[Row]:
        for shard in shards:
            on_damage = partial(_note_damage, shard, tally)
            try:
                receipt = yield from shard_rows(shard, self.workspace.storage, self.settings, on_damage)
            except (LpdataError, OSError) as error:
                raise _UnreadableError(shard, error) from error
            tally.input_bytes += receipt.size
            tally.checksums[shard.name] = receipt.checksum


def _note_damage(shard: Shard, tally: Tally, damage: str) -> None:
    tally.damage.setdefault(shard.name, []).append(damage)


def _count_missing(records: pa.RecordBatch) -> dict[str, int]:
    """A record without an address escapes the blocklist, and versions of an address are told apart by their dates."""
    usable = records.select(["url", "fetched_at"]).filter(records["unusable"].is_null())
    undated = pc.and_(usable["url"].is_valid(), usable["fetched_at"].is_null())
    counts = {"read/no_address": usable["url"].null_count, "read/no_date": undated.true_count}
    return {name: count for name, count in counts.items() if count}


def _with_reasons(records: pa.RecordBatch) -> pa.RecordBatch:
    unusable = records["unusable"]
    return with_columns(records, {"stage": pc.if_else(unusable.is_valid(), "read", None), "rule": unusable})


def _with_masked_paths(documents: pa.RecordBatch, shards: Bundle) -> pa.RecordBatch:
    """A loose file's source id is its path. A row's own id is no path, and a number in it must stay to be joined on."""
    paths = [source_id_of(shard.relative_name) for shard in shards]
    return with_columns(documents, {"source_id": mask_column(documents["source_id"], among=paths)})


def _identified(documents: pa.RecordBatch) -> pa.RecordBatch:
    text_hashes = hash_texts(documents["text"])
    columns = {
        "id": make_ids(documents["url"], documents["fetched_at"], text_hashes, documents["source_id"]),
        "text_hash": pa.array(text_hashes.view(np.int64)),
    }
    return with_columns(documents, columns)

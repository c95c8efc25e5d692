"""Pass 1: a task for each shard, or for each bundle of small files, reads the records and extracts their text."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.code import module_checksum
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Step, fingerprint_of
from lpdata.pipeline.inputs.bundles import Bundle, bundle
from lpdata.pipeline.inputs.carried import check_named_columns, count_named_columns, mask_carried
from lpdata.pipeline.inputs.readers.rows import Row, batches
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import check_shard, shard_rows
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.failures import Failures, check_not_stopped
from lpdata.pipeline.passes.protect import protect
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.sites import SITE_BOUND, site_sizes
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import hash_texts, make_ids
from lpdata.pipeline.spark import Phase
from lpdata.pipeline.spark.disks import check_shuffle_fits
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import is_http
from lpdata.stages.pii.matching import Kind

NO_ADDRESS = "read/no_address"

_LEAST_SAMPLE = 16
_LEAST_STRIDE = 10  # a run of fewer rounds would notice the wait for its sample


def extract(context: Context, shards: Sequence[Shard]) -> Finished:
    """A shard that cannot be read is noted in the tally, and the others go on."""
    config = context.config
    bundles = bundle(shards)
    steps = [*context.recipe.extract, *context.recipe.protect]
    inputs = fingerprint(sorted(map(_file_name, bundles)))
    run = partial(_extract_all, context, bundles)
    extracted = context.once("extract", fingerprint_of(steps, reading_fingerprint(config)), run, key=inputs)
    if extracted.tally.is_complete:
        check_named_columns(extracted.tally.sizes, config.input)
    return extracted


def reading_fingerprint(config: Config) -> str:
    """This covers the code and the settings that decide what records a file gives."""
    return fingerprint(module_checksum("lpdata.pipeline.inputs.readers"), config.input.model_dump(mode="json"))


def _extract_all(context: Context, bundles: Sequence[Bundle], workspace: Workspace) -> Tally:
    """A large run begins with a sample, to learn whether its shuffles will fit before it has paid for extraction."""
    stride = len(bundles) // max(context.engine.cores, _LEAST_SAMPLE)
    if stride < _LEAST_STRIDE or not context.config.storage.check_shuffle_space:
        return _extract_some("extract", context, bundles, workspace)
    sample = bundles[::stride]
    sampled = _extract_some("extract a sample", context, sample, workspace)
    check_shuffle_fits(Finished(workspace, "", sampled).size * _scale(sample, bundles), context.engine)
    rest = [shards for position, shards in enumerate(bundles) if position % stride]
    return Tally.sum([sampled, _extract_some("extract", context, rest, workspace)])


def _scale(sample: Sequence[Bundle], whole: Sequence[Bundle]) -> float:
    """Compare by size where the sizes are known, and otherwise by number."""
    sample_bytes = sum(shard.size or 0 for shards in sample for shard in shards)
    whole_bytes = sum(shard.size or 0 for shards in whole for shard in shards)
    return whole_bytes / sample_bytes if sample_bytes else len(whole) / len(sample)


def _extract_some(title: str, context: Context, bundles: Sequence[Bundle], workspace: Workspace) -> Tally:
    config = context.config
    tasks = _task_count(bundles, context.engine.cores, config.storage.crawl_connections)
    storage = replace(workspace.storage, workers=min(tasks, context.engine.cores))
    extraction = _Extraction(
        shares=[bundles[task::tasks] for task in range(tasks)],
        steps=context.shipped.extract,
        protecting=context.shipped.protect,
        settings=config.input,
        masked=config.pii.masked,
        schema=context.schema,
        workspace=replace(workspace, storage=storage),
    )
    tally = context.engine.run(Phase(title, tasks, extraction.run))
    check_not_stopped(tally)
    return tally


def _task_count(bundles: Sequence[Bundle], cores: int, max_connections: int) -> int:
    """Spark cannot hold tasks back, so connections are limited by giving all the shards to so many tasks."""
    from_crawl_server = sum(shards[0].size is None and is_http(shards[0].address) for shards in bundles)
    if min(cores, from_crawl_server) <= max_connections:
        return len(bundles)
    logging.getLogger(__name__).warning(
        "Only %d of %d cores will extract, because of storage.crawl_connections. In AWS us-east-1, "
        "set commoncrawl.base_url=s3://commoncrawl. For a mirror of your own, raise the limit.",
        max_connections,
        cores,
    )
    return max_connections


def _file_name(shards: Bundle) -> str:
    identities = sorted((shard.name, shard.relative_name, shard.size, shard.version) for shard in shards)
    return f"{fingerprint(ascii(identities))}.parquet"


class _UnreadableError(Exception):
    """Reading a shard failed, as against writing its result."""

    def __init__(self, shard: Shard, cause: Exception) -> None:
        super().__init__(shard.name)
        self.shard = shard
        self.cause = cause


@dataclass(frozen=True)
class _Extraction:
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
                tally.add(self.workspace.commit(_file_name(shards), self.schema, partial(self._documents, shards)))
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
            usable = records["unusable"].is_null()
            if without_address := pc.and_(usable, records["url"].is_null()).true_count:
                tally.counts[NO_ADDRESS] += without_address
            tally.sizes.update(count_named_columns(records, self.settings))
            records = mask_carried(_with_reasons(records), self.settings, self.masked)
            identified = _identified(sift(records, self.steps, self.schema, tally))
            documents = protect(identified, self.protecting, self.schema, tally)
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


def _with_reasons(records: pa.RecordBatch) -> pa.RecordBatch:
    unusable = records["unusable"]
    return with_columns(records, {"stage": pc.if_else(unusable.is_valid(), "read", None), "rule": unusable})


def _identified(documents: pa.RecordBatch) -> pa.RecordBatch:
    text_hashes = hash_texts(documents["text"])
    columns = {
        "id": make_ids(documents["url"], documents["fetched_at"], text_hashes, documents["source_id"]),
        "text_hash": pa.array(text_hashes.view(np.int64)),
    }
    return with_columns(documents, columns)

"""Pass 1 has a task for each shard, or for each bundle of small files. It has no shuffle, and most of the CPU."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.code import module_checksum
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import fingerprint_of
from lpdata.pipeline.inputs.bundles import Bundle, bundle
from lpdata.pipeline.inputs.carried import check_named_columns
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.extraction import Extraction, work_file_name
from lpdata.pipeline.passes.failures import check_not_stopped
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.spark import Phase
from lpdata.pipeline.spark.disks import check_shuffle_fits
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import is_http

_LEAST_SAMPLE = 16
_LEAST_STRIDE = 10  # a run of fewer rounds would notice the wait for its sample


def extract(context: Context, shards: Sequence[Shard]) -> Finished:
    """A shard that cannot be read is noted in the tally, and the others go on."""
    config = context.config
    bundles = bundle(shards)
    steps = [*context.recipe.extract, *context.recipe.protect]
    inputs = fingerprint(sorted(map(work_file_name, bundles)))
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
    text_bytes = sum(file.text_bytes for file in sampled.work_files.values())
    check_shuffle_fits(text_bytes * _scale(sample, bundles), context.engine)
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
    extraction = Extraction(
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

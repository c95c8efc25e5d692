"""Pass 1: a task for each shard, or for each bundle of small files, reads the records and extracts their text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError, LpdataError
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
from lpdata.pipeline.passes.protect import protect
from lpdata.pipeline.passes.sieve import sift
from lpdata.pipeline.passes.sites import SITE_BOUND, site_sizes
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.ids import hash_texts, make_ids
from lpdata.pipeline.spark import Phase
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.pii.matching import Kind

NO_ADDRESS = "read/no_address"


def extract(context: Context, shards: Sequence[Shard]) -> Finished:
    """A shard that cannot be read is noted in the tally, and the others go on."""
    config = context.config
    bundles = bundle(shards)

    def run(workspace: Workspace) -> Tally:
        storage = replace(workspace.storage, workers=context.engine.cores)
        workspace = replace(workspace, storage=storage)
        recipe = context.shipped
        task = _Extraction(recipe.extract, recipe.protect, config.input, config.pii.masked, context.schema, workspace)
        return context.engine.run(Phase("extract", len(bundles), partial(task.run, bundles)))

    steps = [*context.recipe.extract, *context.recipe.protect]
    inputs = fingerprint(sorted(map(_file_name, bundles)))
    extracted = context.once("extract", fingerprint_of(steps, reading_fingerprint(config)), run, key=inputs)
    if extracted.tally.is_complete:
        check_named_columns(extracted.tally.sizes, config.input)
    return extracted


def reading_fingerprint(config: Config) -> str:
    """This covers the code and the settings that decide what records a file gives."""
    return fingerprint(module_checksum("lpdata.pipeline.inputs.readers"), config.input.model_dump(mode="json"))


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
    steps: Sequence[Step]
    protecting: Sequence[Step]
    settings: InputSettings
    masked: Sequence[Kind]
    schema: pa.Schema
    workspace: Workspace

    def run(self, bundles: Sequence[Bundle], number: int, _: Iterator[pa.RecordBatch], tally: Tally) -> None:
        self._extract(bundles[number], tally)

    def _extract(self, shards: Bundle, tally: Tally) -> None:
        """If a shard fails, the rest of its bundle is checked and then extracted without it."""
        while shards:
            try:
                tally.add(self.workspace.commit(_file_name(shards), self.schema, partial(self._documents, shards)))
                return
            except _UnreadableError as failure:
                _note_failure(failure.shard, failure.cause, tally)
                position = shards.index(failure.shard)
                shards = [*shards[:position], *(one for one in shards[position + 1 :] if self._opens(one, tally))]

    def _opens(self, shard: Shard, tally: Tally) -> bool:
        try:
            check_shard(shard, self.workspace.storage, self.settings)
        except (LpdataError, OSError) as error:
            _note_failure(shard, error, tally)
            return False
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


def _note_failure(shard: Shard, cause: Exception, tally: Tally) -> None:
    problems = tally.refused if isinstance(cause, InputError) else tally.unreachable
    problems[shard.name] = "it does not exist" if isinstance(cause, FileNotFoundError) else str(cause)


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

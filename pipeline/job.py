"""Run one dump, from its shards to its place in the corpus."""

import secrets
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version

from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.provenance import fit_to_store, public_config, public_inputs
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Recipe, fingerprint_of
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.lineage import history_of, is_stale
from lpdata.pipeline.corpus.manifest import CoveredShard, Manifest
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.sources import Input
from lpdata.pipeline.passes import guards
from lpdata.pipeline.passes.clean import clean
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.extract import extract
from lpdata.pipeline.passes.select import select
from lpdata.pipeline.passes.write import write
from lpdata.pipeline.publishing.publication import publish
from lpdata.pipeline.spark import Engine
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import Lock


@dataclass(frozen=True)
class Request:
    dump: str
    inputs: Sequence[str]
    found: Input
    config: Config
    limit: int | None = None
    replace: bool = False


@dataclass(frozen=True)
class Job:
    request: Request
    recipe: Recipe
    corpus: Corpus
    engine: Engine
    started: float = field(default_factory=time.monotonic)

    def run(self, lock: Lock) -> Manifest:
        """The published manifest: the stored one, if it is up to date."""
        request, config, corpus = self.request, self.request.config, self.corpus
        dumps = corpus.dumps()
        stored = dumps.get(request.dump)
        protected = None if request.replace else stored
        guards.check_input(protected, request.found.shards)
        if stored and self._matches(stored) and not is_stale(stored.dump, dumps) and corpus.is_whole(stored):
            return stored
        history = guards.comparable(history_of(request.dump, dumps), config.minhash)
        guards.check_indexes(history, corpus)
        context = Context(request.dump, config, self.recipe, corpus, self.engine)
        staging = f"{layout.STAGING}/{secrets.token_hex(8)}"

        extracted = extract(context, request.found.shards)
        guards.check_extraction(protected, extracted.tally, config.run.max_unreachable_shards)
        cleaned = clean(context, extracted)
        selected = select(context, cleaned, history)
        written = write(context, selected, corpus.address(staging))

        total = Tally.sum([extracted.tally, cleaned.tally, selected.tally, written])
        manifest = self._manifest(extracted.tally.records, total, history, context.reused)
        guards.check_balance(manifest)
        publish(corpus, manifest, fit_to_store(total.insights, config, corpus.removed()), staging, manifest.files, lock)
        context.delete_outdated_work()
        return manifest

    @property
    def _fingerprint(self) -> str:
        return fingerprint_of(self.recipe.steps, self.request.config.run.file_megabytes)

    def _matches(self, stored: Manifest) -> bool:
        wanted = {shard.name: (shard.size, shard.version) for shard in self.request.found.shards}
        covered = {name: (shard.size, shard.version) for name, shard in stored.shards.items()}
        return stored.fingerprint == self._fingerprint and wanted == covered

    def _manifest(self, records: int, total: Tally, history: Sequence[Manifest], reused: list[str]) -> Manifest:
        request, minhash = self.request, self.request.config.minhash
        kept = sum(file.rows for file in total.stored_files.values() if file.kind == "corpus")
        return Manifest(
            dump=request.dump,
            lpdata_version=version("lpdata"),
            finished_at=datetime.now(UTC).replace(microsecond=0),
            records=records,
            kept=kept,
            dropped=dict(Counter(dict(sorted(total.dropped.items()))).most_common()),
            counts=dict(sorted(total.counts.items())),
            stages=self.recipe.stage_names,
            seconds={stage: round(seconds, 3) for stage, seconds in total.seconds.items()},
            input_bytes=total.input_bytes,
            shuffle_bytes=total.shuffle_bytes,
            wall_seconds=round(time.monotonic() - self.started, 1),
            reused_passes=reused,
            damaged=sorted(total.damage),
            damage=total.damage,
            unreachable=total.unreachable,
            revision=fingerprint(kept, total.id_sum),
            compared={dump.dump: dump.revision for dump in history},
            favoured=total.favoured,
            minhash_scheme=minhash.scheme if minhash.enabled else None,
            fingerprint=self._fingerprint,
            config=public_config(request.config),
            models={name: checksum for step in self.recipe.steps for name, checksum in step.checksums.items()},
            inputs=public_inputs(request.inputs, request.found.crawl),
            limit=request.limit,
            available_shards=request.found.available,
            shards={
                shard.name: CoveredShard(size=shard.size, version=shard.version, checksum=total.checksums[shard.name])
                for shard in request.found.shards
                if shard.name in total.checksums
            },
            files=dict(sorted(total.stored_files.items())),
        )

"""Run one dump, from its shards to its place in the corpus."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version

from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.provenance import chosen_settings, public_config, public_inputs
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Recipe, fingerprint_of
from lpdata.pipeline.corpus.lineage import Dumps, history_of, is_stale, is_undone
from lpdata.pipeline.corpus.manifest import CoveredShard, Manifest, Summary
from lpdata.pipeline.inputs.sources import Input
from lpdata.pipeline.passes import guards
from lpdata.pipeline.passes.choice import choose
from lpdata.pipeline.passes.choice.reconciliation import reconcile
from lpdata.pipeline.passes.choice.superseded import superseded
from lpdata.pipeline.passes.clean import clean
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.extract import extract, reading_fingerprint
from lpdata.pipeline.passes.select import select
from lpdata.pipeline.passes.work_indexing import delete_work_index, index_work
from lpdata.pipeline.passes.write import write
from lpdata.pipeline.publishing.arrival import stage_insights, stage_takedowns
from lpdata.pipeline.publishing.opt_outs import erase_opted_out
from lpdata.pipeline.publishing.publication import Change, Writer, publish
from lpdata.pipeline.publishing.removal import apply_removals
from lpdata.pipeline.publishing.retirement import retire
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.removed import RemovedSettings


@dataclass(frozen=True)
class Request:
    dump: str
    inputs: Sequence[str]
    found: Input
    config: Config
    recipe: Recipe
    limit: int | None = None
    replace: bool = False


@dataclass(frozen=True)
class Job:
    request: Request
    writer: Writer
    started: float = field(default_factory=time.monotonic)

    def run(self) -> Manifest:
        """Return the published manifest, which is the stored one if that is up to date."""
        request = self.request
        corpus = self.writer.corpus
        dumps = reconcile(apply_removals(self.writer).dumps, request.config, self.writer)
        stored = corpus.dump(request.dump)
        protected = stored.with_masked_names() if stored and not request.replace else None
        guards.check_input(protected, request.found.shards)
        if stored and self._is_up_to_date(stored, dumps):
            return stored
        self._build(Change(corpus, dict(dumps), new_dump=request.dump), protected)
        apply_removals(self.writer)  # the input may have shown the text of a page that was taken down
        return corpus.require_dump(request.dump)

    def _build(self, change: Change, protected: Manifest | None) -> None:
        request = self.request
        config = request.config
        corpus = change.corpus
        others = [dump for name, dump in change.dumps.items() if name != request.dump]
        originals = guards.comparable(history_of(request.dump, change.dumps), config.minhash)
        guards.check_indexes(originals, others, corpus)
        context = Context(request.dump, config, request.recipe, corpus, self.writer.engine)
        record = corpus.removal_record()
        takedowns = RemovedSettings(entries=corpus.removed(), sketches=record.sketches)

        delete_work_index(corpus, request.dump)
        extracted = extract(context, request.found.shards)
        guards.check_extraction(protected, request.found.shards, extracted.tally, config.run.max_unreachable_shards)
        cleaned = clean(context, extracted, takedowns)
        selected = select(context, cleaned, takedowns)
        chosen = choose(context, selected, others, originals)
        written = write(context, extracted, selected, chosen, change.staging)
        # Working files are deleted before publishing, for afterwards the same command would find nothing left to do.
        self.writer.lock.verify()
        context.delete_outdated_work()
        indexed = index_work(context, extracted, chosen)

        total = Tally.sum([extracted.tally, cleaned.tally, selected.tally, chosen.tally, written, indexed])
        manifest = self._manifest(extracted.tally.records, total, originals, change.dumps, context.reused)
        guards.check_balance(manifest)
        change.set_dump(manifest, manifest.files)
        stage_insights(change, request.dump, total.insights)
        retired = retire(superseded(chosen, change, config.minhash.min_similarity), change, context.engine)
        change.dumps[request.dump].retired = retired
        for dump, revisions in total.overlooked.items():
            change.add_orphans(dump, revisions)
        self.writer.lock.verify()
        stage_takedowns(change, self.writer, manifest, record.with_sketches(total.removed_texts), total.removed_copies)
        erase_opted_out(change, self.writer, manifest)
        publish(change, self.writer)

    @cached_property
    def _fingerprint(self) -> str:
        config = self.request.config
        return fingerprint_of(self.request.recipe.steps, reading_fingerprint(config), config.run.file_megabytes)

    def _is_up_to_date(self, stored: Manifest, dumps: Dumps) -> bool:
        corpus = self.writer.corpus
        wanted = {shard.name: (shard.size, shard.version) for shard in self.request.found.shards}
        covered = {name: (shard.size, shard.version) for name, shard in stored.shards.items()}
        is_same = stored.fingerprint == self._fingerprint and wanted == covered
        may_lack_documents = stored.orphans or is_stale(stored.dump, dumps) or is_undone(stored, corpus.removed())
        return is_same and not may_lack_documents and corpus.is_whole(stored)

    def _manifest(
        self, records: int, total: Tally, originals: Sequence[Summary], dumps: Dumps, reused: list[str]
    ) -> Manifest:
        request = self.request
        minhash = request.config.minhash
        kept = sum(file.rows for file in total.stored_files.values() if file.kind == "corpus")
        compared = {dump.dump: dump.revision for dump in originals}
        # An unchanged page or a revision counts in any dump, even one that rests on this one.
        gave_way_to = sorted({*total.yielded, *(total.favoured.keys() - compared.keys())})
        return Manifest(
            dump=request.dump,
            lpdata_version=version("lpdata"),
            finished_at=datetime.now(UTC).replace(microsecond=0),
            records=records,
            kept=kept,
            dropped=dict(Counter(dict(sorted(total.dropped.items()))).most_common()),
            counts=dict(sorted(total.counts.items())),
            stages=request.recipe.stage_names,
            seconds={stage: round(seconds, 3) for stage, seconds in total.seconds.items()},
            input_bytes=total.input_bytes,
            shuffle_bytes=total.shuffle_bytes,
            wall_seconds=round(time.monotonic() - self.started, 1),
            reused_passes=reused,
            damaged=sorted(total.damage),
            damage=total.damage,
            unreachable=total.unreachable,
            revision=fingerprint(kept, total.id_sum),
            captures_revision=fingerprint(total.capture_sum),
            compared=compared,
            favoured=total.favoured,
            mirrors=total.mirrors,
            yielded={name: dumps[name].captures_revision for name in gave_way_to},
            removals=sorted(total.removals),
            minhash_scheme=minhash.scheme if minhash.enabled else None,
            fingerprint=self._fingerprint,
            config=public_config(request.config),
            changes=chosen_settings(request.config),
            models={name: checksum for step in request.recipe.steps for name, checksum in step.checksums.items()},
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

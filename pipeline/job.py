"""Run one dump, from its shards to its place in the corpus."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version

from pipeline import guards
from pipeline.assets import fingerprint
from pipeline.config import Config
from pipeline.corpus import layout
from pipeline.corpus.index import DumpIndex
from pipeline.corpus.lineage import history_of, is_stale
from pipeline.corpus.manifest import CoveredShard, Manifest
from pipeline.corpus.store import Corpus
from pipeline.passes.clean import CleanPass
from pipeline.passes.duplicates import KEY_BYTES, Comparison
from pipeline.passes.extract import ExtractPass
from pipeline.passes.select import SelectPass
from pipeline.passes.sites import find_giants
from pipeline.passes.work import Finished, Workspace, plan_tasks
from pipeline.passes.write import IndexPass, WritePass, plan_files
from pipeline.provenance import fit_to_store, public_config, public_inputs
from pipeline.recipe import Recipe, fingerprint_of
from pipeline.schema import CORPUS, DOCUMENT, extended
from pipeline.sources import Input
from pipeline.spark import Engine
from pipeline.spark.shipping import check_shared, ship
from pipeline.storage import Lock, Storage
from pipeline.tally import Tally


@dataclass(frozen=True)
class Request:
    dump: str
    inputs: Sequence[str]
    found: Input
    config: Config
    limit: int | None = None
    replace: bool = False


@dataclass
class Job:
    """The caller holds the corpus's lock."""

    request: Request
    recipe: Recipe
    corpus: Corpus
    engine: Engine
    passes: dict[str, Finished] = field(default_factory=dict)
    reused: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def run(self, lock: Lock) -> Manifest:
        """The published manifest: the stored one, if it is up to date."""
        dumps = self.corpus.dumps()
        stored = dumps.get(self.request.dump)
        protected = None if self.request.replace else stored
        guards.check_input(protected, self.request.found.shards)
        if stored and self._matches(stored) and not is_stale(stored.dump, dumps):
            return stored
        history = guards.comparable(history_of(self.request.dump, dumps), self.config.minhash)

        extracted = self._extract()
        guards.check_extraction(protected, extracted.tally, self.config.run.max_unreachable_shards)
        selected = self._select(self._clean(extracted), history)
        staging = f"{layout.STAGING}/{secrets.token_hex(8)}"
        written = self._write(selected, self.corpus.address(staging))

        total = Tally()
        for tally in (*(finished.tally for finished in self.passes.values()), written):
            total.add(tally)
        manifest = self._manifest(extracted.tally, total, history)
        guards.check_balance(manifest)
        self.corpus.publish(
            manifest, fit_to_store(total.insights, self.config, self.corpus.removed()), staging, manifest.files, lock
        )
        self._delete_outdated_work()
        return manifest

    @property
    def config(self) -> Config:
        return self.request.config

    def _extract(self) -> Finished:
        shards = self.request.found.shards

        def run(workspace: Workspace) -> Tally:
            shared = Workspace(Storage(self.config.storage, workers=self.engine.cores), workspace.folder)
            return ExtractPass(shards, self._shipped.extract, shared).run(self.engine)

        key = fingerprint(sorted(repr(shard[1:]) for shard in shards))
        return self._pass("extract", fingerprint_of(self.recipe.extract), run, key)

    def _clean(self, extracted: Finished) -> Finished:
        def run(workspace: Workspace) -> Tally:
            recipe, tasks, lines = self._shipped, self._tasks(extracted.size), self.config.lines
            giants = find_giants(extracted, lines.group_megabytes * 2**20, tasks, self.engine)
            pieces = extracted.split(tasks)
            return CleanPass(extracted.workspace, pieces, giants, recipe.admit, recipe.clean, tasks, workspace).run(
                self.engine
            )

        source = fingerprint_of(self.recipe.extract), sorted(extracted.tally.work_files)
        return self._pass("clean", fingerprint_of([*self.recipe.admit, *self.recipe.clean], source), run)

    def _select(self, cleaned: Finished, history: Sequence[Manifest]) -> Finished:
        def run(workspace: Workspace) -> Tally:
            storage, root, files = self.corpus.storage, self.corpus.root, cleaned.files()
            indexes = [DumpIndex(d.dump, storage, root, d.files_of("index"), d.files_of("tombstones")) for d in history]
            minhash, tasks = self.config.minhash, self._tasks(self._key_bytes(cleaned))
            comparison = Comparison(cleaned.workspace, files, indexes, minhash.min_similarity, tasks)
            schema = extended(DOCUMENT, self.recipe.columns)
            steps = self._shipped.select
            return SelectPass(
                cleaned.workspace, files, comparison if minhash.enabled else None, steps, schema, workspace
            ).run(self.engine)

        # Verdicts go by file and row, so they hold only for these very files.
        source = (
            cleaned.workspace.folder.rpartition("/")[2],
            cleaned.tally.model_dump_json(include={"work_files", "seconds"}),
        )
        revisions = {dump.dump: dump.revision for dump in history}
        return self._pass("select", fingerprint_of(self.recipe.select, source, revisions), run)

    def _write(self, selected: Finished, staging: str) -> Tally:
        self._shipped  # noqa: B018  checks that the executors share the output
        source, pieces, dump = selected.workspace, selected.split(self._tasks(selected.size)), self.request.dump
        passed = [finished.tally.insights.passed.values() for finished in self.passes.values()]
        example_ids = [example.id for rules in passed for examples in rules for example in examples if example.id]
        targets = plan_files(selected.tally, self.config.run.file_megabytes)
        schema = extended(CORPUS, self.recipe.columns)
        jobs: list[WritePass | IndexPass] = [WritePass(source, pieces, targets, schema, example_ids, dump, staging)]
        if self.config.minhash.enabled:
            jobs.append(IndexPass(source, pieces, self._tasks(self._key_bytes(selected)), dump, staging))
        written = Tally()
        with ThreadPoolExecutor() as threads:  # side by side, so that neither leaves cores idle
            for tally in threads.map(lambda job: job.run(self.engine), jobs):
                written.add(tally)
        return written

    def _pass(self, name: str, fingerprint: str, run: Callable[[Workspace], Tally], key: str = "all") -> Finished:
        workspace = Workspace(self.corpus.storage, f"{self._work_folder}/{name}-{fingerprint}")
        self.passes[name], reused = workspace.once(key, lambda: run(workspace))
        self.reused += [name] * reused
        return self.passes[name]

    @cached_property
    def _shipped(self) -> Recipe:
        check_shared(self.corpus.root, self.corpus.storage, self.engine)
        return ship(self.recipe, self.engine)

    @property
    def _work_folder(self) -> str:
        return self.corpus.address(f"{layout.WORK}/{self.request.dump}")

    def _tasks(self, size: int) -> int:
        return plan_tasks(size, self.config.run.task_megabytes, self.engine.cores)

    def _key_bytes(self, finished: Finished) -> int:
        return finished.tally.alive * (self.config.minhash.bands + 1) * KEY_BYTES

    def _delete_outdated_work(self) -> None:
        current = {finished.workspace.folder for finished in self.passes.values()}
        for name in self.corpus.storage.children(self._work_folder).folders:
            if name.partition("-")[0] in self.passes and f"{self._work_folder}/{name}" not in current:
                self.corpus.storage.delete_folder(f"{self._work_folder}/{name}")

    @property
    def _fingerprint(self) -> str:
        return fingerprint_of(self.recipe.steps, self.config.run.file_megabytes)

    def _matches(self, stored: Manifest) -> bool:
        wanted = {shard.name: (shard.size, shard.version) for shard in self.request.found.shards}
        covered = {name: (shard.size, shard.version) for name, shard in stored.shards.items()}
        return stored.fingerprint == self._fingerprint and wanted == covered

    def _manifest(self, extracted: Tally, total: Tally, history: Sequence[Manifest]) -> Manifest:
        request, minhash = self.request, self.config.minhash
        kept = sum(file.rows for file in total.stored_files.values() if file.kind == "corpus")
        return Manifest(
            dump=request.dump,
            lpdata_version=version("lpdata"),
            finished_at=datetime.now(UTC).replace(microsecond=0),
            records=extracted.records,
            kept=kept,
            dropped=dict(Counter(dict(sorted(total.dropped.items()))).most_common()),
            counts=dict(sorted(total.counts.items())),
            stages=self.recipe.stage_names,
            seconds={stage: round(seconds, 3) for stage, seconds in total.seconds.items()},
            input_bytes=total.input_bytes,
            shuffle_bytes=total.shuffle_bytes,
            wall_seconds=round(time.monotonic() - self.started, 1),
            reused_passes=self.reused,
            damaged=sorted(total.damage),
            damage=total.damage,
            unreachable=total.unreachable,
            revision=fingerprint(kept, total.id_sum),
            compared={dump.dump: dump.revision for dump in history},
            favoured=total.favoured,
            minhash_scheme=minhash.scheme if minhash.enabled else None,
            fingerprint=self._fingerprint,
            config=public_config(self.config),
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

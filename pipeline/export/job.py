"""Run an export, from the checks on its folder to its manifest."""

import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.config.assets import cached_log
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.export.card import render_card
from lpdata.pipeline.export.folder import ExportFolder
from lpdata.pipeline.export.manifest import ExportManifest
from lpdata.pipeline.export.mix import Mix
from lpdata.pipeline.export.reading import count_undated, read_candidates
from lpdata.pipeline.export.selection import select
from lpdata.pipeline.export.settings import ExportSettings
from lpdata.pipeline.export.shards import write_shards
from lpdata.pipeline.export.site_cap import with_site_totals
from lpdata.pipeline.export.source import Source
from lpdata.pipeline.export.splits import VALIDATION, with_splits
from lpdata.pipeline.report.figures import Size
from lpdata.pipeline.spark import Engine
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.session import check_java
from lpdata.pipeline.spark.shipping import check_shared
from lpdata.pipeline.storage import absolute

_DOCUMENTS_PER_TASK = 500_000
_VALIDATION_TOLERANCE = 0.25  # of the share that was asked for


def export(
    corpus: Corpus,
    output: str,
    settings: ExportSettings,
    master: str | None = None,
    replace: bool = False,
    progress: Progress | None = None,
) -> ExportManifest:
    """Write a training set, and return its manifest. One that is already there, and the same, is left as it is."""
    source = Source.of(corpus, settings)
    mix = Mix.of(settings.mix, source.cells)
    folder = ExportFolder(absolute(output), corpus.storage)
    folder.check_outside(corpus)
    if finished := _finished(folder, source, settings, replace):
        return finished
    check_java()
    with corpus.storage.lock(folder.root) as lock, progress or Progress(silent=True) as shown:
        if finished := _finished(folder, source, settings, replace):  # Another export may have ended meanwhile.
            return finished
        with folder.staging() as staging, Engine(master, cached_log(), shown) as engine:
            check_shared(staging, corpus.storage, engine)
            try:
                manifest = _Job(source, settings, mix, shown).run(engine.session, staging)
            except LpdataError:
                raise
            except Exception as error:  # Py4J and PySpark share no narrower base class.
                source.check_unchanged()
                raise engine.explain(error) from error
            source.check_unchanged()
            folder.publish(staging, manifest, render_card(manifest, source.schema), lock)
    return manifest


def _finished(folder: ExportFolder, source: Source, settings: ExportSettings, replace: bool) -> ExportManifest | None:
    stored = folder.stored()
    if stored is None or replace:
        return None
    if stored.settings != settings or stored.corpus_revision != source.revision:
        raise InputError(
            f"{folder.root} holds an export with other settings, or of another revision of the corpus; "
            "choose another folder, or overwrite it with --replace"
        )
    return stored if folder.is_whole(stored) else None


def _left_undated(documents: int) -> Iterator[str]:
    if documents:
        yield f"The range of dates leaves out every document that has no date: {documents:,} in all."


@dataclass(frozen=True)
class _Job:
    source: Source
    settings: ExportSettings
    mix: Mix
    progress: Progress

    def run(self, shared_session: SparkSession, staging: str) -> ExportManifest:
        source = self.source
        settings = self.settings
        context = shared_session.sparkContext
        tasks = max(context.defaultParallelism, math.ceil(source.rows / _DOCUMENTS_PER_TASK))
        session = shared_session.newSession()  # The caller's own settings stay as they are.
        session.conf.set("spark.sql.shuffle.partitions", str(tasks))
        session.conf.set("spark.sql.session.timeZone", "UTC")
        session.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "1024")
        with ExitStack() as cleanup:
            shared = context.broadcast(source)
            cleanup.callback(shared.destroy)

            self.progress.say(f"Choosing among {source.rows:,} documents.")
            candidates = read_candidates(session, shared, settings, tasks)
            if settings.max_site_share:
                candidates = with_site_totals(candidates)
            cleanup.callback(candidates.persist().unpersist)
            selection = select(candidates, source.cells, self.mix, settings)
            chosen = with_splits(selection.documents, settings.validation)
            cleanup.callback(chosen.persist().unpersist)
            splits = self._sizes(chosen)
            undated = count_undated(session, shared, tasks) if settings.since or settings.until else 0

            totals = {split: sum(sizes.values(), Size()) for split, sizes in splits.items()}
            total = sum(totals.values(), Size())
            self.progress.say(f"Writing {total.documents:,} documents.")
            files = write_shards(chosen, totals, shared, staging, settings, tasks)
        if sum(file.documents for file in files.values()) != total.documents:
            raise LpdataError("the shards do not hold the documents that were chosen, so they were discarded")
        return ExportManifest(
            lpdata_version=version("lpdata"),
            finished_at=datetime.now(UTC).replace(microsecond=0),
            settings=settings,
            corpus_revision=source.revision,
            dumps=source.dumps,
            documents=total.documents,
            words=total.words,
            tokens=total.tokens,
            splits=splits,
            warnings=[*selection.warnings, *self._unmet_validation(totals), *_left_undated(undated), *source.warnings],
            files=files,
        )

    def _sizes(self, chosen: DataFrame) -> dict[str, dict[str, Size]]:
        sums = chosen.groupBy("split", "group").agg(sql.count("*"), sql.sum("words"), sql.sum("tokens"))
        splits: dict[str, dict[str, Size]] = {}
        for split, group, documents, words, tokens in sorted(sums.collect()):
            splits.setdefault(split, {})[self.source.cells[group].key] = Size(documents, words, tokens)
        return splits

    def _unmet_validation(self, totals: Mapping[str, Size]) -> Iterator[str]:
        wanted = self.settings.validation
        sizes = {split: getattr(size, self.settings.unit) for split, size in totals.items()}
        share = sizes.get(VALIDATION, 0) / (sum(sizes.values()) or 1)
        if abs(share - wanted) > _VALIDATION_TOLERANCE * wanted:
            yield f"The validation split takes whole sites, so it has {share:.1%} of the export, and not {wanted:.1%}."

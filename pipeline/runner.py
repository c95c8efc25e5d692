"""What `run`, `sync` and `estimate` share: the checks before Spark starts, the lock, and the engine."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lpdata.pipeline.config.provenance import lists_in
from lpdata.pipeline.config.settings import Config, load_config
from lpdata.pipeline.config.steps import Recipe
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.ownership import check_own_folder
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.sources import find_shards
from lpdata.pipeline.job import Job, Request
from lpdata.pipeline.passes.guards import check_formats
from lpdata.pipeline.publishing.writing import writing
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.session import check_java


def plan(
    inputs: Sequence[str],
    corpus: Corpus,
    config: Config,
    dump: str | None = None,
    limit: int | None = None,
    replace: bool = False,
) -> Request:
    """Everything that can be refused is refused here, before the output folder is made."""
    check_own_folder(corpus.root, corpus.storage)
    found = find_shards(inputs, corpus.storage, config.commoncrawl, limit, exclude=corpus.root)
    check_formats(found.shards, corpus.storage, config.input)
    if dump is None:
        dump = found.crawl or "local"
    return Request(layout.check_dump_name(dump), inputs, found, config, Recipe.of(config), limit, replace)


def with_stored_lists(request: Request, corpus: Corpus, overrides: Sequence[str]) -> Request:
    """Keep the blocklists and benchmarks of the stored dump, or else of the newest one, unless an override sets them.

    A command that forgot its config would otherwise let blocked pages into the corpus.
    """
    dumps = corpus.dumps()
    source = dumps.get(request.dump) or max(dumps.values(), key=lambda dump: dump.finished_at, default=None)
    if source is None or not (lists := lists_in(source)):
        return request
    config = load_config(None, overrides, lists)
    if config == request.config:
        return request
    logging.getLogger(__name__).warning(
        "No config was given, so the run keeps the blocklists and benchmarks of dump %s.", source.dump
    )
    return replace(request, config=config, recipe=Recipe.of(config))


def run_dump(request: Request, corpus: Corpus, master: str | None = None, progress: Progress | None = None) -> Manifest:
    with running(corpus, master, progress=progress) as run:
        return run(request)


@contextmanager
def running(
    corpus: Corpus, master: str | None, log: Path | None = None, progress: Progress | None = None
) -> Iterator[Callable[[Request], Manifest]]:
    """Give a function that runs a dump. All its runs share one hold on the lock, and one Spark session."""
    check_java()
    with writing(corpus, master, log, progress) as writer:
        yield lambda request: Job(request, writer).run()

"""What `run`, `sync` and `estimate` share: the checks before Spark starts, the lock, and the engine."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lpdata.pipeline.config.assets import cache_folder
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Recipe
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.ownership import check_own_folder
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.sources import find_shards
from lpdata.pipeline.job import Job, Request
from lpdata.pipeline.passes.guards import check_formats
from lpdata.pipeline.publishing.publication import writing
from lpdata.pipeline.spark import Engine
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.session import check_java
from lpdata.pipeline.storage import is_local


def plan(
    inputs: Sequence[str],
    corpus: Corpus,
    config: Config,
    dump: str | None = None,
    limit: int | None = None,
    replace: bool = False,
) -> Request:
    check_own_folder(corpus.root, corpus.storage)
    found = find_shards(inputs, corpus.storage, config.commoncrawl, limit, exclude=corpus.root)
    check_formats(found.shards, corpus.storage)
    name = layout.check_dump_name(found.crawl or "local" if dump is None else dump)
    return Request(name, inputs, found, config, limit, replace)


def run_dump(request: Request, corpus: Corpus, master: str | None = None, progress: Progress | None = None) -> Manifest:
    Recipe.of(request.config)  # a missing model is refused before the output folder is made
    with running(corpus, master, progress=progress) as run:
        return run(request)


@contextmanager
def running(
    corpus: Corpus, master: str | None, log: Path | None = None, progress: Progress | None = None
) -> Iterator[Callable[[Request], Manifest]]:
    """A function that runs a dump. All its runs share one hold on the lock, and one Spark session."""
    check_java()
    log = log or (Path(corpus.address(f"{layout.WORK}/spark.log")) if is_local(corpus.root) else cached_log())
    with writing(corpus) as lock, progress or Progress(silent=True) as shown, Engine(master, log, shown) as engine:
        yield lambda request: Job(request, Recipe.of(request.config, corpus.removed()), corpus, engine).run(lock)


def cached_log() -> Path:
    """For Spark's log, where the output folder is remote or will not last."""
    return cache_folder() / f"spark-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"

"""Open an output folder for a command that changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.config.assets import cached_log
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.publishing.migration import migrate
from lpdata.pipeline.publishing.publication import Writer, recover
from lpdata.pipeline.spark import Engine
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.storage import is_local
from lpdata.pipeline.storage.backend import lock_lost


@contextmanager
def writing(
    corpus: Corpus, master: str | None = None, log: Path | None = None, progress: Progress | None = None
) -> Iterator[Writer]:
    """Take the lock, finish what a dead command had begun, and migrate an older format. Spark starts only if needed."""
    log = log or (Path(corpus.address(f"{layout.WORK}/spark.log")) if is_local(corpus.root) else cached_log())
    progress = progress or Progress(silent=True)
    with corpus.storage.lock(corpus.root) as lock, progress, Engine(master, log, progress) as engine:
        writer = Writer(corpus, lock, engine)
        try:
            recover(writer)
            migrate(writer)
            yield writer
        except (LpdataError, OSError) as error:
            if lock.is_lost:  # then the new holder has deleted files that this command was using
                raise lock_lost(corpus.root) from error
            raise

"""What the passes of one run share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Recipe
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.carried import carried_columns
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.schema import DOCUMENT, extended
from lpdata.pipeline.spark import Engine
from lpdata.pipeline.spark.shipping import check_shared, ship
from lpdata.pipeline.spark.tally import Tally

_LEAST_TASK_BYTES = 2 << 20
_KEY_BYTES = 120  # of a key with its document's id and signature, roughly


@dataclass
class Context:
    dump: str
    config: Config
    recipe: Recipe
    corpus: Corpus
    unchecked_engine: Engine
    finished: dict[str, Finished] = field(default_factory=dict)  # by pass
    reused: list[str] = field(default_factory=list)

    @cached_property
    def engine(self) -> Engine:
        check_shared(self.corpus.root, self.corpus.storage, self.unchecked_engine)
        return self.unchecked_engine

    @cached_property
    def shipped(self) -> Recipe:
        return ship(self.recipe, self.engine)

    @cached_property
    def schema(self) -> pa.Schema:
        """A record has these columns in the working files."""
        return extended(DOCUMENT, self.columns)

    @property
    def columns(self) -> dict[str, pa.DataType]:
        """The stages and the input add these columns to the corpus."""
        return self.recipe.columns | dict(carried_columns(self.config.input))

    def once(self, name: str, fingerprint: str, run: Callable[[Workspace], Tally], key: str = "all") -> Finished:
        """Run a pass, unless an earlier run has left its result under this fingerprint and key."""
        workspace = Workspace(self.corpus.storage, f"{self._work_folder}/{name}-{fingerprint}")
        tally = (stored := workspace.result(key)) or run(workspace)
        if stored:
            self.reused.append(name)
        elif tally.is_complete:
            workspace.keep_result(key, tally)
        self.finished[name] = Finished(workspace, fingerprint, tally)
        return self.finished[name]

    def delete_outdated_work(self) -> None:
        current = {f"{name}-{finished.fingerprint}" for name, finished in self.finished.items()}
        for folder in self.corpus.storage.children(self._work_folder).folders:
            if folder.partition("-")[0] in self.finished and folder not in current:
                self.corpus.storage.delete_folder(f"{self._work_folder}/{folder}")

    def text_tasks(self, source: Finished) -> int:
        return plan_tasks(source.size, self.config.run.task_megabytes, self.engine.cores)

    def key_tasks(self, source: Finished) -> int:
        size = source.tally.alive * (self.config.minhash.bands + 1) * _KEY_BYTES
        return plan_tasks(size, self.config.run.task_megabytes, self.engine.cores)

    @property
    def _work_folder(self) -> str:
        return self.corpus.address(f"{layout.WORK}/{self.dump}")


def plan_tasks(size: int, task_megabytes: float, cores: int) -> int:
    """Enough tasks that none is too large, in full rounds of the cores unless the data is tiny."""
    most = task_megabytes * 2**20
    return max(1, min(math.ceil(size / most / cores) * cores, math.ceil(size / min(_LEAST_TASK_BYTES, most))))

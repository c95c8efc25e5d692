"""What the passes of one run share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Recipe
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.carried import carried_columns
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.schema import DOCUMENT, extended
from lpdata.pipeline.spark import Engine, Runner
from lpdata.pipeline.spark.in_process import MOST_STORED_BYTES, InProcess
from lpdata.pipeline.spark.shipping import check_shared, ship
from lpdata.pipeline.spark.tally import Tally

_LEAST_TASK_BYTES = 2 << 20
_KEY_BYTES = 120  # of a key with its document's id and signature, roughly
_CAPTURE_BYTES = 300
_SHARE_OF_A_TASK_IN_PROCESS = 0.25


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
        tally = workspace.result(key)
        if tally:
            self.reused.append(name)
        else:
            tally = run(workspace)
            if tally.is_complete:
                workspace.keep_result(key, tally)
        self.finished[name] = Finished(workspace, fingerprint, key, tally)
        return self.finished[name]

    def delete_outdated_work(self) -> None:
        """Delete what other settings or other input left in the dump's working folder."""
        current = {f"{name}-{finished.fingerprint}" for name, finished in self.finished.items()}
        for folder in self.corpus.storage.children(self._work_folder).folders:
            if folder.partition("-")[0] in self.finished and folder not in current:
                self.corpus.storage.delete_folder(f"{self._work_folder}/{folder}")
        for finished in self.finished.values():
            finished.workspace.delete_all_but(finished.key, finished.tally)

    def text_tasks(self, source: Finished) -> int:
        return plan_tasks(source.size, self.config.run.task_megabytes, self.engine.cores)

    def capture_tasks(self, source: Finished) -> int:
        return self._hash_tasks(source, source.tally.records * _CAPTURE_BYTES)

    def key_tasks(self, source: Finished) -> int:
        return self._hash_tasks(source, self._key_bytes(source))

    def hash_runner(self, source: Finished, others: Sequence[Summary] = ()) -> Runner:
        """Choose where the hashes of a pass's documents are compared, with each other and with these dumps'."""
        stored = sum(file.bytes for dump in others for file in dump.files_of("index", "captures").values())
        return InProcess() if self._has_few_hashes(source) and stored <= MOST_STORED_BYTES else self.engine

    def _hash_tasks(self, source: Finished, size: int) -> int:
        return (
            1 if self._has_few_hashes(source) else plan_tasks(size, self.config.run.task_megabytes, self.engine.cores)
        )

    def _has_few_hashes(self, source: Finished) -> bool:
        size = self._key_bytes(source) + source.tally.records * _CAPTURE_BYTES
        return size <= self.config.run.task_megabytes * 2**20 * _SHARE_OF_A_TASK_IN_PROCESS

    def _key_bytes(self, source: Finished) -> int:
        return source.tally.alive * (self.config.minhash.bands + 1) * _KEY_BYTES

    @property
    def _work_folder(self) -> str:
        return self.corpus.address(f"{layout.WORK}/{self.dump}")


def plan_tasks(size: int, task_megabytes: float, cores: int) -> int:
    """Plan enough tasks that none is too large, in full rounds of the cores unless the data is tiny."""
    most = task_megabytes * 2**20
    in_full_rounds = math.ceil(size / most / cores) * cores
    worth_starting = math.ceil(size / min(_LEAST_TASK_BYTES, most))
    return max(1, min(in_full_rounds, worth_starting))

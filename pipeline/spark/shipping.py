"""Get a run's models, lists and plugins to executors on other machines, and check that they see its output."""

import secrets
import socket
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import BUNDLED_PREFIX
from lpdata.pipeline.config.plugins import pack_plugins
from lpdata.pipeline.config.steps import Recipe, Step
from lpdata.pipeline.spark.engine import Engine, runs_on_this_machine
from lpdata.pipeline.spark.phases import Phase
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import Storage, is_local

if TYPE_CHECKING:
    from pyspark import SparkContext


def ship(recipe: Recipe, engine: Engine) -> Recipe:
    """Return the recipe as the executors are to run it."""
    scratch = Path(engine.enter_context(tempfile.TemporaryDirectory()))
    return recipe.map_steps(shipper(recipe.steps, engine.session.sparkContext, scratch))


def shipper(steps: Sequence[Step], context: "SparkContext", scratch: Path) -> Callable[[Step], Step]:
    """Send the steps' plugins, and return a function that sends a step's models. `scratch` must outlast the job.

    Bundled models are not sent, for they reach the executors with the package.
    """
    if plugins := pack_plugins([step.kind for step in steps], scratch):
        context.addPyFile(plugins.as_uri())
    if runs_on_this_machine(context):
        return lambda step: step

    @cache
    def send(name: str) -> str:
        if name.startswith(BUNDLED_PREFIX):
            return name
        archive = f"lpdata-{secrets.token_hex(16)}"
        content = Path(name)
        with tarfile.open(scratch / f"{archive}.tar", "w", dereference=True) as tar:
            tar.add(content, content.name)
        context.addArchive(f"{(scratch / archive).as_uri()}.tar#{archive}")
        return f"{archive}/{content.name}"

    def shipped(step: Step) -> Step:
        if not step.settings.enabled:
            return step
        return replace(step, settings=step.settings.map_assets(send), find_asset=_on_executor)

    return shipped


def check_shared(folder: str, storage: Storage, engine: Engine) -> None:
    """Refuse a path that is one folder on the driver and another on an executor."""
    if runs_on_this_machine(engine.session.sparkContext) or not is_local(folder):
        return
    probe = f"{folder}/.probe-{secrets.token_hex(8)}"
    storage.write(probe, b"")
    try:
        # Reported, not raised: Spark would retry a failed task on an executor that does share the folder.
        found = engine.run(Phase("check the executors", 2 * engine.cores, partial(_look_for, probe, storage)))
    finally:
        storage.delete(probe)
    if found.unreachable:
        raise InputError(
            f"the executors on {min(found.unreachable)} do not share {folder} with the driver: "
            "use s3://, or a file system that every machine mounts at that path"
        )


def _look_for(probe: str, storage: Storage, _: int, __: Iterator[pa.RecordBatch], tally: Tally) -> None:
    if not storage.stat(probe):
        tally.unreachable[socket.gethostname()] = probe


def _on_executor(name: str) -> str:
    from pyspark import SparkFiles

    return name if name.startswith(BUNDLED_PREFIX) else SparkFiles.get(name)

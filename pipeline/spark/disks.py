"""Find out early whether the executors' disks can hold a run's shuffles."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.spark.engine import Engine

_FULL_SHARE = 0.9  # YARN marks a disk as bad from here on
_DISK_PER_TEXT_BYTE = 1.0  # the text is shuffled twice, and Spark compresses it to about half


def check_shuffle_fits(text_bytes: float, engine: Engine) -> None:
    """`text_bytes` is how much the first pass is expected to give for the whole input."""
    tasks = 2 * engine.cores
    disks = engine.session.sparkContext.range(tasks, numSlices=tasks).flatMap(_room_on_disks).collectAsMap()
    room = sum(disks.values())
    needed = text_bytes * _DISK_PER_TEXT_BYTE
    if needed > room:
        raise LpdataError(
            f"This run will need about {needed / 1e9:,.1f} GB for its shuffles, and the executors' disks have room for "
            f"{room / 1e9:,.1f} GB. Add disks or machines, or point spark.local.dir at a larger disk. "
            "To go on regardless, set storage.check_shuffle_space=false."
        )


def _room_on_disks(_: int) -> list[tuple[tuple[str, int], float]]:
    """Return each of this executor's disks, known by host and device, with the bytes that it can still take."""
    disks = []
    for folder in os.environ.get("SPARK_LOCAL_DIRS", tempfile.gettempdir()).split(","):
        usage = shutil.disk_usage(folder)
        room = _FULL_SHARE * (usage.used + usage.free) - usage.used
        disks.append(((socket.gethostname(), Path(folder).stat().st_dev), max(room, 0)))
    return disks

"""A JSON Lines file that grows by one answer at a time, and survives being killed."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.models.support.formats import Row
from lpdata.pipeline.storage.local import explained


class Journal:
    """Every row names its `task`, so that answers to different questions never mix."""

    def __init__(self, file: BinaryIO, task: str) -> None:
        self._file = file
        self._task = task
        self.rows: dict[str, Row] = {}  # by text
        self._resume()

    def append(self, row: Row) -> None:
        with explained("write", self._file.name):
            self._file.write(json.dumps({"task": self._task} | row, ensure_ascii=False).encode() + b"\n")
            self._file.flush()
        self.rows[row["text"]] = row

    def _resume(self) -> None:
        opening = json.dumps({"task": self._task}).encode().removesuffix(b"}")
        self._file.seek(0)
        line = b"\n"
        for number, line in enumerate(self._file, 1):
            match _parse(line):
                case {"task": self._task, "text": str(text)} as row:
                    self.rows[text] = row
                case {"task": _}:
                    raise InputError(f"{self._file.name} was made with another model or other classes; name a new file")
                case None if not line.endswith(b"\n") and opening.startswith(line[: len(opening)]):
                    self._file.truncate(self._file.tell() - len(line))  # the last run died while writing it
                    return
                case _ if line.strip():
                    raise InputError(
                        f"{self._file.name}, line {number}: not written by `lpdata label`; name a new file"
                    )
        if not line.endswith(b"\n"):
            self._file.write(b"\n")


@contextmanager
def open_journal(path: Path, task: str) -> Iterator[Journal]:
    """A file that stays empty is removed."""
    with explained("write", str(path)):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b")
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LpdataError(
                f"another `lpdata label` is writing {path}; wait for it, or name another --output"
            ) from None
        try:
            yield Journal(file, task)
        finally:
            if not path.stat().st_size:
                path.unlink()


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        return None

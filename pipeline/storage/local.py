"""Local disk, or a file system that every machine mounts."""

import errno
import fcntl
import io
import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.storage.addresses import join
from lpdata.pipeline.storage.backend import LOCK_NAME, Children, Entry, Lock, in_use, lock_lost, this_process

UNFINISHED = ".lpdata-unfinished-"
BUFFER_BYTES = 1 << 17
DELETE_SECONDS = 60
NO_HARD_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL)
MISSING = (FileNotFoundError, NotADirectoryError)


@contextmanager
def explained(action: str, address: str, *expected: type[OSError]) -> Iterator[None]:
    """Turn a refusal of the operating system into an error for the user."""
    try:
        yield
    except expected:
        raise
    except OSError as error:
        cause = "the disk is full (no space left on device)" if error.errno == errno.ENOSPC else error.strerror
        raise LpdataError(f"cannot {action} {address}: {cause or error}") from error


class LocalDisk:
    def stat(self, address: str) -> Entry | None:
        with explained("read", address), suppress(*MISSING):
            status = Path(address).stat()
            return None if stat.S_ISDIR(status.st_mode) else _entry(address, status)
        return None

    def open(self, address: str) -> BinaryIO:
        with explained("read", address, FileNotFoundError):
            return Path(address).open("rb", buffering=BUFFER_BYTES)

    def children(self, folder: str) -> Children:
        found = Children([], [])
        with explained("list", folder), suppress(*MISSING), os.scandir(folder) as items:
            for item in sorted(items, key=lambda item: item.name):
                if item.is_dir():
                    if not (item.is_symlink() and _leads_back(Path(item.path))):
                        found.folders.append(item.name)
                elif not item.name.startswith((UNFINISHED, LOCK_NAME)):
                    with suppress(FileNotFoundError):  # deleted meanwhile; a broken link is listed, and fails when read
                        found.files.append(_entry(item.path, item.stat(follow_symlinks=item.is_file())))
        return found

    def list(self, folder: str) -> Iterator[Entry]:
        folders, files = self.children(folder)
        items = {join(folder, f"{name}/"): None for name in folders} | {file.address: file for file in files}
        for address, file in sorted(items.items()):
            yield from [file] if file else self.list(address)

    @contextmanager
    def create(self, address: str, overwrite: bool) -> Iterator[BinaryIO]:
        target = Path(address)
        temporary = target.with_name(UNFINISHED + secrets.token_hex(8))
        with explained("write", address):
            _make_folder(target.parent)
            descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        file = _ExplainedFile(descriptor, address)
        stream = io.BufferedWriter(file, BUFFER_BYTES)
        try:
            yield stream
            stream.close()
            with explained("write", address, FileExistsError):
                os.fsync(descriptor)
                if overwrite:
                    temporary.replace(target)
                else:
                    _rename_unless_taken(temporary, target)
                _sync_folder(target.parent)
        finally:
            file.close()  # first, so that a failed stream's buffer is never flushed
            temporary.unlink(missing_ok=True)
            os.close(descriptor)

    def move(self, source: str, target: str) -> None:
        with explained(f"move {source} to", target, FileNotFoundError):
            _make_folder(Path(target).parent)
            try:
                Path(source).replace(target)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                with self.open(source) as old, self.create(target, overwrite=True) as new:
                    shutil.copyfileobj(old, new)
                self.delete(source)
            _sync_folder(Path(target).parent)

    def delete(self, address: str) -> None:
        with explained("delete", address), suppress(*MISSING):
            Path(address).unlink()
            _sync_folder(Path(address).parent)

    def delete_folder(self, folder: str) -> None:
        deadline = time.monotonic() + DELETE_SECONDS
        with explained("delete", folder):
            if Path(folder).is_symlink():  # what it leads to may hold more than our files
                Path(folder).unlink()
            while Path(folder).is_dir():
                try:
                    shutil.rmtree(folder)
                except OSError as error:  # a dead run's task may still be writing or deleting here
                    if error.errno not in (errno.ENOENT, errno.ENOTEMPTY) or time.monotonic() > deadline:
                        raise

    @contextmanager
    def lock(self, folder: str) -> Iterator[Lock]:
        path = Path(folder, LOCK_NAME)
        with explained("write to", folder):
            _make_folder(path.parent)
            file = path.open("a+b", buffering=0)
        with file:
            with explained("lock", folder):
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise in_use(folder, path.read_text()) from None
                file.truncate(0)
                file.write(this_process().encode())
            yield _FileLock(path, os.fstat(file.fileno()))


class _FileLock:
    def __init__(self, path: Path, locked: os.stat_result) -> None:
        self._path = path
        self._locked = locked

    @property
    def is_lost(self) -> bool:
        return not (self._path.exists() and os.path.samestat(self._path.stat(), self._locked))

    def verify(self) -> None:
        if self.is_lost:
            raise lock_lost(str(self._path.parent))


class _ExplainedFile(io.FileIO):
    """This leaves its descriptor open, since wrappers such as TextIOWrapper close the stream before it is committed."""

    def __init__(self, descriptor: int, address: str) -> None:
        super().__init__(descriptor, "wb", closefd=False)
        self._address = address

    def write(self, data: Any, /) -> int:
        with explained("write", self._address):
            return super().write(data)


def _entry(address: str, status: os.stat_result) -> Entry:
    return Entry(address, status.st_size, str(status.st_mtime_ns))


def _rename_unless_taken(temporary: Path, target: Path) -> None:
    """A hard link does this in one step. Mounted buckets have none, so there a rival may win between the two steps."""
    try:
        target.hardlink_to(temporary)
    except OSError as error:
        if error.errno not in NO_HARD_LINKS:
            raise
        if target.exists():
            raise FileExistsError(errno.EEXIST, "Another writer was first", str(target)) from None
        temporary.replace(target)


def _leads_back(link: Path) -> bool:
    return any(link.samefile(parent) for parent in link.parents)


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network file systems have no such operation
            raise
    finally:
        os.close(descriptor)

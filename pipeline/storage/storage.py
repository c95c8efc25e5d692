"""One interface to files on local disk, on S3 and on the web."""

import builtins
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO

from lpdata.models.support.errors import InputError
from lpdata.pipeline.storage.addresses import is_http, is_local, join, redact
from lpdata.pipeline.storage.backend import Backend, Children, Entry, Lock, Source
from lpdata.pipeline.storage.local import LocalDisk
from lpdata.pipeline.storage.settings import StorageSettings

_connecting = threading.Lock()


@dataclass(frozen=True)
class Storage:
    """It is thread-safe, and pickles as its settings: equal instances in one process share their clients.

    A missing file raises FileNotFoundError. A refusal, or a service that stays down, raises LpdataError.
    """

    settings: StorageSettings
    workers: int = 1  # the processes that share `settings.requests_per_second`

    def stat(self, address: str) -> Entry | None:
        """Return the file's size and version, or None if there is no such file. A folder is no file."""
        return self._source(address).stat(address)

    def open(self, address: str) -> BinaryIO:
        """Open a buffered, seekable stream. A remote one resumes after a break, and refuses a file that has changed."""
        return self._source(address).open(address)

    def read(self, address: str) -> bytes:
        with self.open(address) as stream:
            return stream.read()

    def list(self, folder: str) -> Iterator[Entry]:
        """Yield every finished file under the folder, sorted by address; none if the folder is missing."""
        return self._backend(folder).list(folder)

    def children(self, folder: str) -> Children:
        """Return the subfolders and files directly in the folder."""
        return self._backend(folder).children(folder)

    def folders(self, folder: str) -> builtins.list[str]:
        """Return the sorted names of the subfolders. On disk, as on S3, one without any file does not count."""
        names = sorted(self.children(folder).folders)
        return [name for name in names if not is_local(folder) or any(self.list(join(folder, name)))]

    def create(self, address: str, overwrite: bool = True) -> AbstractContextManager[BinaryIO]:
        """Open a stream whose file appears, whole and durably, when the block ends without an error.

        Without `overwrite`, the block's end raises FileExistsError if the file exists by then.
        """
        return self._backend(address).create(address, overwrite)

    def write(self, address: str, data: bytes, overwrite: bool = True) -> None:
        with self.create(address, overwrite) as stream:
            stream.write(data)

    def move(self, source: str, target: str) -> None:
        """Replace the target, which is on the same kind of storage. A crash can leave both, but never neither."""
        if source != target:
            self._backend(source).move(source, target)

    def delete(self, address: str) -> None:
        """A missing file is fine."""
        self._backend(address).delete(address)

    def delete_folder(self, folder: str) -> None:
        """Delete everything under the folder, with what unfinished writes have left there."""
        self._backend(folder).delete_folder(folder)

    def lock(self, folder: str) -> AbstractContextManager[Lock]:
        """Hold the folder's lock. Raises LpdataError if a live process has it; a dead one's is taken over."""
        return self._backend(folder).lock(folder)

    def _source(self, address: str) -> Source:
        if not is_http(address):
            return self._backend(address)
        with _connecting:
            return _web(self, os.getpid())

    def _backend(self, address: str) -> Backend:
        if is_local(address):
            return LocalDisk()
        if not address.startswith("s3://"):
            raise InputError(f"{redact(address)} cannot be listed or written to: use a local path or s3://")
        with _connecting:
            return _s3(self, os.getpid())


@cache
def _web(storage: Storage, process: int) -> Source:
    """Clients are cached by process, because a forked child must not use its parent's connections."""
    from lpdata.pipeline.storage.web import Web

    return Web(storage.settings, storage.workers)


@cache
def _s3(storage: Storage, process: int) -> Backend:
    from lpdata.pipeline.storage.s3 import S3

    return S3(storage.settings, storage.workers)

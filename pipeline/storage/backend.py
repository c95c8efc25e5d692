"""What each kind of storage provides. `Storage` documents the operations."""

import os
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager
from importlib.metadata import version
from typing import BinaryIO, NamedTuple, Protocol

from lpdata.models.support.errors import LpdataError

LOCK_NAME = ".lpdata.lock"


class Entry(NamedTuple):
    address: str
    size: int
    version: str  # modification time or ETag


class Children(NamedTuple):
    folders: list[str]  # names
    files: list[Entry]


class Lock(Protocol):
    @property
    def is_lost(self) -> bool:
        """Say what is known without asking a server."""

    def verify(self) -> None:
        """Raise LpdataError if the lock is no longer held."""


class Source(Protocol):
    def stat(self, address: str) -> Entry | None: ...
    def open(self, address: str) -> BinaryIO: ...


class Backend(Source, Protocol):
    def children(self, folder: str) -> Children: ...
    def list(self, folder: str) -> Iterator[Entry]: ...
    def create(self, address: str, overwrite: bool) -> AbstractContextManager[BinaryIO]: ...
    def move(self, source: str, target: str) -> None: ...
    def delete(self, address: str) -> None: ...
    def delete_folder(self, folder: str) -> None: ...
    def lock(self, folder: str) -> AbstractContextManager[Lock]: ...


def user_agent() -> str:
    """With a version in it, a server's operators can block one faulty release and not all of them."""
    return f"lpdata/{version('lpdata')}"


def this_process() -> str:
    return f"process {os.getpid()} on {socket.gethostname()}"


def in_use(folder: str, holder: str) -> LpdataError:
    return LpdataError(f"{folder} is locked by another run ({holder or 'just started'}); wait for it to end")


def lock_lost(folder: str) -> LpdataError:
    return LpdataError(f"the lock on {folder} was lost, so another run may be writing there; run the command again")

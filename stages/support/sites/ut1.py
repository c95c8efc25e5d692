"""Read the categories of a UT1 collection, as its tarball, its unpacked folder or its GitHub mirror lays them out."""

import difflib
import gzip
import io
import logging
import posixpath
import re
import tarfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import Hashes
from lpdata.stages.support.sites.addresses import entry_keys

BATCH_LINES = 1 << 16

_LIST_FILE = re.compile(r"(?:domains|urls)(?:\.\d+)?(?:\.gz)?")
_TARBALLS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_MOST_LINKS = 8
_log = logging.getLogger(__name__)


def is_ut1(source: Path) -> bool:
    return source.is_dir() or source.name.lower().endswith(_TARBALLS)


class Ut1Reader:
    """Reads the wanted categories from any number of sources, and remembers which of them it found."""

    def __init__(self, categories: Collection[str]) -> None:
        self._wanted = set(categories)
        self._found: set[str] = set()
        self._offered: set[str] = set()

    def keys(self, source: Path) -> Iterator[Hashes]:
        """UT1 is not the user's to mend, so its few malformed lines are passed over."""
        has_lists = False
        for name, stream in self._folder_files(source) if source.is_dir() else self._tarball_files(source):
            has_lists = True
            content = gzip.GzipFile(fileobj=stream) if name.endswith(".gz") else stream
            lines = io.TextIOWrapper(content, "utf-8-sig", errors="replace")
            while batch := list(islice(lines, BATCH_LINES)):
                keys, valid = entry_keys(pa.array(batch))
                yield keys[valid]
        if not has_lists:
            raise InputError(self._describe_missing(f"{source} has", self._wanted))

    def check_complete(self, optional: Collection[str]) -> None:
        """Refuse a category that no collection had, unless it is optional: it would block nothing."""
        missing = self._wanted - self._found if self._offered else set()
        if required := missing.difference(optional):
            raise InputError(self._describe_missing("the UT1 lists have", required))
        if missing:
            _log.warning("The UT1 lists have no %s, so nothing is listed under that name.", ", ".join(sorted(missing)))

    def _folder_files(self, source: Path) -> Iterator[tuple[str, IO[bytes]]]:
        """A folder that holds lists itself is one category, which is read whatever its name."""
        categories = [folder for folder in source.rglob("*") if _lists_in(folder)]
        self._offered.update(folder.name for folder in categories)
        chosen = [folder for folder in categories if folder.name in self._wanted]
        if _lists_in(source):
            chosen.append(source)
        self._found.update(folder.name for folder in chosen)
        for file in sorted({file.resolve() for folder in chosen for file in _lists_in(folder)}):
            with file.open("rb") as stream:
                yield file.name, stream

    def _tarball_files(self, source: Path) -> Iterator[tuple[str, IO[bytes]]]:
        with tarfile.open(source) as archive:
            members = {PurePosixPath(member.name): member for member in archive}
            lists = [path for path in members if _LIST_FILE.fullmatch(path.name)]
            folders = {path.parent for path in lists}
            links = {path: _follow(path, members) for path, member in members.items() if member.issym()}
            categories = {folder: folder for folder in folders}
            categories |= {link: target for link, target in links.items() if target in folders}
            self._offered.update(path.name for path in categories)
            chosen = {path: folder for path, folder in categories.items() if path.name in self._wanted}
            self._found.update(path.name for path in chosen)
            for path in lists:
                if path.parent in chosen.values():
                    yield path.name, _open_member(archive, members.get(links.get(path, path)), path)

    def _describe_missing(self, subject: str, missing: Collection[str]) -> str:
        names = sorted(missing)
        alike = [match for name in names for match in difflib.get_close_matches(name.lower(), self._offered, n=1)]
        advice = f"did you mean {', '.join(alike)}?" if alike else "name categories that it has, or another source"
        return f"{subject} no CATEGORY/domains or CATEGORY/urls for url.categories ({', '.join(names)}): {advice}"


def _lists_in(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if _LIST_FILE.fullmatch(file.name)] if folder.is_dir() else []


def _follow(path: PurePosixPath, members: dict[PurePosixPath, tarfile.TarInfo]) -> PurePosixPath:
    """Return the path in the tarball at which a chain of symbolic links ends."""
    for _ in range(_MOST_LINKS):
        if path in members and members[path].issym():
            path = PurePosixPath(posixpath.normpath(path.parent / members[path].linkname))
    return path


def _open_member(archive: tarfile.TarFile, member: tarfile.TarInfo | None, path: PurePosixPath) -> IO[bytes]:
    stream = archive.extractfile(member) if member and not member.issym() else None
    if stream is None:
        raise tarfile.ReadError(f"{path} is not a file, nor a link to one")
    return stream

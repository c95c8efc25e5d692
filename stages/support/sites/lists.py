"""Read lists of addresses: UT1 folders and tarballs, text files and spreadsheets' CSV."""

import csv
import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import IO

import numpy as np
import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import Hashes
from lpdata.stages.support.sites.addresses import AddressList, entry_keys

_UT1_FILES = ("domains", "urls")
_TARBALLS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_BATCH_LINES = 1 << 16
_COMMENT = re.compile(r"^\s*(?:[#!;]|//\s).*|\s#.*")
_HOSTS_FILE_TARGET = re.compile(r"^\s*(?:0\.0\.0\.0|127\.0\.0\.1|255\.255\.255\.255|[0-9a-f]*::[0-9a-f]*(?:%\w+)?)\s+")
_ADBLOCK_RULE = re.compile(r"^\|\|(.*?)\^?$")
# A comma or a semicolon divides entries, unless it stands inside a path.
_ENTRY = re.compile(r"""(?:[a-zA-Z]+://)?[^\s,;/"'“”‘’]+(?:/[^\s"“”]*[^\s,;"'“”‘’])?""")


def read_addresses(sources: Iterable[Path], categories: Collection[str] = ()) -> AddressList:
    """Everything that the sources list. `categories` chooses among the folders of a UT1 collection."""
    keys = [np.empty(0, np.uint64)]
    for source in sources:
        try:
            is_ut1 = source.is_dir() or source.name.lower().endswith(_TARBALLS)
            keys.extend(_ut1_keys(source, categories) if is_ut1 else _list_keys(source))
        except UnicodeDecodeError as error:
            raise InputError(f"{source} is not UTF-8 text: save it as UTF-8") from error
        except (OSError, EOFError, zlib.error, tarfile.TarError, csv.Error) as error:
            raise InputError(f"cannot read {source}: {str(error).splitlines()[0]}") from error
    return AddressList(np.sort(np.concatenate(keys)))


def _ut1_keys(source: Path, categories: Collection[str]) -> Iterator[Hashes]:
    """UT1 is not the user's to mend, so its few malformed lines are passed over."""
    found = set()
    for category, stream in _ut1_files(source, categories):
        found.add(category)
        lines = io.TextIOWrapper(stream, "utf-8-sig", errors="replace")
        while batch := list(islice(lines, _BATCH_LINES)):
            keys, valid = entry_keys(pa.array(batch))
            yield keys[valid]
    if not found:
        wanted = ", ".join(categories) or "none"
        raise InputError(f"{source} has no CATEGORY/domains or CATEGORY/urls file for url.categories ({wanted})")


def _ut1_files(source: Path, categories: Collection[str]) -> Iterator[tuple[str, IO[bytes]]]:
    if source.is_dir():
        for folder in [source, *(path for path in source.rglob("*") if path.name in categories)]:
            for file in filter(Path.is_file, (folder / name for name in _UT1_FILES)):
                with file.open("rb") as stream:
                    yield folder.name, stream
        return
    with tarfile.open(source) as archive:
        for member in archive:
            path = PurePath(member.name)
            if path.name in _UT1_FILES and path.parent.name in categories and (inside := archive.extractfile(member)):
                yield path.parent.name, inside


def _list_keys(file: Path) -> Iterator[Hashes]:
    """Lines above the first address are titles. Below it, a line without one is a mistake, and is refused."""
    is_table = bool({".csv", ".tsv"} & {suffix.lower() for suffix in file.suffixes})
    started = False
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as stream:
        rows = ((number, cells) for number, cells in enumerate((_table if is_table else _lines)(stream), 1) if cells)
        title = None
        while batch := list(islice(rows, _BATCH_LINES)):
            keys, valid = entry_keys(pa.array([cell for _, cells in batch for cell in cells], pa.string()))
            row_of = np.repeat(np.arange(len(batch)), [len(cells) for _, cells in batch])
            listing, first = np.unique(row_of[valid], return_index=True)
            title = title or batch[0]
            for row in np.setdiff1d(np.arange(len(batch)), listing).tolist():
                if started or (len(listing) and row > listing[0]):
                    raise _no_address(file, *batch[row])
            started |= bool(len(listing))
            yield keys[valid][first] if is_table else keys[valid]
    if not started:  # a failed export must not pass for a list that blocks nothing
        raise _no_address(file, *title) if title else InputError(f"{file} lists no addresses")


def _no_address(file: Path, number: int, cells: list[str]) -> InputError:
    return InputError(f"{file}, line {number}: {' '.join(cells)[:80]!r} is neither a domain nor a URL")


def _lines(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        entries, in_hosts_file = _HOSTS_FILE_TARGET.subn("", _COMMENT.sub("", line).strip())
        cells = _ENTRY.findall(_ADBLOCK_RULE.sub(r"\1", entries))
        yield [cell for cell in cells if "." in cell] if in_hosts_file else cells


def _table(stream: IO[str]) -> Iterator[list[str]]:
    delimiter = max(",;\t|", key=stream.read(1 << 14).count)
    stream.seek(0)
    for row in csv.reader(stream, delimiter=delimiter, skipinitialspace=True):
        cells = [cell.strip() for cell in row if cell.strip()]
        yield [] if cells and cells[0].startswith("#") else cells

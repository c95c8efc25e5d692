"""Read lists of addresses: UT1 folders and tarballs, text files and spreadsheets' CSV."""

import csv
import gzip
import re
import tarfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import Hashes
from lpdata.stages.support.sites.addresses import AddressList, entry_keys
from lpdata.stages.support.sites.ut1 import BATCH_LINES, Ut1Reader, is_ut1

_COMMENT = re.compile(r"^\s*(?:[#!;]|//\s).*|\s#.*")
_HOSTS_FILE_TARGET = re.compile(r"^\s*(?:0\.0\.0\.0|127\.0\.0\.1|255\.255\.255\.255|[0-9a-f]*::[0-9a-f]*(?:%\w+)?)\s+")
_ADBLOCK_RULE = re.compile(r"^\|\|(.*?)\^?$")
# A comma or a semicolon divides entries, unless it stands inside a path.
_ENTRY = re.compile(r"""(?:[a-zA-Z]+://)?[^\s,;/"'“”‘’]+(?:/[^\s"“”]*[^\s,;"'“”‘’])?""")


def read_addresses(
    sources: Iterable[Path], categories: Collection[str] = (), optional: Collection[str] = ()
) -> AddressList:
    """Read everything that the sources list.

    `categories` chooses among the folders of UT1 collections. One of them must have each, unless it is `optional`.
    """
    keys = [np.empty(0, np.uint64)]
    ut1 = Ut1Reader(categories)
    for source in sources:
        try:
            keys.extend(ut1.keys(source) if is_ut1(source) else _list_keys(source))
        except UnicodeDecodeError as error:
            raise InputError(f"{source} is not UTF-8 text: save it as UTF-8") from error
        except (OSError, EOFError, zlib.error, tarfile.TarError, csv.Error) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"cannot read {source} ({cause}): check that it is a whole, readable list") from error
    ut1.check_complete(optional)
    return AddressList(np.sort(np.concatenate(keys)))


def _list_keys(file: Path) -> Iterator[Hashes]:
    """Lines above the first address are titles. Below it, a line without one is a mistake, and is refused."""
    is_table = bool({".csv", ".tsv"} & {suffix.lower() for suffix in file.suffixes})
    open_file = gzip.open if file.suffix == ".gz" else open
    read_rows = _table if is_table else _lines
    started = False
    title = None
    with open_file(file, "rt", encoding="utf-8-sig") as stream:
        rows = ((number, cells) for number, cells in enumerate(read_rows(stream), 1) if cells)
        while batch := list(islice(rows, BATCH_LINES)):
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
        raise _no_address(file, *title) if title else InputError(f"{file} lists no addresses: add one, or leave it out")


def _no_address(file: Path, number: int, cells: list[str]) -> InputError:
    line = " ".join(cells)[:80]
    return InputError(f"{file}, line {number}: {line!r} is neither a domain nor a URL; mend it, or start it with #")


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

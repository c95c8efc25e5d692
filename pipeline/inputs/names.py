"""Keep personal data in the names of input files and folders out of everything that is stored."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from posixpath import basename

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.storage import Storage, is_http
from lpdata.stages.pii import mask, mask_urls

_HOST = re.compile(r"(?:[a-z][a-z0-9]*://[^/]*)?")
_EXTENSIONS = re.compile(r"(?:\.(?:warc|wet|jsonl?|parquet|pdf|x?html?|txt|md|markdown|gz|zst))*$", re.IGNORECASE)
_WORD_BREAK = re.compile(r"_|(?<=[^\W\d]{2})-(?=\d)|(?<=\d)-(?=[^\W\d]{2})")  # in prose, a space would stand there
_HASH = re.compile(r"~[0-9a-f]{16}\b")


def mask_paths(paths: Iterable[str]) -> list[str]:
    """Mask each part of a path that holds personal data. A hash keeps it apart from others, and its extension stays.

    A path that was masked before stays as it is, and so does a host or a bucket.
    """
    split = [_split(path) for path in paths]
    spellings = _masked({name for _, names in split for name in names if not _HASH.search(name)})
    return [host + "/".join(spellings.get(name, name) for name in names) for host, names in split]


def mask_column(names: pa.Array, among: Sequence[str] | None = None) -> pa.Array:
    """Mask a column of paths, or only those of its values that are among the given ones."""
    encoded = names.dictionary_encode()
    values = encoded.dictionary.to_pylist()
    paths = values if among is None else list(set(among).intersection(values))
    if not paths:
        return names
    spellings = dict(zip(paths, mask_paths(paths), strict=True))
    return pa.array([spellings.get(value, value) for value in values], pa.string()).take(encoded.indices)


def find_masked(path: str, storage: Storage) -> str:
    """Find the file or folder that a masked path stands for, by listing the folders on the way to it."""
    found, (first, *names) = _split(path)
    found += first
    for name in names:
        real = _find_in(found or "/", name, storage) if _HASH.search(name) else name
        if real is None:
            raise InputError(f"no input was found for the masked name {path}: repeat the dump's `run` command")
        found += f"/{real}"
    return found


def _find_in(folder: str, masked: str, storage: Storage) -> str | None:
    if is_http(folder):
        return None
    folders, files = storage.children(folder)
    names = [*folders, *(basename(file.address) for file in files)]
    return dict(zip(mask_paths(names), names, strict=True)).get(masked)


def _split(path: str) -> tuple[str, list[str]]:
    host = _HOST.match(path)
    assert host  # the pattern may match nothing
    return host[0], path[host.end() :].split("/")


def _masked(names: Collection[str]) -> dict[str, str]:
    """Give the new spelling of each name that needs one."""
    stems = [_EXTENSIONS.sub("", name, count=1) for name in names]
    readable = pa.array([stem.encode(errors="replace") for stem in stems], pa.string())
    worded = [_WORD_BREAK.sub(" ", stem) for stem in mask_urls(readable).to_pylist()]
    masked = mask(pa.array(worded, pa.string())).to_pylist()
    return {
        name: f"{new.replace(' ', '_')}~{xxh3_64_hexdigest(os.fsencode(name))}{name.removeprefix(stem)}"
        for name, stem, old, new in zip(names, stems, readable.to_pylist(), masked, strict=True)
        if new != _WORD_BREAK.sub(" ", old)
    }

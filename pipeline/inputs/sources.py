"""From the inputs that a user names to the shards that a run reads."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.clutter import is_clutter, without_descriptions
from lpdata.pipeline.inputs.commoncrawl import BUCKET, WEBSITE, CommonCrawlSettings, list_warc_paths, resolve_crawl
from lpdata.pipeline.inputs.names import mask_paths
from lpdata.pipeline.storage import Entry, Storage, absolute, is_http, is_local, redact
from lpdata.pipeline.storage.addresses import join

WILDCARD = re.compile(r"[*?\[]")


class Shard(NamedTuple):
    address: str  # may hold a secret or personal data: show and store `name`
    name: str
    size: int | None  # None, like `version`, for Common Crawl's files, which never change
    version: str | None
    relative_name: str = ""  # inside the folder that the user named, and not masked
    may_be_empty: bool = False  # because it is one part among others


class Input(NamedTuple):
    shards: list[Shard]
    crawl: str | None  # if the inputs name exactly one
    available: int  # shards before the limit

    def limited(self, limit: int | None) -> "Input":
        return self if limit is None else self._replace(shards=_sample(self.shards, limit))


def find_shards(
    inputs: Sequence[str],
    storage: Storage,
    commoncrawl: CommonCrawlSettings,
    limit: int | None = None,
    exclude: str | None = None,
) -> Input:
    """Find the shards of files, folders, globs and crawls, in the order given and without repeats.

    `exclude` is the run's output folder: a folder or glob that surrounds it does not take its files.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1 shard, not {limit}")
    if not inputs:
        raise InputError("no input was given")
    output = exclude and absolute(exclude)
    crawls: set[str] = set()
    shards: list[Shard] = []
    for given in inputs:
        if given.startswith("cc:"):
            crawl = resolve_crawl(given.removeprefix("cc:"), storage, commoncrawl, output)
            crawls.add(crawl)
            base = absolute(commoncrawl.base_url)
            found = [Shard(f"{base}/{path}", path, None, None) for path in list_warc_paths(crawl, storage, commoncrawl)]
        else:
            found = _shards_at(absolute(given), storage, commoncrawl, output)
        if not found:
            raise InputError(f"{redact(given)} holds no input files")
        shards += found
    shards = _without_repeats(_with_masked_names(shards))
    if len(shards) > 1 and any(shard.size != 0 for shard in shards):
        shards = [shard._replace(may_be_empty=shard.size is not None) for shard in shards]
    return Input(shards, crawls.pop() if len(crawls) == 1 else None, len(shards)).limited(limit)


def _shards_at(address: str, storage: Storage, commoncrawl: CommonCrawlSettings, output: str | None) -> list[Shard]:
    roots = (absolute(commoncrawl.base_url), BUCKET, WEBSITE)
    mirrors = tuple(f"{root}/crawl-data/" for root in roots if not is_local(root))
    if is_http(address) and address.startswith(mirrors):
        return [_crawl_shard(address)]
    root, files = _find_files(address, storage, output)
    return [
        _crawl_shard(file.address) if file.address.startswith(mirrors) else _own_shard(file, root) for file in files
    ]


def _crawl_shard(address: str) -> Shard:
    name = redact(address)
    return Shard(address, name[name.rindex("crawl-data/") :], None, None)


def _own_shard(file: Entry, root: str) -> Shard:
    name = _printable(redact(file.address))
    return Shard(file.address, name, file.size, file.version, name.removeprefix(_printable(join(root, ""))))


def _with_masked_names(shards: list[Shard]) -> list[Shard]:
    masked = iter(mask_paths(shard.name for shard in shards if shard.size is not None))
    return [shard if shard.size is None else shard._replace(name=next(masked)) for shard in shards]


def _printable(name: str) -> str:
    """A file's name need not be UTF-8, as when a zip archive from Windows has been unpacked."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def _find_files(address: str, storage: Storage, output: str | None) -> tuple[str, list[Entry]]:
    """Return the folder that the files' names are relative to, and the files."""
    if file := storage.stat(address):
        return redact(address).rpartition("/")[0], [file]
    if is_http(address):
        raise InputError(f"{redact(address)} does not exist")
    root = address
    files = list(_folder_files(address, storage))
    wildcard = WILDCARD.search(address)
    if not files and wildcard:
        root = address[: address.rindex("/", 0, wildcard.start()) + 1]
        files = sorted(_glob(root, address.removeprefix(root).split("/"), storage))
        if not files:
            raise InputError(f"no input file matches {address}")
    elif not files and not any(storage.children(address)) and not os.path.isdir(address):  # noqa: PTH112
        raise InputError(f"{address} does not exist")
    if output:
        files = _outside(output, files, root)
    return root, without_descriptions(files)


def _folder_files(folder: str, storage: Storage) -> Iterator[Entry]:
    start = len(join(folder, ""))
    return (file for file in storage.list(folder) if not is_clutter(file.address[start:]))


def _glob(folder: str, pattern: Sequence[str], storage: Storage) -> Iterator[Entry]:
    """Walk one level at a time, so that only folders that can match are listed. A matched folder is taken whole."""
    if not pattern or list(pattern) == ["**"]:
        yield from _folder_files(folder, storage)
        return
    part = pattern[0]
    rest = pattern[1:]
    if rest and not WILDCARD.search(part):
        yield from _glob(join(folder, part), rest, storage)
        return
    folders, files = storage.children(folder)
    if part == "**":
        yield from _glob(folder, rest, storage)
        rest = pattern
    if part in folders:  # a name with brackets means itself, if it exists
        folders = [part]
    else:
        folders = [name for name in folders if fnmatchcase(name, part) and not is_clutter(f"{name}/")]
    for name in folders:
        yield from _glob(join(folder, name), rest, storage)
    if not rest:
        for file in files:
            name = file.address.rpartition("/")[2]
            if name == part or (fnmatchcase(name, part) and not is_clutter(name)):
                yield file


def _outside(output: str, files: list[Entry], root: str) -> list[Entry]:
    """Leave out the output folder's files, unless the input points into it, as at an earlier corpus."""

    @cache
    def resolved(folder: str) -> str:
        return join(os.path.realpath(folder) if is_local(folder) else folder, "")

    if resolved(root) == resolved(output):
        raise InputError(f"{output} is both input and output: choose another output folder")
    if resolved(root).startswith(resolved(output)):
        return files
    return [file for file in files if not resolved(file.address.rpartition("/")[0]).startswith(resolved(output))]


def _without_repeats(shards: list[Shard]) -> list[Shard]:
    """Addresses that differ in their query alone are different files, so a digest tells their names apart."""
    unique: dict[str, Shard] = {}
    for shard in shards:
        file = os.path.realpath(shard.address) if shard.version and is_local(shard.address) else shard.address
        unique.setdefault(shard.name if shard.size is None else file, shard)
    uses = Counter(shard.name for shard in unique.values())
    return [
        shard if uses[shard.name] == 1 else shard._replace(name=f"{shard.name}#{_digest(shard.address)}")
        for shard in unique.values()
    ]


def _sample(shards: list[Shard], limit: int) -> list[Shard]:
    """Take one shard of each segment (folder) in turn, in an order that only the files' names decide."""
    segments: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for position, shard in enumerate(shards):
        segment, _, file = shard.name.rpartition("/")
        segments[segment].append((_digest(file), position))
    turns = sorted((turn, *member) for members in segments.values() for turn, member in enumerate(sorted(members)))
    return [shards[position] for position in sorted(position for _, _, position in turns[:limit])]


def _digest(text: str) -> str:
    return hashlib.blake2b(os.fsencode(text), digest_size=8).hexdigest()

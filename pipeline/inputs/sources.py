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
from lpdata.pipeline.inputs.commoncrawl import BUCKET, WEBSITE, CommonCrawlSettings, list_warc_paths, resolve_crawl
from lpdata.pipeline.storage import Entry, Storage, absolute, is_http, is_local, redact
from lpdata.pipeline.storage.addresses import join

WILDCARD = re.compile(r"[*?\[]")
# Matched against a path inside an input folder. Anything else is read, so that a reader can refuse it by name.
NOT_INPUT = re.compile(
    r"""(^|/)(\.|(_temporary|_delta_log|_spark_metadata|__MACOSX|__pycache__|lost\+found)/)
    | (^|/)( _SUCCESS | _(common_)?metadata | _(started|committed)_\w+ | thumbs\.db | desktop\.ini | cdx-\d+\.gz
           | (readme|licen[cs]e|copying|notice|changelog|checksums?|(md5|sha\d+)sums?)(\.(txt|rst|html))? )$
    | ( \.(md|md5|sha\d+|(md5|sha\d+)sum|crc|sig|asc|idx) | \.(cdxj?|paths)(\.gz)? | _\$folder\$ )$""",
    re.VERBOSE | re.IGNORECASE,
)


class Shard(NamedTuple):
    address: str  # may hold a secret: show and store `name`
    name: str
    size: int | None  # None, like `version`, for Common Crawl's files, which never change
    version: str | None


class Input(NamedTuple):
    shards: list[Shard]
    crawl: str | None  # if the inputs name exactly one
    available: int  # shards before the limit


def find_shards(
    inputs: Sequence[str],
    storage: Storage,
    commoncrawl: CommonCrawlSettings,
    limit: int | None = None,
    exclude: str | None = None,
) -> Input:
    """The shards of files, folders, globs and crawls, in the order given and without repeats.

    `exclude` is the run's output folder: a folder or glob that surrounds it does not take its files.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1 shard, not {limit}")
    if not inputs:
        raise InputError("no input was given")
    base = absolute(commoncrawl.base_url)
    mirrors = tuple(f"{root}/crawl-data/" for root in (base, BUCKET, WEBSITE) if not is_local(root))
    crawls: set[str] = set()
    shards: list[Shard] = []
    for given in inputs:
        if given.startswith("cc:"):
            crawl = resolve_crawl(given.removeprefix("cc:"), storage, commoncrawl)
            crawls.add(crawl)
            found = [Shard(f"{base}/{path}", path, None, None) for path in list_warc_paths(crawl, storage, commoncrawl)]
        elif is_http(address := absolute(given)) and address.startswith(mirrors):
            found = [_crawl_shard(address)]
        else:
            found = [
                _crawl_shard(file) if file.startswith(mirrors) else Shard(file, redact(file), size, version)
                for file, size, version in _find_files(address, storage, exclude and absolute(exclude))
            ]
        if not found:
            raise InputError(f"{redact(given)} holds no input files")
        shards += found
    shards = _without_repeats(shards)
    chosen = shards if limit is None else _sample(shards, limit)
    return Input(chosen, crawls.pop() if len(crawls) == 1 else None, len(shards))


def _crawl_shard(address: str) -> Shard:
    name = redact(address)
    return Shard(address, name[name.rindex("crawl-data/") :], None, None)


def _find_files(address: str, storage: Storage, output: str | None) -> list[Entry]:
    if file := storage.stat(address):
        return [file]
    if is_http(address):
        raise InputError(f"{redact(address)} does not exist")
    root, files = address, list(_folder_files(address, storage))
    if not files and (wildcard := WILDCARD.search(address)):
        root, pattern = address[: address.rindex("/", 0, wildcard.start()) + 1], address
        files = sorted(_glob(root, pattern.removeprefix(root).split("/"), storage))
        if not files:
            raise InputError(f"no input file matches {address}")
    elif not files and not any(storage.children(address)) and not os.path.isdir(address):  # noqa: PTH112
        raise InputError(f"{address} does not exist")
    return _outside(output, files, root) if output else files


def _folder_files(folder: str, storage: Storage) -> Iterator[Entry]:
    start = len(join(folder, ""))
    return (file for file in storage.list(folder) if not NOT_INPUT.search(file.address[start:]))


def _glob(folder: str, pattern: Sequence[str], storage: Storage) -> Iterator[Entry]:
    """Walk one level at a time, so that only folders that can match are listed. A matched folder is taken whole."""
    if not pattern or list(pattern) == ["**"]:
        yield from _folder_files(folder, storage)
        return
    part, rest = pattern[0], pattern[1:]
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
        folders = [name for name in folders if fnmatchcase(name, part) and not NOT_INPUT.search(f"{name}/")]
    for name in folders:
        yield from _glob(join(folder, name), rest, storage)
    if not rest:
        for file in files:
            name = file.address.rpartition("/")[2]
            if name == part or (fnmatchcase(name, part) and not NOT_INPUT.search(name)):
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

"""The reasons for which a run stops rather than lose data or publish a wrong result."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import FileKind, Manifest, Summary
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import check_shard
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import Storage, is_local
from lpdata.stages.minhash import MinHashSettings

_FORMATS_CHECKED_FIRST = 256  # the rest are checked by their tasks
_NAMES_SHOWN = 5


def check_formats(shards: Sequence[Shard], storage: Storage, settings: InputSettings) -> None:
    def check(shard: Shard) -> None:
        with suppress(FileNotFoundError):
            check_shard(shard, storage, settings)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(check, [shard for shard in shards if is_local(shard.address)][:_FORMATS_CHECKED_FIRST]))


def check_input(stored: Manifest | None, shards: Sequence[Shard]) -> None:
    if stored:
        sizes = {shard.name: shard.size for shard in shards}
        _refuse(stored, "lacks", [name for name in stored.shards if name not in sizes])
        _refuse(stored, "alters", [name for name, shard in stored.shards.items() if shard.size != sizes[name]])


def check_extraction(stored: Manifest | None, shards: Sequence[Shard], extracted: Tally, tolerated: int) -> None:
    if extracted.refused:
        raise InputError(_listed(sorted(extracted.refused.values()), "; "))
    unreachable = extracted.unreachable
    would_lose_stored = stored and unreachable.keys() & stored.shards.keys()
    if len(unreachable) > tolerated or not extracted.checksums or would_lose_stored:
        raise LpdataError(
            f"{len(unreachable)} of the shards could not be read: {_with_causes(unreachable)}. The others are done, "
            "so the same command goes on from here. To publish without a few shards, raise run.max_unreachable_shards"
        )
    if stored:
        versions = {shard.name: shard.version for shard in shards}
        touched = {name: shard for name, shard in stored.shards.items() if shard.version != versions[name]}
        _refuse(stored, "alters", [name for name in touched if touched[name].checksum != extracted.checksums[name]])


def comparable(history: Sequence[Summary], minhash: MinHashSettings) -> list[Summary]:
    """Choose the dumps whose index this one is to be matched against."""
    if not minhash.enabled or minhash.scope == "dump":
        return []
    for dump in history:
        if dump.minhash_scheme not in (None, minhash.scheme):
            raise InputError(
                f"the index of dump {dump.dump} was built with other MinHash settings, {dump.minhash_scheme}: "
                "use those, or set minhash.scope=dump, or choose another output folder"
            )
    return [dump for dump in history if dump.minhash_scheme]


def check_indexes(originals: Sequence[Summary], others: Sequence[Summary], corpus: Corpus) -> None:
    def lacks(dump: Summary, kind: FileKind, folder: str) -> bool:
        present = {entry.address for entry in corpus.storage.list(corpus.address(folder))}
        return not present.issuperset(map(corpus.address, dump.files_of(kind)))

    for dump in originals:
        if lacks(dump, "index", layout.index_folder(dump.dump)):
            raise InputError(
                f"files of the index of dump {dump.dump} are missing: run that dump again, or set minhash.scope=dump"
            )
    for dump in others:
        if lacks(dump, "captures", layout.capture_folder(dump.dump)):
            raise InputError(
                f"files of {corpus.address(layout.capture_folder(dump.dump))} are missing: run dump {dump.dump} again"
            )


def check_balance(manifest: Manifest) -> None:
    if manifest.records != manifest.kept + sum(manifest.dropped.values()):
        raise LpdataError("the records read are not those kept plus those dropped; delete work/ and run again")


def _refuse(stored: Manifest, fault: str, names: Collection[str]) -> None:
    if names:
        raise InputError(
            f"the input {fault} {len(names)} of the files that dump {stored.dump} was built from "
            f"({_listed(sorted(names))}): name a new dump with --dump, or rebuild this one with --replace"
        )


def _with_causes(shards: Mapping[str, str]) -> str:
    return _listed([f"{name} ({cause})" for name, cause in sorted(shards.items())])


def _listed(items: Sequence[str], separator: str = ", ") -> str:
    rest = len(items) - _NAMES_SHOWN
    return separator.join(items[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")

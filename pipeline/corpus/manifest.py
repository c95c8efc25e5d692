"""`dumps/NAME/manifest.json`: what a dump holds, and how it was made."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, BinaryIO, Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.names import mask_paths

FORMAT_VERSION = 2
FileKind = Literal["corpus", "ledger", "index", "captures", "tombstones"]  # only format 1 has the last

_SHARDS_LINE = b' "shards": {\n'


class StoredFile(BaseModel):
    """A Parquet file. It is sorted, by id or in the index by key, from `first` to `last`."""

    kind: FileKind
    rows: int
    bytes: int
    first: str | int | None
    last: str | int | None
    language: str | None = None
    domain: str | None = None
    words: int = 0
    tokens: int = 0
    source_ids: int = 0  # the rows that have one


@dataclass(slots=True)  # lighter than a model, and a crawl has 100,000
class CoveredShard:
    size: int | None
    version: str | None
    checksum: str  # of its records


class Contents(BaseModel):
    """This much of a manifest is enough to find a record. It is also stored by itself, as it is far quicker to read."""

    format_version: int = FORMAT_VERSION
    dump: str
    migrated: bool = False  # whether it was made in format 1, and has that format's ids
    files: dict[str, StoredFile]  # by path within the output folder

    def files_of(self, *kinds: FileKind) -> dict[str, StoredFile]:
        return {path: file for path, file in self.files.items() if file.kind in kinds}


class Summary(Contents):
    """This is a manifest without its list of shards, which for a crawl is nearly all of it."""

    reconciled: bool = False  # whether revisions and later opt-outs have been applied to it since it was migrated
    lpdata_version: str
    finished_at: datetime
    records: int
    kept: int
    dropped: dict[str, int]  # by `stage/rule`
    counts: dict[str, int]  # such as `pii/email` and `decontaminate/BENCHMARK`
    stages: list[str]  # in order
    seconds: dict[str, float]  # of one core, by stage, summed over all tasks
    input_bytes: int = 0
    shuffle_bytes: int = 0  # before compression
    wall_seconds: float  # of the last run
    reused_passes: list[str]  # that the last run found finished
    damaged: list[str]
    damage: dict[str, list[str]]
    unreachable: dict[str, str]
    stale: bool = False  # a dump that it dropped copies for has changed since
    revision: str  # of the set of documents that its last run kept
    compared: dict[str, str]  # the revision of each dump that it was deduplicated against
    favoured: dict[str, int]  # the copies that it dropped in favour of each of those
    mirrors: dict[str, int] = {}  # its dropped copies of other addresses, by the dump that now has the text, estimated
    captures_revision: str = ""  # of the set of its captures that passed the filters or opted out
    yielded: dict[str, str] = {}  # that revision of each dump whose captures it gave way to
    retired: dict[str, int] = {}  # the documents that its last run took out of each other dump
    orphans: int = 0  # copies that it dropped for documents that have left the corpus since, estimated
    orphans_of_revisions: int = 0  # those of them whose original was revised
    removals: list[str] = []  # the entries of removed.txt that it lost documents to
    minhash_scheme: dict[str, int] | None  # null without an index
    fingerprint: str  # of the settings and models
    config: dict[str, Any]
    changes: dict[str, Any] = {}  # the part of the config that differed from the defaults
    models: dict[str, str]  # checksums
    inputs: list[str]
    limit: int | None
    available_shards: int
    shards_read: int = 0

    @model_validator(mode="after")
    def _assume_mirrors(self) -> Self:
        """Where they were not counted, any copy may be one."""
        if "mirrors" not in self.model_fields_set:
            self.mirrors = dict(self.favoured)
        return self

    @classmethod
    def parse(cls, content: bytes, address: str) -> Self:
        try:
            if _Version.model_validate_json(content).format_version > FORMAT_VERSION:
                raise InputError(f"{address} was written by a newer lpdata; upgrade to read it")
            return cls.model_validate_json(content)
        except ValidationError:
            raise InputError(f"{address} is not an lpdata manifest; restore it, or choose another folder") from None

    @property
    def partial(self) -> bool:
        """A dump is partial if `--limit` left shards out."""
        return self.shards_read + len(self.unreachable) < self.available_shards

    @property
    def awaits_reconciliation(self) -> bool:
        return self.format_version < FORMAT_VERSION or (self.migrated and not self.reconciled)

    def totals(self, measure: Literal["rows", "words", "tokens", "bytes"]) -> Counter[tuple[str, str]]:
        """Sum up the corpus files by language and domain."""
        totals: Counter[tuple[str, str]] = Counter()
        for file in self.files_of("corpus").values():
            totals[file.language or "", file.domain or ""] += getattr(file, measure)
        return totals

    def funnel(self) -> list[tuple[str, int, dict[str, int]]]:
        """List each stage, with the records left after it and those that each of its rules dropped."""
        rules: dict[str, dict[str, int]] = {stage: {} for stage in self.stages}
        for name, count in Counter(self.dropped).most_common():
            stage, _, rule = name.partition("/")
            rules.setdefault(stage, {})[rule] = count
        left = self.records
        funnel = []
        for stage, counts in rules.items():
            left -= sum(counts.values())
            funnel.append((stage, left, counts))
        return funnel


class Manifest(Summary):
    shards: dict[str, CoveredShard]

    @model_validator(mode="after")
    def _count_shards(self) -> Self:
        self.shards_read = len(self.shards)
        return self

    def as_stored(self) -> bytes:
        """`read_head` relies on this indentation, and on the shards coming last."""
        return self.model_dump_json(indent=1).encode()

    def with_masked_names(self) -> Self:
        """Earlier releases stored the names of input files as they were. Common Crawl's need no masking."""
        own_files = (name for name, shard in self.shards.items() if shard.size is not None)
        names = [*own_files, *self.inputs, *self.unreachable]
        masked = dict(zip(names, mask_paths(names), strict=True))
        update = {
            "inputs": [masked[name] for name in self.inputs],
            "shards": {masked.get(name, name): shard for name, shard in self.shards.items()},
            "damaged": [masked.get(name, name) for name in self.damaged],
            "damage": {masked.get(name, name): faults for name, faults in self.damage.items()},
            "unreachable": {masked[name]: why.replace(name, masked[name]) for name, why in self.unreachable.items()},
        }
        return self.model_copy(update=update)


def read_head(manifest: BinaryIO) -> bytes:
    """Read a stored manifest up to its shards, and close the JSON there."""
    lines: list[bytes] = []
    for line in manifest:
        if line == _SHARDS_LINE:
            return b"".join([*lines, line, b"}}"])
        lines.append(line)
    return b"".join(lines)


class _Version(BaseModel):
    format_version: int

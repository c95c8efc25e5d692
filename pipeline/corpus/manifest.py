"""`dumps/NAME/manifest.json`: what a dump holds, and how it was made."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import orjson
from pydantic import BaseModel, ValidationError

from lpdata.models.support.errors import InputError

FORMAT_VERSION = 1
FileKind = Literal["corpus", "ledger", "index", "tombstones"]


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


@dataclass(slots=True)  # lighter than a model, and a crawl has 100,000
class CoveredShard:
    size: int | None
    version: str | None
    checksum: str  # of its records


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    dump: str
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
    minhash_scheme: dict[str, int] | None  # null without an index
    fingerprint: str  # of the settings and models
    config: dict[str, Any]
    models: dict[str, str]  # checksums
    inputs: list[str]
    limit: int | None
    available_shards: int
    shards: dict[str, CoveredShard]
    files: dict[str, StoredFile]  # by path within the output folder

    @classmethod
    def parse(cls, content: bytes, address: str) -> "Manifest":
        try:
            fields = orjson.loads(content)
            if fields["format_version"] > FORMAT_VERSION:
                raise InputError(f"{address} was written by a newer lpdata; upgrade to read it")
            return cls.model_validate(fields)
        except (orjson.JSONDecodeError, ValidationError, KeyError, TypeError):
            raise InputError(f"{address} is not an lpdata manifest; restore it, or choose another folder") from None

    @property
    def partial(self) -> bool:
        """Whether `--limit` left shards out."""
        return len(self.shards) + len(self.unreachable) < self.available_shards

    def files_of(self, kind: FileKind) -> dict[str, StoredFile]:
        return {path: file for path, file in self.files.items() if file.kind == kind}

    def totals(self, measure: Literal["rows", "words", "tokens", "bytes"]) -> Counter[tuple[str, str]]:
        """The corpus by language and domain."""
        totals: Counter[tuple[str, str]] = Counter()
        for file in self.files_of("corpus").values():
            totals[file.language or "", file.domain or ""] += getattr(file, measure)
        return totals

    def funnel(self) -> list[tuple[str, int, dict[str, int]]]:
        """Each stage, with the records left after it and those that each of its rules dropped."""
        rules: dict[str, dict[str, int]] = {stage: {} for stage in self.stages}
        for name, count in Counter(self.dropped).most_common():
            stage, _, rule = name.partition("/")
            rules.setdefault(stage, {})[rule] = count
        left = self.records
        return [(stage, left := left - sum(counts.values()), counts) for stage, counts in rules.items()]

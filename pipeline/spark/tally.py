"""What tasks report back. Tallies add up, and their size does not grow with the number of documents."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel, Field

from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.manifest import StoredFile

Item = TypeVar("Item")


class WorkFile(BaseModel):
    row_groups: int
    text_bytes: int  # of the documents that are still alive


class Tally(BaseModel):
    records: int = 0
    alive: int = 0  # at the end of the pass
    dropped: Counter[str] = Field(default_factory=Counter)  # by `stage/rule`
    counts: Counter[str] = Field(default_factory=Counter)  # whatever else stages count, by `stage/name`
    seconds: dict[str, float] = Field(default_factory=dict)  # by stage
    sizes: Counter[str] = Field(default_factory=Counter)  # bytes that the next pass plans by
    favoured: Counter[str] = Field(default_factory=Counter)  # copies dropped in favour of each other dump
    mirrors: Counter[str] = Field(default_factory=Counter)  # those of them at another address than their original
    yielded: Counter[str] = Field(default_factory=Counter)  # records that gave way to a capture in each other dump
    retired: Counter[str] = Field(default_factory=Counter)  # stored documents that are to leave each other dump
    overlooked: Counter[str] = Field(default_factory=Counter)  # other dumps' dropped copies that prove to be revisions
    undecided: int = 0  # copies whose fate hangs on a document in another task
    removals: set[str] = Field(default_factory=set)  # the entries of removed.txt that took something out
    removed_copies: set[str] = Field(default_factory=set)  # ids
    removed_texts: set[tuple[str, str]] = Field(default_factory=set)  # an entry, and the hashes of a text that it names
    tainted: set[str] = Field(default_factory=set)  # working files that hold a barred text
    id_sum: int = 0  # of the kept documents
    capture_sum: int = 0  # of the ids in the capture files
    input_bytes: int = 0
    shuffle_bytes: int = 0
    checksums: dict[str, str] = Field(default_factory=dict)  # by shard
    damage: dict[str, list[str]] = Field(default_factory=dict)  # by shard
    unreachable: dict[str, str] = Field(default_factory=dict)  # by shard
    refused: dict[str, str] = Field(default_factory=dict)  # by shard
    work_files: dict[str, WorkFile] = Field(default_factory=dict)  # by name
    stored_files: dict[str, StoredFile] = Field(default_factory=dict)  # by path
    insights: Insights = Field(default_factory=Insights)

    @classmethod
    def sum(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        for tally in tallies:
            total.add(tally)
        return total

    @property
    def is_complete(self) -> bool:
        return not (self.unreachable or self.refused)

    def add(self, other: "Tally") -> None:
        self.records += other.records
        self.alive += other.alive
        self.input_bytes += other.input_bytes
        self.shuffle_bytes += other.shuffle_bytes
        self.undecided += other.undecided
        self.capture_sum = (self.capture_sum + other.capture_sum) % 2**64
        self.id_sum = (self.id_sum + other.id_sum) % 2**64
        for name in ("dropped", "counts", "sizes", "favoured", "mirrors", "yielded", "retired", "overlooked"):
            getattr(self, name).update(getattr(other, name))
        for name in ("removals", "removed_copies", "removed_texts", "tainted"):
            getattr(self, name).update(getattr(other, name))
        for name in ("checksums", "damage", "unreachable", "refused", "work_files", "stored_files"):
            getattr(self, name).update(getattr(other, name))
        for stage, seconds in other.seconds.items():
            self.spend(stage, seconds)
        self.insights.add(other.insights)

    def spend(self, stage: str, seconds: float) -> None:
        self.seconds[stage] = self.seconds.get(stage, 0) + seconds

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.spend(stage, time.perf_counter() - start)

    def timed(self, stage: str, items: Iterable[Item]) -> Iterator[Item]:
        """Count the time that it takes to produce the items, but not to use them."""
        start = time.perf_counter()
        for item in items:
            self.spend(stage, time.perf_counter() - start)
            yield item
            start = time.perf_counter()

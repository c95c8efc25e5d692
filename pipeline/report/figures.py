"""The figures that a report, a card and the terminal's summary all lead with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from lpdata.pipeline.corpus.manifest import Summary

OTHER = "other"
_LANGUAGE_NAMES = {"en": "English", "ko": "Korean"}


@dataclass(frozen=True)
class Size:
    documents: int = 0
    words: int = 0
    tokens: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(self.documents + other.documents, self.words + other.words, self.tokens + other.tokens)


class Cell(NamedTuple):
    """A cell is the part of a corpus that has one language and one domain."""

    language: str
    domain: str

    @property
    def key(self) -> str:
        return f"{self.language}/{self.domain}"

    @property
    def title(self) -> str:
        return f"{_LANGUAGE_NAMES.get(self.language, self.language)} {self.domain}"


@dataclass(frozen=True)
class Holdings:
    """This is what one or more dumps hold. The domain `other` stands apart, since it is most of any crawl."""

    specialist: dict[Cell, Size]
    other: dict[Cell, Size]
    has_tokens: bool  # whether every document's tokens were counted

    @classmethod
    def of(cls, dumps: Iterable[Summary]) -> Self:
        files = [file for dump in dumps for file in dump.files_of("corpus").values() if file.rows]
        sizes: dict[Cell, Size] = {}
        for file in files:
            cell = Cell(file.language or "", file.domain or "")
            sizes[cell] = sizes.get(cell, Size()) + Size(file.rows, file.words, file.tokens)
        return cls(
            specialist={cell: sizes[cell] for cell in sorted(sizes) if cell.domain != OTHER},
            other={cell: sizes[cell] for cell in sorted(sizes) if cell.domain == OTHER},
            has_tokens=bool(files) and all(file.tokens for file in files),
        )

    @property
    def cells(self) -> dict[Cell, Size]:
        return self.specialist | self.other

    @property
    def specialist_size(self) -> Size:
        return sum(self.specialist.values(), Size())

    @property
    def other_size(self) -> Size:
        return sum(self.other.values(), Size())

    @property
    def subjects(self) -> str:
        """This names the specialist domains, as in "finance, law and medical"."""
        *most, last = sorted({cell.domain for cell in self.specialist}) or ["specialist domains"]
        return f"{', '.join(most)} and {last}" if most else last


def combined(dumps: Sequence[Summary]) -> Summary:
    """This is the latest of the dumps, with the counts of records, drops and time of them all."""
    latest = max(dumps, key=lambda dump: (dump.finished_at, dump.dump))
    dropped: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    seconds: dict[str, float] = {}
    for dump in dumps:
        dropped.update(dump.dropped)
        counts.update(dump.counts)
        for stage, spent in dump.seconds.items():
            seconds[stage] = seconds.get(stage, 0) + spent
    sums = {
        "records": sum(dump.records for dump in dumps),
        "kept": sum(dump.kept for dump in dumps),
        "dropped": dropped,
        "counts": counts,
        "seconds": seconds,
    }
    return latest.model_copy(update=sums)

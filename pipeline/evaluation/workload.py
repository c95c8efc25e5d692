"""What a run read, stored and spent, as amounts that can be scaled and added up."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lpdata.pipeline.corpus.manifest import FileKind, Summary
from lpdata.stages.pdf import Pdf

_STORED_KINDS: tuple[FileKind, ...] = ("corpus", "index", "captures", "ledger")


@dataclass(frozen=True)
class Workload:
    amounts: Mapping[str, float]
    seconds: Mapping[str, float]  # of one core, by stage

    @classmethod
    def of(cls, dump: Summary) -> "Workload":
        amounts = {
            "records": dump.records,
            "documents": dump.kept,
            "input_bytes": dump.input_bytes,
            "shuffle_bytes": dump.shuffle_bytes,
            **{f"{kind}_bytes": sum(file.bytes for file in dump.files_of(kind).values()) for kind in _STORED_KINDS},
            **{f"pdf_{name}": dump.counts.get(f"{Pdf.name}/{name}", 0) for name in ("files", "pages", "bytes")},
        }
        return cls(amounts, dump.seconds)

    def __mul__(self, factor: float) -> "Workload":
        return Workload(_scaled(self.amounts, factor), _scaled(self.seconds, factor))

    def __add__(self, other: "Workload") -> "Workload":
        return Workload(_summed([self.amounts, other.amounts]), _summed([self.seconds, other.seconds]))

    def __sub__(self, other: "Workload") -> "Workload":
        return self + other * -1


def _scaled(values: Mapping[str, float], factor: float) -> dict[str, float]:
    return {name: factor * value for name, value in values.items()}


def _summed(parts: Iterable[Mapping[str, float]]) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for part in parts:
        for name, value in part.items():
            total[name] += value
    return dict(total)

"""Insights are what the report shows beyond the manifest's counts. Their size does not grow with the corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, Field

from lpdata.pipeline.corpus.abuse import find_abuse
from lpdata.pipeline.corpus.profiles import Profile
from lpdata.pipeline.records.schema import cells_of

DROPPED_EXAMPLES = 4
KEPT_EXAMPLES = 4
PASSED_EXAMPLES = 12  # This is more than are shown, because a later rule may drop them.
COUNTED_FARMS = 200


class Example(BaseModel):
    id: str | None
    url: str | None
    language: str | None
    text: str | None  # the opening, if the page may be quoted
    value: float | None = None
    threshold: float | None = None

    @property
    def distance(self) -> float:
        if self.value is None or self.threshold is None:
            return 0
        return abs(self.value - self.threshold)


def are_abusive(examples: Sequence[Example]) -> list[bool]:
    return find_abuse([f"{unquote(example.url or '')}\n{example.text or ''}" for example in examples])


class Histogram(BaseModel):
    counts: Counter[float] = Field(default_factory=Counter)  # by the start of a bin
    threshold: float | None = None
    drops_above: bool = False  # whether the threshold is a maximum


class Insights(BaseModel):
    dropped: dict[str, list[Example]] = Field(default_factory=dict)  # by `stage/rule`, nearest to the threshold first
    passed: dict[str, list[Example]] = Field(default_factory=dict)  # likewise; once stored, only pages that were kept
    kept: dict[str, list[Example]] = Field(default_factory=dict)  # by `language/domain`
    profiles: dict[str, Profile] = Field(default_factory=dict)  # by `language/domain`
    histograms: dict[str, Histogram] = Field(default_factory=dict)  # by `score/language`
    farms: Counter[str] = Field(default_factory=Counter)  # pages dropped, by site
    confirmed: set[str] = Field(default_factory=set)  # the ids among `passed` that reached the corpus

    def add(self, other: "Insights") -> None:
        _keep_nearest(self.dropped, other.dropped, DROPPED_EXAMPLES)
        _keep_nearest(self.passed, other.passed, PASSED_EXAMPLES)
        _keep_nearest(self.kept, other.kept, KEPT_EXAMPLES)
        for cell, profile in other.profiles.items():
            self.profiles.setdefault(cell, Profile()).add(profile)
        for name, histogram in other.histograms.items():
            empty = Histogram(threshold=histogram.threshold, drops_above=histogram.drops_above)
            self.histograms.setdefault(name, empty).counts.update(histogram.counts)
        if other.farms:
            ranked = sorted((self.farms + other.farms).items(), key=lambda item: (-item[1], item[0]))
            self.farms = Counter(dict(ranked[:COUNTED_FARMS]))
        self.confirmed |= other.confirmed

    def retire(self, documents: pa.RecordBatch) -> None:
        """Stop counting and quoting corpus rows that leave the dump. They come with `language` and `domain`."""
        cells = cells_of(documents)
        for cell in self.profiles.keys() & set(cells.unique().to_pylist()):
            self.profiles[cell].subtract(Profile.of(documents.filter(pc.equal(cells, cell))))

        def is_retired(examples: list[Example]) -> list[bool]:
            ids = pa.array([example.id for example in examples], pa.string())
            return pc.is_in(ids, documents["id"]).to_pylist()

        self.forget(is_retired)

    def forget(self, is_gone: Callable[[list[Example]], Sequence[bool]]) -> None:
        """Delete examples. The function is called once, with all of them, and gives a verdict on each."""
        verdicts = iter(is_gone([example for examples in self.examples() for example in examples]))
        for examples in self.examples():
            examples[:] = [example for example in examples if not next(verdicts)]

    def examples(self) -> Iterable[list[Example]]:
        return [*self.dropped.values(), *self.passed.values(), *self.kept.values()]


def _keep_nearest(own: dict[str, list[Example]], other: dict[str, list[Example]], most: int) -> None:
    for key, examples in other.items():
        own[key] = sorted([*own.get(key, ()), *examples], key=lambda one: (one.distance, one.id or ""))[:most]

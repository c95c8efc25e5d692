"""What the report shows beyond the manifest's counts: examples, histograms and top sites, all bounded in size."""

from collections import Counter
from collections.abc import Iterable

from pydantic import BaseModel, Field

DROPPED_EXAMPLES = 4
PASSED_EXAMPLES = 12  # more than are shown, because a later rule may drop them
TOP_SITES = 200


class Example(BaseModel):
    id: str | None
    url: str | None
    language: str | None
    text: str | None  # the opening; never of a page that was dropped for its address or an opt-out
    value: float | None = None
    threshold: float | None = None

    @property
    def distance(self) -> float:
        return 0 if self.value is None or self.threshold is None else abs(self.value - self.threshold)


class Histogram(BaseModel):
    counts: Counter[float] = Field(default_factory=Counter)  # by the start of a bin
    threshold: float | None = None


class Insights(BaseModel):
    dropped: dict[str, list[Example]] = Field(default_factory=dict)  # by `stage/rule`, nearest to the threshold first
    passed: dict[str, list[Example]] = Field(default_factory=dict)  # likewise; once stored, only pages that were kept
    kept: dict[str, list[Example]] = Field(default_factory=dict)  # by `language/domain`
    histograms: dict[str, Histogram] = Field(default_factory=dict)  # by `score/language`
    sites: Counter[str] = Field(default_factory=Counter)  # kept documents
    confirmed: set[str] = Field(default_factory=set)  # the ids among `passed` that reached the corpus

    def add(self, other: "Insights") -> None:
        _keep_nearest(self.dropped, other.dropped, DROPPED_EXAMPLES)
        _keep_nearest(self.passed, other.passed, PASSED_EXAMPLES)
        _keep_nearest(self.kept, other.kept, DROPPED_EXAMPLES)
        for name, histogram in other.histograms.items():
            self.histograms.setdefault(name, Histogram(threshold=histogram.threshold)).counts.update(histogram.counts)
        if other.sites:
            self.sites = Counter(dict((self.sites + other.sites).most_common(TOP_SITES)))
        self.confirmed |= other.confirmed

    def examples(self) -> Iterable[list[Example]]:
        return [*self.dropped.values(), *self.passed.values(), *self.kept.values()]


def _keep_nearest(own: dict[str, list[Example]], other: dict[str, list[Example]], most: int) -> None:
    for key, examples in other.items():
        own[key] = sorted([*own.get(key, ()), *examples], key=lambda one: (one.distance, one.id or ""))[:most]

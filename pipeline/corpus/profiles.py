"""A profile sums up the documents of one language and domain: their sites, their scores and their PDFs."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, Field

from lpdata.pipeline.records.batches import conform

COUNTED_SITES = 300
SCORE_STEPS = 100  # Scores are summed as whole hundredths, so that the order of adding changes nothing.

_READ = pa.schema(
    {
        "site": pa.string(),
        "words": pa.int32(),
        "media_type": pa.string(),
        "quality_score": pa.float32(),
        "junk_score": pa.float32(),
    }
)


@dataclass(slots=True)
class Totals:
    documents: int = 0
    words: int = 0
    pdfs: int = 0
    scored: int = 0  # documents that the quality model judged
    quality: int = 0
    junk: int = 0

    def add(self, other: "Totals", times: int = 1) -> None:
        self.documents += times * other.documents
        self.words += times * other.words
        self.pdfs += times * other.pdfs
        self.scored += times * other.scored
        self.quality += times * other.quality
        self.junk += times * other.junk

    @property
    def mean_quality(self) -> float | None:
        return self._mean(self.quality)

    @property
    def mean_junk(self) -> float | None:
        return self._mean(self.junk)

    def _mean(self, steps: int) -> float | None:
        if self.scored <= 0:
            return None
        return min(max(steps / self.scored / SCORE_STEPS, 0), 1)


class Profile(BaseModel):
    """Only the sites with the most words are counted, so in a large corpus a site's totals are lower bounds."""

    totals: Totals = Field(default_factory=Totals)
    sites: dict[str, Totals] = Field(default_factory=dict)
    quality: Counter[int] = Field(default_factory=Counter)  # documents, by their score in hundredths

    @classmethod
    def of(cls, documents: pa.RecordBatch) -> Self:
        """This counts every site of the batch. Adding it to another profile applies the limit."""
        rows = conform(documents, _READ)
        measures = {
            "documents": pa.repeat(1, len(rows)),
            "words": rows["words"],
            "pdfs": pc.equal(rows["media_type"], "application/pdf"),
            "scored": rows["quality_score"].is_valid(),
            "quality": _in_steps(rows["quality_score"]),
            "junk": _in_steps(rows["junk_score"]),
        }
        by_site = pa.table({"site": rows["site"], **measures}).group_by("site", use_threads=False)
        profile = cls()
        for sums in by_site.aggregate([(name, "sum") for name in measures]).to_pylist():
            totals = Totals(**{name: sums[f"{name}_sum"] or 0 for name in measures})
            profile.totals.add(totals)
            if sums["site"] is not None:
                profile.sites[sums["site"]] = totals
        profile.quality.update(measures["quality"].drop_null().to_pylist())
        return profile

    def add(self, other: "Profile") -> None:
        self.totals.add(other.totals)
        self.quality += other.quality
        for site, totals in other.sites.items():
            self.sites.setdefault(site, Totals()).add(totals)
        self.sites = self.top_sites(COUNTED_SITES)

    def subtract(self, other: "Profile") -> None:
        self.totals.add(other.totals, times=-1)
        self.quality -= other.quality
        for site in self.sites.keys() & other.sites.keys():
            left = self.sites[site]
            left.add(other.sites[site], times=-1)
            if left.documents <= 0 or left.words < 0:
                del self.sites[site]

    def top_sites(self, most: int) -> dict[str, Totals]:
        """These are the sites with the most words, the largest first."""
        ranked = sorted(self.sites.items(), key=lambda item: (-item[1].words, item[0]))
        return dict(ranked[:most])


def _in_steps(scores: pa.Array) -> pa.Array:
    return pc.round(pc.multiply(scores, SCORE_STEPS)).cast(pa.int64())

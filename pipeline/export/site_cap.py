"""Limit each site to a share of its cell.

Under a limit, a site gives its best documents for as long as their total stays within it. The limit is fair if it is
at most the allowed share of what all the sites then give. Trimming one site shrinks the cell and so raises the
others' shares, which is why a limit cannot be worked out from the share alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from lpdata.pipeline.export.filling import ORDER, by_group, fill

_STEPS = 100  # The limits that are tried lie one part in this many apart.


def with_site_totals(documents: DataFrame) -> DataFrame:
    """Add `site_total`: the size of the document and of the better ones that its site has in its cell."""
    site = Window.partitionBy("group", "site").orderBy(*ORDER)
    so_far = site.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    return documents.withColumn("site_total", sql.sum("size").over(so_far))


@dataclass(frozen=True)
class SiteCap:
    documents: DataFrame  # with site totals
    share: float
    fair_limits: dict[int, dict[int, int]]  # for each cell, what it gives under each fair limit

    @classmethod
    def of(cls, documents: DataFrame, share: float) -> Self:
        step = sql.floor(sql.log1p("site_total") * _STEPS)
        steps = documents.groupBy("group", step).agg(sql.max("site_total"), sql.sum("size")).collect()
        given: dict[int, int] = {}
        fair_limits: dict[int, dict[int, int]] = {}
        for group, _, limit, size in sorted(steps):
            given[group] = given.get(group, 0) + size
            limits = fair_limits.setdefault(group, {0: 0})
            if limit <= share * given[group]:
                limits[limit] = given[group]
        return cls(documents, share, fair_limits)

    @property
    def capacities(self) -> dict[int, int]:
        """This is the most that each cell can give. It is nothing if the cell has too few sites."""
        return {group: max(limits.values()) for group, limits in self.fair_limits.items()}

    def fill(self, targets: Mapping[int, float]) -> DataFrame:
        """A cell ends a little short of its target, which may leave a site over its share. Then its limit falls."""
        limits = {group: self._limit(group, target) for group, target in targets.items()}
        while True:
            chosen = fill(self.documents.where(sql.col("site_total") <= by_group(limits)), targets)
            cells = chosen.groupBy("group").agg(sql.sum("size"), sql.max("site_total")).collect()
            lowered = {group: self._limit(group, size) for group, size, most in cells if most > self.share * size}
            if not lowered:
                return chosen
            limits |= lowered

    def _limit(self, group: int, size: float) -> int:
        return max(limit for limit in self.fair_limits[group] if limit <= self.share * size)

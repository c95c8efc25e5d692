"""Take the first rows of each group until its target is reached, without sorting the group.

A frame has the columns `group` and `size`, and is ordered by `rank`, `luck` and `position`. Ranks fall into a few
thousand buckets. The driver gets each bucket's size and finds the one in which a target is reached, and only that
bucket is sorted.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from pyspark.sql import Column, DataFrame, Row, Window
from pyspark.sql import functions as sql

RANKS = 2**40  # A score or a share of 1 spans this many ranks.
ORDER = ("rank", "luck", "position")
_BUCKET_BITS = 30


def fill(rows: DataFrame, targets: Mapping[int, float]) -> DataFrame:
    """Each group ends within one row of its target, and together they never pass the sum of the targets."""
    rows = rows.where(sql.col("group").isin(list(targets)))
    bucket = sql.shiftright("rank", _BUCKET_BITS)
    buckets = rows.groupBy("group", bucket.alias("bucket")).agg(sql.sum("size")).collect()
    taken: Counter[int] = Counter()
    last_buckets: dict[int, int] = {}
    for group, number, size in sorted(buckets):
        if group in last_buckets:
            continue
        if taken[group] + size <= targets[group]:
            taken[group] += size
        else:
            last_buckets[group] = number
    if not last_buckets:
        return rows

    borderline = _first_past_target(rows.where(bucket == by_group(last_buckets)), taken, targets)
    for row in borderline:
        taken[row.group] = row.reached - row.size
    spare = round(sum(targets.values())) - taken.total()
    ends = {}
    # What the groups leave over goes to the rows that came nearest to fitting.
    for row in sorted(borderline, key=lambda row: ((row.reached - targets[row.group]) / row.size, row.group)):
        first_left_out = row.position
        if row.size <= spare:
            spare -= row.size
            first_left_out += 1
        ends[row.group] = [row.rank, row.luck, first_left_out]
    end = by_group({group: sql.array(*(sql.lit(part).cast("long") for part in key)) for group, key in ends.items()})
    return rows.where(end.isNull() | (sql.array(*ORDER) < end))


def _first_past_target(rows: DataFrame, taken: Mapping[int, int], targets: Mapping[int, float]) -> list[Row]:
    """Return the first row of each group that does not fit, with the size that it would bring the group to."""
    so_far = Window.partitionBy("group").orderBy(*ORDER).rowsBetween(Window.unboundedPreceding, Window.currentRow)
    reached = sql.col("reached")
    target = by_group(targets)
    already_taken = by_group({group: taken[group] for group in targets})
    rows = rows.withColumn("reached", already_taken + sql.sum("size").over(so_far))
    return rows.where((reached > target) & (reached - sql.col("size") <= target)).collect()


def by_group(values: Mapping[int, Any]) -> Column:
    """Return each row's value by its group, or null if the group has none."""
    value = sql.when(sql.lit(False), None)
    for group, own in values.items():
        value = value.when(sql.col("group") == group, own)
    return value


def sizes_of(rows: DataFrame) -> dict[int, int]:
    return dict(sorted(rows.groupBy("group").agg(sql.sum("size")).collect()))

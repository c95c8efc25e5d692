"""Set whole sites aside for validation, so that a model is never tested on a site that it was trained on."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from lpdata.models.support.errors import InputError
from lpdata.pipeline.export.filling import RANKS, by_group, fill, sizes_of

TRAIN = "train"
VALIDATION = "validation"
_LARGE = 0.25  # A site with more than this share of its cell's validation text would stand for too much of it.


def with_splits(documents: DataFrame, share: float) -> DataFrame:
    """Add the column `split`. Each cell's sites are drawn at random, except that its large ones come last."""
    if not share:
        return documents.withColumn("split", sql.lit(TRAIN))
    sites = _sites_of(documents)
    sizes = sizes_of(sites)
    targets = {group: share * size for group, size in sizes.items()}
    size = sql.col("size")
    rank_by_size = (RANKS * (1 + size / by_group(sizes))).cast("long")
    rank = sql.when(size > _LARGE * by_group(targets), rank_by_size).otherwise(sql.pmod("site", RANKS))
    sites = sites.withColumns({"rank": rank, "luck": sql.col("site"), "position": sql.lit(0).cast("long")})
    drawn = fill(sites, targets)
    if drawn.isEmpty():
        smallest = sites.orderBy("size", "site").take(2)
        if len(smallest) < 2:
            raise InputError("all the chosen documents are from one site, so export them without a validation split")
        drawn = sites.where(sql.col("site") == smallest[0].site)
    marks = drawn.select("site", sql.lit(VALIDATION).alias("split"))
    return documents.join(marks, "site", "left").fillna({"split": TRAIN})


def _sites_of(documents: DataFrame) -> DataFrame:
    """A site may have documents in several cells. It is counted in the one in which it has most."""
    parts = documents.groupBy("site", "group").agg(sql.sum("size").alias("part"))
    main_cell = sql.max(sql.struct("part", "group"))["group"]
    return parts.groupBy("site").agg(main_cell.alias("group"), sql.sum("part").alias("size"))

"""All that lpdata asks of Spark: to schedule tasks, and to shuffle rows between them."""

from lpdata.pipeline.spark.engine import Engine, Phase, addressed

__all__ = ["Engine", "Phase", "addressed"]

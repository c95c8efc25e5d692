"""All that lpdata asks of Spark: to schedule tasks, and to shuffle rows between them."""

from lpdata.pipeline.spark.engine import Engine
from lpdata.pipeline.spark.phases import Batches, Phase, Runner, addressed

__all__ = ["Batches", "Engine", "Phase", "Runner", "addressed"]

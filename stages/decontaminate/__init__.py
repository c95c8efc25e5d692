"""Keep the text of benchmarks out of the corpus."""

from lpdata.stages.decontaminate.stage import Decontaminate, DecontaminateSettings

__all__ = ["Decontaminate", "DecontaminateSettings"]

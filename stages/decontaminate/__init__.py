"""Keep the text of benchmarks out of the corpus."""

from stages.decontaminate.stage import Decontaminate, DecontaminateSettings

__all__ = ["Decontaminate", "DecontaminateSettings"]

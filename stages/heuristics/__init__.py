"""The Gopher, C4 and FineWeb rules, with a threshold for each language."""

from lpdata.stages.heuristics.notices import Notices
from lpdata.stages.heuristics.settings import HeuristicsSettings
from lpdata.stages.heuristics.stage import Heuristics

__all__ = ["Heuristics", "HeuristicsSettings", "Notices"]

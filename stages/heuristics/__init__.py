"""The Gopher, C4 and FineWeb rules, with a threshold for each language."""

from stages.heuristics.notices import Notices
from stages.heuristics.settings import HeuristicsSettings
from stages.heuristics.stage import Heuristics

__all__ = ["Heuristics", "HeuristicsSettings", "Notices"]

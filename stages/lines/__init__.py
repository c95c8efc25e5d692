"""Line dedup within a site."""

from stages.lines.stage import Lines, LinesSettings

__all__ = ["Lines", "LinesSettings"]

"""Line dedup within a site."""

from lpdata.stages.lines.stage import Lines, LinesSettings

__all__ = ["Lines", "LinesSettings"]

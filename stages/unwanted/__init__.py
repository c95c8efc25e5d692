"""Drop error pages, paywall stubs, and adult and gambling pages, by their text."""

from lpdata.stages.unwanted.stage import Unwanted, UnwantedSettings

__all__ = ["Unwanted", "UnwantedSettings"]

"""The URL filter: blocklists and word rules."""

from lpdata.stages.url.stage import UrlFilter, UrlFilterSettings

__all__ = ["UrlFilter", "UrlFilterSettings"]

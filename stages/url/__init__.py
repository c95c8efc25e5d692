"""The URL filter: blocklists and word rules."""

from stages.url.stage import UrlFilter, UrlFilterSettings

__all__ = ["UrlFilter", "UrlFilterSettings"]

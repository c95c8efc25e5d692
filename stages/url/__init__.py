"""The URL filter: blocklists and word rules."""

from stages.sites import AddressList
from stages.url.stage import UrlFilter, UrlFilterSettings

__all__ = ["AddressList", "UrlFilter", "UrlFilterSettings"]

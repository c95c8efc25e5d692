"""Why a page gives no text."""

from typing import NamedTuple

REASONS = ("empty", "binary", "too_large", "too_deep", "too_many_attributes", "too_many_tags")


class Refusal(Exception):
    """A page cannot be read. The argument is one of `REASONS`."""


class Limits(NamedTuple):
    max_bytes: int
    max_depth: int
    max_attributes: int
    max_tags: int

"""Clean finance, law and medical corpora from Common Crawl.

This package holds the public API. Each name is imported on first use, so that `lpdata --help` stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lpdata.models.support.errors import InputError, LpdataError
    from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage, at_least, at_most

__all__ = ["Asset", "Check", "InputError", "LpdataError", "Outcome", "Settings", "Stage", "at_least", "at_most"]

_NAMES_BY_MODULE = {
    "lpdata.models.support.errors": ("InputError", "LpdataError"),
    "lpdata.stages.base": ("Asset", "Check", "Outcome", "Settings", "Stage", "at_least", "at_most"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'lpdata' has no attribute {name!r}")

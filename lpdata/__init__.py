"""Clean finance, law and medical corpora from Common Crawl.

This package holds the public API. Each name is imported on first use, so that `lpdata --help` stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Asset",
    "Check",
    "ExportManifest",
    "InputError",
    "LpdataError",
    "Manifest",
    "Outcome",
    "Page",
    "Settings",
    "Stage",
    "at_least",
    "at_most",
    "export",
    "extract",
    "run",
    "score",
]

if TYPE_CHECKING:
    from lpdata.api import export, extract, run, score
    from lpdata.models.support.errors import InputError, LpdataError
    from lpdata.pipeline.corpus.manifest import Manifest
    from lpdata.pipeline.export import ExportManifest
    from lpdata.pipeline.scoring.pages import Page
    from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage, at_least, at_most
else:  # A type checker that saw `__getattr__` would accept any misspelt name.
    _NAMES_BY_MODULE = {
        "lpdata.api": ("export", "extract", "run", "score"),
        "lpdata.models.support.errors": ("InputError", "LpdataError"),
        "lpdata.pipeline.corpus.manifest": ("Manifest",),
        "lpdata.pipeline.export": ("ExportManifest",),
        "lpdata.pipeline.scoring.pages": ("Page",),
        "lpdata.stages.base": ("Asset", "Check", "Outcome", "Settings", "Stage", "at_least", "at_most"),
    }

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'lpdata' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

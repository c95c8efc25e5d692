"""Turn a corpus into a training set. `job.py` has the steps, and `selection.py` decides what is taken."""

from lpdata.pipeline.export.job import export
from lpdata.pipeline.export.manifest import ExportManifest
from lpdata.pipeline.export.settings import ExportSettings

__all__ = ["ExportManifest", "ExportSettings", "export"]

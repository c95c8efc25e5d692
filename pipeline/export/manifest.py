"""An export's `manifest.json` says what it holds, and how to make it again."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from lpdata.pipeline.export.settings import ExportSettings
from lpdata.pipeline.report.figures import Size


class ExportedFile(BaseModel):
    split: str
    documents: int
    bytes: int


class ExportManifest(BaseModel):
    export_format: Literal[1] = 1
    lpdata_version: str
    finished_at: datetime
    settings: ExportSettings
    corpus_revision: str  # It changes whenever a document enters the corpus, leaves it or is scored anew.
    dumps: dict[str, str]  # the revision of each
    documents: int
    words: int
    tokens: int  # This is 0 unless the corpus has token counts.
    splits: dict[str, dict[str, Size]]  # by split, and then by `language/domain`
    warnings: list[str]
    files: dict[str, ExportedFile]  # by path within the export's folder

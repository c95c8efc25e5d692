"""The domain stages share their models, and read a batch in the same way."""

from collections.abc import Sequence

import pyarrow as pa

from lpdata.models.domain import KIND
from lpdata.models.domain.model import Documents, DomainModel
from lpdata.stages.base import load_models
from lpdata.stages.domain.settings import DomainSettings
from lpdata.stages.support.sites.parts import UrlParts


def documents_of(rows: pa.RecordBatch) -> Documents:
    """The `title` and the `url` may be missing."""
    return Documents(rows["text"], optional(rows, "title"), *UrlParts.of(optional(rows, "url")))


def optional(rows: pa.RecordBatch, name: str) -> pa.Array:
    return rows[name].cast(pa.string()) if name in rows.schema.names else pa.nulls(len(rows), pa.string())


def domain_models(settings: DomainSettings, languages: Sequence[str]) -> dict[str, DomainModel]:
    return load_models(KIND, settings.models, languages, DomainModel.load)

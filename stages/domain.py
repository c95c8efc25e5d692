"""Sort documents into finance, law, medical and other, or into the domains of the user's own models."""

from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
import pyarrow as pa
from pydantic import Field

from lpdata.models.domain import KIND, OTHER
from lpdata.models.support.classifier import Classifier
from lpdata.models.support.errors import InputError
from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage, by_language, load_models


class DomainSettings(Settings):
    models: dict[str, Asset | None] = {"en": "bundled:domain-en", "ko": "bundled:domain-ko"}
    """Each kept language needs a model. With null, all of a language's documents are filed under `other`."""

    keep: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """Only these domains are written, such as [finance, law, medical]. With null, every domain is, `other` too."""


class Domain(Stage[DomainSettings]):
    name = "domain"
    columns: ClassVar = {"domain": pa.string(), "domain_score": pa.float32()}

    @cached_property
    def _models(self) -> dict[str, Classifier]:
        return load_models(KIND, self.settings.models, self.languages, partial(Classifier.load, kind=KIND))

    def prepare(self, cache: Path) -> DomainSettings:
        known = {OTHER}.union(*(model.labels for model in self._models.values()))
        if missing := [domain for domain in self.settings.keep or () if domain not in known]:
            raise InputError(f"domain.keep names {missing[0]}, but the models know only {', '.join(sorted(known))}")
        return self.settings

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        domains, scores = np.full(len(documents), OTHER, object), np.full(len(documents), np.nan, np.float32)
        for language, rows in by_language(documents):
            if model := self._models.get(language):
                domains[rows], scores[rows] = model.best(documents["text"].take(rows), OTHER)
        keep = self.settings.keep
        checks = [] if keep is None else [Check("other_domain", ~np.isin(domains, keep), scores)]
        columns = {"domain": pa.array(domains, pa.string()), "domain_score": pa.array(scores, mask=np.isnan(scores))}
        return Outcome(checks, columns)

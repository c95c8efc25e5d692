"""File each document under its likeliest domain, and drop those of the domains that are not kept."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.domain import OTHER
from lpdata.models.domain.model import DomainModel
from lpdata.models.support.classifier import Probabilities
from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import locate
from lpdata.stages.base import Check, Outcome, Stage, by_language
from lpdata.stages.domain.evidence import documents_of, domain_models
from lpdata.stages.domain.settings import EVERY_DOMAIN, DomainSettings
from lpdata.stages.domain.sites import PROBABILITIES

Verdicts = tuple[NDArray[np.object_], Probabilities]
"""Each document has a domain and a score."""


class Domain(Stage[DomainSettings]):
    name = "domain"
    columns: ClassVar = {"domain": pa.string(), "domain_score": pa.float32()}
    depends_on: ClassVar = {"models", "added", "keep", "min_score"}

    @cached_property
    def _models(self) -> dict[str, DomainModel]:
        return domain_models(self.settings, self.languages)

    @cached_property
    def _added(self) -> dict[str, list[DomainModel]]:
        names = {language: self.settings.added.get(language, ()) for language in self.languages}
        return {language: [DomainModel.load(locate(name)) for name in names[language]] for language in names}

    def prepare(self, cache: Path) -> DomainSettings:
        for language in self.settings.added:
            if language not in self.languages:
                raise InputError(
                    f"domain.added.{language} names no kept language; use one of {', '.join(self.languages)}"
                )
        added = [model for models in self._added.values() for model in models]
        known = {OTHER}.union(*(model.labels for model in (*self._models.values(), *added)))
        _check_domains("keep", set(self.settings.keep or ()), known)
        _check_domains("min_score", set(self.settings.min_score) - {EVERY_DOMAIN}, known - {OTHER})
        return self.settings

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        domains = np.full(len(documents), OTHER, object)
        scores = np.full(len(documents), np.nan, np.float32)
        for language, rows in by_language(documents):
            if language in self._models:
                model = self._models[language]
                domains[rows], scores[rows] = self._verdicts(model, _probabilities(model, documents, rows))
            for model in self._added.get(language, ()):
                claims, certainty = self._verdicts(model, model.predict(documents_of(documents).take(rows)))
                taken = (claims != OTHER) & ((domains[rows] == OTHER) | (certainty > scores[rows]))
                domains[rows[taken]] = claims[taken]
                scores[rows[taken]] = certainty[taken]
        keep = self.settings.keep
        checks = [] if keep is None else [Check("other_domain", ~np.isin(domains, keep), scores)]
        columns = {"domain": pa.array(domains, pa.string()), "domain_score": pa.array(scores, mask=np.isnan(scores))}
        return Outcome(checks, columns)

    def _verdicts(self, model: DomainModel, probabilities: Probabilities) -> Verdicts:
        labels = np.array(model.labels, object)
        default = self.settings.min_score.get(EVERY_DOMAIN, 0)
        least = np.array([self.settings.min_score.get(label, default) for label in labels])
        best = probabilities.argmax(axis=1)
        scores = probabilities.max(axis=1)
        is_sure = (scores > 0) & (scores >= least[best])
        as_other = probabilities[:, labels == OTHER].sum(axis=1)
        return np.where(is_sure, labels[best], OTHER), np.where(is_sure, scores, as_other)


def _probabilities(model: DomainModel, documents: pa.RecordBatch, rows: NDArray[np.intp]) -> Probabilities:
    """In a run, `SiteDomain` has given them already."""
    if PROBABILITIES in documents.schema.names:
        given = documents[PROBABILITIES].take(rows)
        if not given.null_count:
            return given.flatten().to_numpy().reshape(len(rows), len(model.labels))
    return model.predict(documents_of(documents).take(rows))


def _check_domains(key: str, named: set[str], known: set[str]) -> None:
    if not named <= known:
        raise InputError(f"domain.{key} names {min(named - known)}, but it can name only {', '.join(sorted(known))}")

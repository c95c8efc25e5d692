"""Drop the pages that are plainly in none of the kept domains, before the costly steps."""

from abc import abstractmethod
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.domain.model import DomainModel, Floats
from lpdata.models.early_look import KIND
from lpdata.models.early_look.model import Judge, Pages, rows_by_width
from lpdata.models.early_look.skimming import skim
from lpdata.models.support.folder import BUNDLED, checksum, locate
from lpdata.stages.base import Check, Mask, Outcome, Stage, at_least, at_most
from lpdata.stages.domain.evidence import documents_of, domain_models, optional
from lpdata.stages.domain.settings import SITE_WEIGHT, DomainSettings
from lpdata.stages.optout import MAY_OPT_OUT
from lpdata.stages.support.sites.parts import UrlParts

DOMAINS = {"finance", "law", "medical"}

MOST_LEAD = 0.6
"""A site's other pages can make up a lead of 0.43. The rest is a margin for the lines that cleaning removes."""


class _Look(Stage[DomainSettings]):
    """Whatever a look cannot judge passes: PDFs, rows of text, and pages that may opt out."""

    name = "domain"

    @cached_property
    def _judge(self) -> Judge:
        return Judge.load(BUNDLED / KIND)

    @cached_property
    def _is_active(self) -> bool:
        """The stage vouches only for the bundled domains, as the models that it was fitted to would file them."""
        settings = self.settings
        if not (settings.early_look and settings.keep and set(settings.keep) <= DOMAINS):
            return False
        if any(settings.added.values()) or settings.site_weight > SITE_WEIGHT:
            return False
        models = {language: settings.models.get(language) for language in self.languages}
        return all(name and _checksum_of(name) == self._judge.domain_models.get(code) for code, name in models.items())

    @cached_property
    def _models(self) -> dict[str, DomainModel]:
        return domain_models(self.settings, self.languages)

    def decisive_settings(self) -> Any:
        """No other setting of the section makes a run extract again."""
        if not self._is_active:
            return None
        return sorted(set(self.settings.keep or ())), sorted(self.languages), asdict(self._judge)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        if not self._is_active:
            return Outcome()
        is_html = pc.equal(optional(documents, "media_type"), "text/html").fill_null(True)
        is_page = pc.and_(documents["payload"].is_valid(), is_html).to_numpy(zero_copy_only=False)
        rows = np.flatnonzero(is_page & ~_may_opt_out(optional(documents, "directives")))
        return Outcome([self._check(documents, rows)])

    @abstractmethod
    def _check(self, documents: pa.RecordBatch, rows: NDArray[np.intp]) -> Check:
        """Judge the documents at these positions, and let the others pass."""

    def _is_kept(self, model: DomainModel) -> Mask:
        return np.isin(model.labels, self.settings.keep or ())


class EarlyLook(_Look):
    """This look skims the raw page, to spare the parser. A page that cannot be skimmed passes."""

    def _check(self, documents: pa.RecordBatch, rows: NDArray[np.intp]) -> Check:
        promise = np.full(len(documents), np.nan)
        if len(rows):
            promise[rows] = self._promise(documents["payload"].take(rows), optional(documents, "url").take(rows))
        return at_least("early_look", promise, 0)

    def _promise(self, payloads: pa.DictionaryArray, urls: pa.Array) -> Floats:
        """Give each page's best promise in any kept language and domain, or NaN if it must pass unjudged."""
        skimmed = skim(payloads)
        pages = Pages.of(skimmed, *UrlParts.of(urls))
        best = np.full(len(urls), np.nan)
        for language, rows in pages.rows_by_language().items():
            if language in self._models and len(rows):
                model = self._models[language]
                promise = self._judge.promise(language, model, pages.take(rows))
                best[rows] = np.fmax(best[rows], promise[:, self._is_kept(model)].max(axis=1))
        failing = np.flatnonzero(best < 0)
        best[failing[_may_opt_out(skimmed.meta_tags.take(failing))]] = np.nan
        return best


class SecondLook(_Look):
    """This look reads the extracted text, to spare the filters, the working files and the shuffles."""

    def _check(self, documents: pa.RecordBatch, rows: NDArray[np.intp]) -> Check:
        """A page's lead is how far the likeliest unwanted domain is ahead of the likeliest kept one."""
        leads = np.full(len(documents), np.nan)
        pages = documents_of(documents)
        for language, places in rows_by_width(pages.texts.take(rows)).items():
            if language in self._models and len(places):
                model = self._models[language]
                judged = rows[places]
                probabilities = model.predict(pages.take(judged))
                is_kept = self._is_kept(model)
                lead = probabilities[:, ~is_kept].max(axis=1) - probabilities[:, is_kept].max(axis=1)
                leads[judged] = np.fmin(leads[judged], lead)
        return at_most("second_look", leads, MOST_LEAD)


def _may_opt_out(directives: pa.Array) -> Mask:
    """Such a page must reach the opt-out stage, which retires the copies that earlier dumps stored."""
    found = pc.match_substring_regex(directives, MAY_OPT_OUT, ignore_case=True)
    return np.asarray(found.fill_null(False))


def _checksum_of(model: str) -> str:
    """In the settings that `decisive_settings` sees, each model's name has been replaced by its checksum already."""
    return checksum(locate(model)) if locate(model).is_dir() else model

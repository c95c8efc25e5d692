"""Score what each document is worth, and drop junk and the pages of content farms."""

import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from lpdata.models.quality.model import Floats, QualityModel
from lpdata.stages.base import (
    Asset,
    Outcome,
    Settings,
    Stage,
    at_least,
    at_most,
    by_language,
    for_language,
    load_models,
)
from lpdata.stages.support.body import split_body
from lpdata.stages.support.farms import FarmSettings, Margins, check_farms
from lpdata.stages.support.schedules import LEAST_SHARE_OF_FIGURES

Probability = Annotated[float, Field(ge=0, le=1)]

# Models from lpdata 0.1 carry no threshold, and were used with these.
MAX_JUNK_OF_OLD_MODELS = {"default": 0.5, "en": 0.1, "ko": 0.2}


class QualitySettings(Settings):
    models: dict[str, Asset | None] = {"en": "bundled:quality-en", "ko": "bundled:quality-ko"}
    """Each kept language needs a model. With null, a language's documents are kept unscored."""

    max_junk: dict[str, Probability | None] = {"default": None, "en": None, "ko": None}
    """This drops spam, word salad and keyword stuffing. Scores differ from model to model, so null takes the threshold
    stored in the model. docs/models/quality.md shows what each value keeps."""

    min_score: dict[str, Probability] = {"default": 0.0}
    """Scores compare best within a domain, so it is better to sort the corpus by `quality_score` than to cut here."""

    farms: FarmSettings = FarmSettings()
    """A site whose pages are mostly junk or mass-produced is dropped. This needs a model that was shown farms."""


class Quality(Stage[QualitySettings]):
    """It judges a site too when the batch holds the site's whole `site_group`, as in a run but not in `lpdata score`.

    The rules share one stage so that the pages which are junk still count against their site.
    """

    name = "quality"
    columns: ClassVar = {"quality_score": pa.float32(), "junk_score": pa.float32()}

    def prepare(self, cache: Path) -> QualitySettings:
        _ = self._models
        return self.settings

    @cached_property
    def _models(self) -> dict[str, QualityModel]:
        return load_models(self.name, self.settings.models, self.languages, QualityModel.load)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        score, junk, min_score, max_junk = np.full((4, len(documents)), np.nan, np.float32)
        margins = Margins(*np.full((2, len(documents)), np.nan))
        for language, rows in by_language(documents):
            model = self._models.get(language)
            if model is None:
                continue
            texts = documents["text"].take(rows)
            verdict = model.predict(texts)
            threshold = self._max_junk(language, model)
            score[rows] = verdict.score
            rescored = _junk_without_figures(model, texts, verdict.junk, threshold)
            junk[rows] = rescored
            min_score[rows] = for_language(self.settings.min_score, language)
            max_junk[rows] = threshold
            if model.max_farm is not None:
                margins.junk[rows] = _margin(rescored, threshold)
                margins.farm[rows] = _margin(verdict.farm, model.max_farm)
        checks = [
            at_most("max_junk", junk, max_junk),
            check_farms(documents, margins, self.settings.farms),
            at_least("min_score", score, min_score),
        ]
        columns = {"quality_score": score, "junk_score": junk}
        return Outcome(checks, {name: pa.array(values, mask=np.isnan(values)) for name, values in columns.items()})

    def _max_junk(self, language: str, model: QualityModel) -> float:
        configured = for_language(self.settings.max_junk, language)
        if configured is not None:
            return configured
        return for_language(MAX_JUNK_OF_OLD_MODELS, language) if model.max_junk is None else model.max_junk


def _junk_without_figures(model: QualityModel, texts: pa.Array, junk: Floats, threshold: float) -> Floats:
    """Doses and prices look like spam, so a suspect that is mostly figures is scored again by its prose alone."""
    suspects = np.flatnonzero(junk > threshold)
    body, aside, _ = split_body(texts.take(suspects))
    is_mostly_aside = pc.binary_length(aside).to_numpy() > pc.binary_length(body).to_numpy()
    rescored = junk.copy()
    for place in np.flatnonzero(is_mostly_aside):
        if _share_of_figures(aside[place].as_py()) >= LEAST_SHARE_OF_FIGURES:
            row = suspects[place]
            rescored[row] = min(junk[row], model.predict(body.slice(place, 1)).junk[0])
    return rescored


def _share_of_figures(text: str) -> float:
    words = re.findall(r"\w\S*", text)
    return sum(word[0].isdigit() for word in words) / max(len(words), 1)


def _margin(probabilities: Floats, threshold: float) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):  # A probability of 0 or 1 has infinite log-odds.
        return np.log(probabilities * (1 - threshold)) - np.log((1 - probabilities) * threshold)

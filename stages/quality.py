"""Score how informative each document is, and drop junk."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
import pyarrow as pa
from pydantic import Field

from lpdata.models.quality.model import QualityModel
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

Probability = Annotated[float, Field(ge=0, le=1)]


class QualitySettings(Settings):
    models: dict[str, Asset | None] = {"en": "bundled:quality-en", "ko": "bundled:quality-ko"}
    """Each kept language needs a model. With null, a language's documents are kept unscored."""

    max_junk: dict[str, Probability] = {"default": 0.5, "en": 0.1, "ko": 0.2}
    """This drops spam, word salad and keyword stuffing. docs/models/quality.md shows what each value keeps."""

    min_score: dict[str, Probability] = {"default": 0.0}
    """The score favours teaching text, so a cut on it costs annual reports and judgments first."""


class Quality(Stage[QualitySettings]):
    name = "quality"
    columns: ClassVar = {"quality_score": pa.float32()}

    def prepare(self, cache: Path) -> QualitySettings:
        _ = self._models
        return self.settings

    @cached_property
    def _models(self) -> dict[str, QualityModel]:
        return load_models(self.name, self.settings.models, self.languages, QualityModel.load)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        score, junk, min_score, max_junk = np.full((4, len(documents)), np.nan, np.float32)
        for language, rows in by_language(documents):
            if model := self._models.get(language):
                score[rows], junk[rows] = model.predict(documents["text"].take(rows))
                min_score[rows] = for_language(self.settings.min_score, language)
                max_junk[rows] = for_language(self.settings.max_junk, language)
        checks = [at_most("max_junk", junk, max_junk), at_least("min_score", score, min_score)]
        return Outcome(checks, {"quality_score": pa.array(score, mask=np.isnan(score))})

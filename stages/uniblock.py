"""Drop text whose mix of Unicode blocks is unlike clean text of its language."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
import pyarrow as pa

from lpdata.models.uniblock import UniblockModel
from lpdata.models.uniblock.blocks import Floats
from lpdata.stages.base import Asset, Outcome, Settings, Stage, at_least, by_language, for_language, load_models
from lpdata.stages.support.body import split_body
from lpdata.stages.support.schedules import are_schedules, without_figures


class UniblockSettings(Settings):
    models: dict[str, Asset | None] = {"en": "bundled:uniblock-en", "ko": "bundled:uniblock-ko"}
    """Each kept language needs a folder from `lpdata train uniblock`. With null, the language is not scored."""

    min_score: dict[str, float | None] = {"default": None, "en": None, "ko": None}
    """Log-likelihoods differ in scale from model to model, so null takes the threshold stored in the model, which keeps
    99.9% of its held-out clean text."""


class Uniblock(Stage[UniblockSettings]):
    name = "uniblock"
    columns: ClassVar = {"uniblock_score": pa.float32()}

    def prepare(self, cache: Path) -> UniblockSettings:
        _ = self._models
        return self.settings

    @cached_property
    def _models(self) -> dict[str, UniblockModel]:
        return load_models(self.name, self.settings.models, self.languages, UniblockModel.load)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        scores, thresholds = np.full((2, len(documents)), np.nan, np.float32)
        for language, rows in by_language(documents):
            model = self._models.get(language)
            if model is None:
                continue
            configured = for_language(self.settings.min_score, language)
            threshold = model.min_score if configured is None else configured
            scores[rows] = _scores(model, documents["text"].take(rows), threshold)
            thresholds[rows] = threshold
        column = pa.array(scores, mask=np.isnan(scores))
        return Outcome([at_least("min_score", scores, thresholds)], {"uniblock_score": column})


def _scores(model: UniblockModel, texts: pa.Array, threshold: float) -> Floats:
    """Tables, markup and padding can sink a good text, so one that falls short is scored again without them."""
    scores = model.predict(texts)
    low = np.flatnonzero(scores < threshold)
    scores[low] = np.maximum(scores[low], model.predict(split_body(texts.take(low)).body))
    low = low[scores[low] < threshold]
    schedules = low[are_schedules(texts.take(low))]
    scores[schedules] = np.maximum(scores[schedules], model.predict(without_figures(texts.take(schedules))))
    return scores

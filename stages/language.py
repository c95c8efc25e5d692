"""Keep the documents in the configured languages."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from lpdata.models import language
from lpdata.models.support.classifier import Classifier, Probabilities
from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import locate
from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage, at_least

Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")]  # it becomes a folder's name

SURE = 0.95  # A second look must reach this score.


class LanguageSettings(Settings):
    keep: tuple[Code, ...] = Field(default=("en", "ko"), min_length=1)
    """Documents in these languages are kept. The codes are the model's labels."""

    model: Asset = "bundled:language"
    """This may also name a folder from `lpdata train language`, any fastText file, or hf://OWNER/NAME."""

    aliases: dict[str, Code] = {"eng_Latn": "en", "kor_Hang": "ko"}
    """These rename a model's labels. The defaults cover the names in GlotLID and NLLB."""

    min_score: float = Field(default=0.65, ge=0, le=1)
    """A document is dropped if the model is less sure of its language. The default is FineWeb's."""

    trust_cld2: bool = True
    """A page is not parsed if Common Crawl's detector, CLD2, was sure of its languages and found no kept one."""

    cld2_languages: tuple[Code, ...] = ("en", "ko", "de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "zh")
    """CLD2 is trusted only while every kept language stands here, since it lacks some and names others differently."""


class Language(Stage[LanguageSettings]):
    name = "language"
    columns: ClassVar = {"language": pa.string(), "language_score": pa.float32()}

    @cached_property
    def _model(self) -> Classifier:
        return language.load(locate(self.settings.model))

    def prepare(self, cache: Path) -> LanguageSettings:
        known = sorted({self._code(label) for label in self._model.labels})
        missing = [code for code in self.settings.keep if code not in known]
        if missing:
            raise InputError(
                f"language.keep names {missing[0]}, which {self.settings.model} does not know; use one of its labels "
                f"({', '.join(known[:100])}), or rename one in language.aliases"
            )
        return self.settings

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        codes, scores = self._identify(documents["text"])
        checks = [
            Check("other_language", np.array([code not in self.settings.keep for code in codes], np.bool_), scores),
            at_least("low_score", scores, self.settings.min_score),
        ]
        return Outcome(checks, {"language": pa.array(codes, pa.string()), "language_score": pa.array(scores)})

    def _identify(self, texts: pa.Array) -> tuple[list[str], Probabilities]:
        """Only a doubtful text gets a second look, which counts only if it is sure of a kept language."""
        labels, scores = self._model.best(texts, language.UNKNOWN)
        codes = [self._code(label) for label in labels.to_pylist()]
        doubtful = np.flatnonzero(scores < self.settings.min_score)
        if not len(doubtful):
            return codes, scores
        second_labels, second_scores = language.second_look(self._model, texts.take(doubtful))
        for row, label, score in zip(doubtful, second_labels.to_pylist(), second_scores, strict=True):
            if self._code(label) in self.settings.keep and score >= max(SURE, scores[row]):
                codes[row] = self._code(label)
                scores[row] = score
        return codes, scores

    def _code(self, label: str) -> str:
        return self.settings.aliases.get(label, label)


class CrawlerLanguage(Stage[LanguageSettings]):
    """This stage spares extraction for a page in which the crawler's own detector found none of the kept languages."""

    name = "language"
    depends_on: ClassVar = {"keep", "trust_cld2", "cld2_languages"}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        keep = self.settings.keep
        if not (self.settings.trust_cld2 and set(keep) <= set(self.settings.cld2_languages)):
            return Outcome()
        wanted = pc.match_substring_regex(documents["cld2"], f"(^|,)({'|'.join(keep)})(,|$)")
        return Outcome([Check("cld2", ~wanted.fill_null(True).to_numpy(zero_copy_only=False))])

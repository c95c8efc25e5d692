"""What runs in place of a stage that is turned off, where the rest of the pipeline needs its columns."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.text import split_words
from lpdata.stages.base import Check, Outcome, Settings, Stage
from lpdata.stages.domain import Domain
from lpdata.stages.extract import Extract
from lpdata.stages.heuristics import Heuristics
from lpdata.stages.language import Language
from lpdata.stages.pdf import Pdf
from lpdata.stages.support.sites import sites_of
from lpdata.stages.url import UrlFilter


class Sites(Stage[Settings]):
    name = UrlFilter.name
    depends_on: ClassVar = set()

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome(columns={"site": sites_of(documents["url"])})


class TextOnly(Stage[Settings]):
    name = Extract.name
    depends_on: ClassVar = set()

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome([Check("turned_off", documents["text"].is_null().to_numpy(zero_copy_only=False))])


class NoPdfs(Stage[Settings]):
    name = Pdf.name
    depends_on: ClassVar = set()

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_pdf = pc.equal(documents["media_type"], "application/pdf").fill_null(False)
        return Outcome(
            [Check("turned_off", pc.and_(is_pdf, documents["text"].is_null()).to_numpy(zero_copy_only=False))]
        )


class AssumedLanguage(Stage[Settings]):
    """Where one language is configured, the text is taken to be in it."""

    name = Language.name

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        language = self.languages[0] if len(self.languages) == 1 else "und"
        return Outcome(columns={"language": pa.repeat(language, len(documents))})


class WordCount(Stage[Settings]):
    name = Heuristics.name

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome(columns={"words": pa.array(np.diff(split_words(documents["text"]).offsets), pa.int32())})


class OtherDomain(Stage[Settings]):
    name = Domain.name

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome(columns={"domain": pa.repeat("other", len(documents))})


STAND_INS: Mapping[type[Stage[Any]], type[Stage[Any]]] = {
    UrlFilter: Sites,
    Pdf: NoPdfs,
    Extract: TextOnly,
    Language: AssumedLanguage,
    Heuristics: WordCount,
    Domain: OtherDomain,
}

"""From a PDF's bytes to its text."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, PositiveFloat, PositiveInt

from lpdata.models import language
from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.reader import REASONS, Limits, Reader, Reading, load_pdfium, read_sample
from lpdata.models.pdf.spacing import Spacing
from lpdata.models.support.classifier import Classifier
from lpdata.models.support.folder import locate
from lpdata.stages.base import Asset, Check, Mask, Outcome, Settings, Stage
from lpdata.stages.language import Language, LanguageSettings
from lpdata.stages.support.sandbox import Failure, Sandbox, payload_views

MEDIA_TYPE = "application/pdf"
RULES = ("too_large", *REASONS, *(failure.value for failure in Failure))

_FEWEST_PAGES_TO_SAMPLE = 12  # below this, sampling every file costs more than it spares
_FEWEST_CHARACTERS_TO_JUDGE = 200
_SURE = 0.8
_SAMPLE_CPU_SECONDS = 5


class PdfSettings(Settings):
    max_megabytes: PositiveInt = 128
    """A larger file is refused. Common Crawl cuts payloads at 5 MiB."""

    max_pages: PositiveInt = 3000
    """A longer file is refused before any page is read."""

    max_scanned_share: float = Field(default=0.5, ge=0, le=1)
    """A file is dropped as a scan if more of its pages are pictures. Up to this share, those pages are left out."""

    max_unknown_share: float = Field(default=0.05, ge=0, le=1)
    """A file is dropped if its fonts misname more of its characters. Up to this share, U+FFFD stands for them."""

    spacing_model: Asset = "bundled:spacing-ko"
    """This model says whether a line of Korean was broken at a space or inside a word."""

    lexicon: Asset = "bundled:lexicon-en"
    """These words tell a broken word from a real hyphen, where the document's own spelling does not."""

    cpu_seconds: PositiveFloat = 60
    """This limit and the next are the last resort, for a file that passes those above and still stalls the reader."""

    memory_megabytes: PositiveInt = 1024


class Pdf(Stage[PdfSettings]):
    """It reads the payloads that are PDFs, and leaves other records alone. A refused file's text is null."""

    name = "pdf"
    columns: ClassVar = {"title": pa.string()}

    def prepare(self, cache: Path) -> PdfSettings:
        self._load_reader()
        return self.settings

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_pdf = _is_pdf(documents)
        if not is_pdf.any():
            return Outcome()
        files = documents.filter(is_pdf)
        payloads = payload_views(files["payload"])
        readings = list(map(self._read_file, payloads, files["truncated"].to_pylist()))
        columns = {
            "text": _replaced(documents, "text", is_pdf, [reading.text for reading in readings]),
            "title": _replaced(documents, "title", is_pdf, [reading.title for reading in readings]),
        }
        refusals = _spread([reading.refusal for reading in readings], is_pdf, None)
        values = _spread([reading.value for reading in readings], is_pdf, np.nan)
        thresholds = _spread([reading.threshold for reading in readings], is_pdf, np.nan)
        checks = [Check(rule, refusals == rule, values, thresholds) for rule in RULES]
        counts = {
            "files": len(files),
            "pages": sum(reading.pages for reading in readings),
            "bytes": sum(map(len, payloads)),
        }
        if scanned_pages := sum(reading.scanned_pages for reading in readings):
            counts["scanned_pages"] = scanned_pages
        return Outcome(checks, columns, counts)

    def _read_file(self, payload: memoryview, is_cut: bool | None) -> Reading:
        """Each file goes to the sandbox alone, so that one which kills it does not undo the work on the others."""
        megabytes = len(payload) / (1 << 20)
        if is_cut:
            return Reading(refusal="truncated")
        if megabytes > self.settings.max_megabytes:
            return Reading(refusal="too_large", value=megabytes, threshold=self.settings.max_megabytes)
        (reading,) = self._sandbox.map([payload])
        return Reading(refusal=reading.value) if isinstance(reading, Failure) else reading

    @cached_property
    def _sandbox(self) -> Sandbox[Reading]:
        reader = self._load_reader()
        reader.warm_up()
        return Sandbox(reader.read, self.settings.cpu_seconds, self.settings.memory_megabytes << 20)

    def _load_reader(self) -> Reader:
        settings = self.settings
        limits = Limits(settings.max_pages, settings.max_scanned_share, settings.max_unknown_share)
        return Reader(Spacing.load(locate(settings.spacing_model)), Lexicon.load(locate(settings.lexicon)), limits)


class PdfLanguage(Stage[LanguageSettings]):
    """It spares the reading of a long PDF whose first two pages and middle page are all in other languages.

    Any doubt lets the file through, and so does any failure, which `Pdf` then meets and names.
    """

    name = Language.name
    depends_on: ClassVar = {"keep", "model", "aliases"}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_whole_pdf = _is_pdf(documents) & ~documents["truncated"].fill_null(False).to_numpy(zero_copy_only=False)
        if not is_whole_pdf.any():
            return Outcome()
        payloads = payload_views(documents["payload"].filter(is_whole_pdf))
        # The middle page comes first, since it alone clears most files that are wanted.
        verdicts = [
            self._is_foreign(payload, is_middle=True) and self._is_foreign(payload, is_middle=False)
            for payload in payloads
        ]
        return Outcome([Check("pdf_pages", _spread(verdicts, is_whole_pdf, False))])

    def _is_foreign(self, payload: memoryview, is_middle: bool) -> bool:
        (text,) = self._sandbox.map([payload], [is_middle])
        if isinstance(text, Failure) or len(text) < _FEWEST_CHARACTERS_TO_JUDGE:
            return False
        labels, scores = self._model.best(pa.array([text], pa.string()), language.UNKNOWN)
        label = labels[0].as_py()
        return self.settings.aliases.get(label, label) not in self.settings.keep and bool(scores[0] >= _SURE)

    @cached_property
    def _model(self) -> Classifier:
        return language.load(locate(self.settings.model))

    @cached_property
    def _sandbox(self) -> Sandbox[str]:
        defaults = PdfSettings()
        load_pdfium()
        lexicon = Lexicon.load(locate(defaults.lexicon))
        sample = partial(read_sample, lexicon=lexicon, fewest_pages=_FEWEST_PAGES_TO_SAMPLE)
        return Sandbox(sample, _SAMPLE_CPU_SECONDS, defaults.memory_megabytes << 20)


def _is_pdf(documents: pa.RecordBatch) -> Mask:
    is_pdf = pc.and_(pc.equal(documents["media_type"], MEDIA_TYPE), documents["payload"].is_valid())
    return np.asarray(is_pdf.fill_null(False))


def _replaced(documents: pa.RecordBatch, name: str, rows: Mask, values: Sequence[str | None]) -> pa.Array:
    column = documents[name] if name in documents.column_names else pa.nulls(len(documents), pa.string())
    return pc.replace_with_mask(column, pa.array(rows), pa.array(values, pa.string()))


def _spread(values: Sequence[Any], rows: Mask, blank: Any) -> np.ndarray:
    """Return a value for every document, from those for some."""
    spread = np.full(len(rows), blank)
    spread[rows] = values
    return spread

"""Read a PDF from its bytes to its text, or say why it cannot be read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lpdata.models.pdf import legibility, markdown
from lpdata.models.pdf.axes import without_axes
from lpdata.models.pdf.drawing import Drawing, read_drawing
from lpdata.models.pdf.glyphs import Glyphs
from lpdata.models.pdf.joining import Joiner
from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.ligatures import restore_ligatures
from lpdata.models.pdf.line_numbers import remove_line_numbers
from lpdata.models.pdf.paragraphs import Paragraph, find_paragraphs
from lpdata.models.pdf.rows import find_tables
from lpdata.models.pdf.running_lines import remove_running_lines
from lpdata.models.pdf.spacing import Spacing, to_contexts
from lpdata.models.pdf.spans import Sheet, find_spans
from lpdata.models.support.text import normalise

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

REASONS = ("truncated", "encrypted", "damaged", "too_many_pages", "scan", "font_map", "empty")

_END_MARK_REACH = 4096  # bytes from the end; servers and signing tools append a little
_MOST_UNKNOWN_IN_SAMPLE = 0.1
_WORDS = re.compile(r"[^\W_]+")
_FILE_NAME = re.compile(
    r"\.(?:docx?|hwpx?|pdf|indd|qxd|pptx?|xlsx?|dvi|tex|rtf)\b|^Microsoft |^untitled", re.IGNORECASE
)


class Refusal(Exception):
    """The file cannot be read, for one of the `REASONS`."""

    def __init__(self, reason: str, value: float = np.nan, threshold: float = np.nan) -> None:
        self.reason = reason
        self.value = value
        self.threshold = threshold


class Reading(NamedTuple):
    text: str | None = None
    title: str | None = None
    pages: int = 0  # that were read
    refusal: str | None = None
    value: float = np.nan  # this is the measure that caused the refusal,
    threshold: float = np.nan  # and this is its limit
    scanned_pages: int = 0  # that the text goes without


@dataclass(frozen=True)
class Limits:
    max_pages: int
    max_scanned_share: float
    max_unknown_share: float


@dataclass(frozen=True)
class Reader:
    """PDFium is native code that reads untrusted bytes, so call `read` in a sandbox."""

    spacing: Spacing
    lexicon: Lexicon
    limits: Limits

    def warm_up(self) -> None:
        """Load PDFium and the kernels, so that a process that is forked later has them."""
        load_pdfium()
        self.spacing.predict(to_contexts([("기준", "금리")]))

    def read(self, payload: bytes | memoryview) -> Reading:
        pages: list[list[Sheet]] = []
        try:
            with _opened(payload) as document:
                self._read_pages(document, pages)
                stated_title = _stated_title(document)
            written = self._write([sheet for page in pages for sheet in page])
        except Refusal as refusal:
            return Reading(None, None, len(pages), refusal.reason, refusal.value, refusal.threshold)
        title = stated_title if _is_shown(stated_title, written.text) else written.headline
        return Reading(normalise(written.text), title and normalise(title), len(pages), scanned_pages=pages.count([]))

    def _read_pages(self, document: "PdfDocument", pages: list[list[Sheet]]) -> None:
        """Append each page's sheets. A scanned page has none, and reading stops once too many are scanned."""
        total = len(document)
        if total > self.limits.max_pages:
            raise Refusal("too_many_pages", total, self.limits.max_pages)
        scanned = 0
        for number in range(total):
            sheets = _read_sheets(document, number, self.lexicon)
            pages.append(sheets or [])
            scanned += sheets is None
            if scanned > self.limits.max_scanned_share * total:
                raise Refusal("scan", scanned / total, self.limits.max_scanned_share)

    def _write(self, sheets: list[Sheet]) -> markdown.Written:
        unknown_share = legibility.blot_out_gibberish([span for sheet in sheets for span in sheet], self.lexicon)
        if unknown_share > self.limits.max_unknown_share:
            raise Refusal("font_map", unknown_share, self.limits.max_unknown_share)
        remove_running_lines(sheets)
        remove_line_numbers(sheets)
        blocks = find_paragraphs(without_axes([item for sheet in sheets for item in find_tables(sheet)]))
        runs = []
        for block in blocks:
            runs += [block.lines] if isinstance(block, Paragraph) else [cell for row in block.rows for cell in row]
        written = markdown.write(blocks, Joiner(runs, self.spacing, self.lexicon))
        if not written.text:
            raise Refusal("empty")
        return written


def load_pdfium() -> None:
    """Load PDFium and the kernels that read a page."""
    import pypdfium2

    with pypdfium2.PdfDocument.new() as document:
        document.new_page(1, 1)
        find_spans(read_drawing(document, 0).glyphs, 0)


def read_sample(payload: bytes | memoryview, is_middle: bool, lexicon: Lexicon, fewest_pages: int) -> str:
    """Return the plain text of the middle page or of the first two, and nothing for a short or illegible file."""
    try:
        with _opened(payload) as document:
            if len(document) < fewest_pages:
                return ""
            numbers = [len(document) // 2] if is_middle else [0, 1]
            sheets = [sheet for number in numbers for sheet in _read_sheets(document, number, lexicon) or []]
    except Refusal:
        return ""
    spans = [span for sheet in sheets for span in sheet]
    if legibility.blot_out_gibberish(spans, lexicon) > _MOST_UNKNOWN_IN_SAMPLE:
        return ""
    return normalise(" ".join([span.text for span in spans]))


@contextmanager
def _opened(payload: bytes | memoryview) -> Iterator["PdfDocument"]:
    import pypdfium2

    data = bytes(payload)
    if b"%%EOF" not in data.rstrip(b"\0")[-_END_MARK_REACH:]:  # PDFium would read what it can, and say nothing
        raise Refusal("truncated" if b"%PDF-" in data[:1024] else "damaged")
    try:
        with pypdfium2.PdfDocument(data) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise Refusal("encrypted" if is_locked else "damaged") from error


def _read_sheets(document: "PdfDocument", number: int, lexicon: Lexicon) -> list[Sheet] | None:
    """Return None for a scanned page."""
    drawing = read_drawing(document, number)
    sheets = [find_spans(glyphs, number) for glyphs in _by_direction(drawing)]
    if drawing.has_ligatures:
        restore_ligatures([span for sheet in sheets for span in sheet], lexicon)
    return None if legibility.is_scan(drawing, sheets[0], lexicon) else sheets


def _by_direction(drawing: Drawing) -> list[Glyphs]:
    """Divide the glyphs that a reader sees by the way that they are turned, the commonest first."""
    glyphs = drawing.glyphs
    if 0 < drawing.invisible_glyphs <= len(glyphs) / 2:  # more would be the text of a scan
        glyphs = glyphs[~glyphs["is_invisible"]]
    if not drawing.turned_glyphs:
        return [glyphs]
    groups = (glyphs[glyphs["turns"] == turns] for turns in range(4))
    return sorted(filter(len, groups), key=len, reverse=True)


def _stated_title(document: "PdfDocument") -> str:
    try:
        return " ".join(document.get_metadata_value("Title").split())
    except UnicodeDecodeError:
        return ""


def _is_shown(title: str, text: str) -> bool:
    """A file's own title is often that of its template or its source file, so the opening text must bear it out."""
    words = _WORDS.findall(title.lower())
    opening = text[:3000].lower()
    if len(title) < 4 or _FILE_NAME.search(title) or 2 * sum(map(str.isalpha, title)) < len(title):
        return False
    return sum(word in opening for word in words) >= 0.8 * len(words)

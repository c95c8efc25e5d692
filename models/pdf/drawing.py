"""Read all that a page draws."""

import ctypes
from typing import TYPE_CHECKING, NamedTuple

from lpdata.models.pdf import pdfium
from lpdata.models.pdf.glyphs import Glyphs, read_glyphs
from lpdata.models.pdf.graphics import mark_struck, read_graphics
from lpdata.models.pdf.ligatures import mark_ligatures
from lpdata.models.support.text import kernel

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument


class Drawing(NamedTuple):
    glyphs: Glyphs
    picture_share: float  # of the page's area
    paths: int
    invisible_glyphs: int
    turned_glyphs: int
    has_ligatures: bool  # that `ligatures` has marked


def read_drawing(document: "PdfDocument", number: int) -> Drawing:
    """This raises pypdfium2's `PdfiumError` for a page that cannot be loaded."""
    from pypdfium2 import PdfiumError, raw

    pdfium.link()
    page = raw.FPDF_LoadPage(document.raw, number)
    if not page:
        raise PdfiumError(f"Page {number + 1} cannot be loaded.")
    drawing = Drawing(*_read_drawing(ctypes.addressof(page.contents)))
    raw.FPDF_ClosePage(page)
    return drawing


@kernel
def _read_drawing(page: int) -> tuple[Glyphs, float, int, int, int, bool]:
    glyphs = read_glyphs(page)
    rules, picture_share, paths = read_graphics(page)
    mark_struck(glyphs, rules)
    invisible = turned = 0
    for at in range(len(glyphs)):
        invisible += glyphs[at]["is_invisible"]
        turned += glyphs[at]["turns"] != 0
    return glyphs, picture_share, paths, invisible, turned, mark_ligatures(glyphs)

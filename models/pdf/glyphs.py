"""Read a page's glyphs from PDFium."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.pdf import pdfium
from lpdata.models.pdf.fonts import Font, code_in_family, describe_font
from lpdata.models.support.text import kernel

Glyphs = NDArray[np.void]

# Positions are in points, in the frame in which the glyph stands upright, and `baseline` grows down the page.
GLYPH = np.dtype(
    [
        ("code", np.int32),
        ("left", np.float32),
        ("right", np.float32),
        ("baseline", np.float32),
        ("size", np.float32),
        ("font", np.int32),  # a hash of its name
        ("turns", np.int8),  # quarter turns to the left
        ("space", np.int8),  # what follows the glyph
        ("is_bold", np.bool_),
        ("is_unmapped", np.bool_),  # the font does not say which character it is
        ("is_struck", np.bool_),
        ("is_invisible", np.bool_),  # as is the text that OCR lays over a scan
    ],
    align=True,
)

NO_SPACE = 0
PERHAPS_SPACE = 1  # PDFium saw a new line, as it does at some superscripts
GUESSED_SPACE = 2
WRITTEN_SPACE = 3

_SLANTED = -1
_MOST_SLANT = 0.2  # the tangent of the angle beyond which text is a watermark or a chart's label
_LINE_END_HYPHEN = 2  # PDFium's code for it
_SOFT_HYPHEN = 0xAD
_ZERO_WIDTH = (0x200B, 0x2060, 0xFEFF)
_OTHER_SPACES = (0x20, 0xF020, 0xA0, 0x2028, 0x2029, 0x202F, 0x3000)
_DOTS = (ord("."), ord("·"), ord("…"), ord("‧"), ord("・"))
_FILL_AND_STROKE = 2  # the way that word processors draw a bold face which the font lacks
_INVISIBLE = 3
_SHORTEST_LEADER = 5  # dots
_WIDEST_DIGIT = 0.75  # ems
_WIDEST_LEADER_GAP = 0.7  # ems


@kernel
def read_glyphs(page: int) -> Glyphs:
    """Return the page's level glyphs, without white space and dot leaders, in the order of the file."""
    text_page = pdfium.load_text_page(page)
    glyphs = _read_glyphs(text_page)
    pdfium.close_text_page(text_page)
    _narrow_figures(glyphs)
    return _without_leaders(glyphs)


@kernel
def _read_glyphs(text_page: int) -> Glyphs:
    total = max(pdfium.count_characters(text_page), 0)
    glyphs = np.zeros(total, GLYPH)
    count = 0
    scratch = np.zeros(6, np.float32)
    origin = np.zeros(2, np.float64)
    text_object = font_object = np.uintp(0)
    turns = mode = 0
    size = 0.0
    font = Font(0, False, 0)
    for index in range(total):
        code = pdfium.get_unicode(text_page, index)
        if _is_space(code):
            if count:
                glyphs[count - 1]["space"] = max(glyphs[count - 1]["space"], _kind_of_space(text_page, index, code))
            continue
        if pdfium.get_text_object(text_page, index) != text_object:
            text_object = pdfium.get_text_object(text_page, index)
            mode = pdfium.get_render_mode(text_object)
            pdfium.get_matrix(text_page, index, scratch.ctypes.data)
            turns, scale = _orientation(scratch)
            size = scale * abs(pdfium.get_font_size(text_page, index))
            if pdfium.get_font(text_object) != font_object:
                font_object = pdfium.get_font(text_object)
                font = describe_font(font_object)
        if turns == _SLANTED or code in _ZERO_WIDTH:
            continue
        pdfium.get_box(text_page, index, scratch.ctypes.data)
        pdfium.get_origin(text_page, index, origin.ctypes.data, origin.ctypes.data + origin.itemsize)
        glyph = glyphs[count]
        count += 1
        _place(glyph, scratch, origin, turns, size)
        glyph["is_unmapped"] = pdfium.has_map_error(text_page, index) == 1
        is_hyphen = code == _SOFT_HYPHEN or (code == _LINE_END_HYPHEN and not glyph["is_unmapped"])
        glyph["code"] = ord("-") if is_hyphen else code_in_family(code, font)
        glyph["font"] = font.name_hash
        glyph["is_bold"] = font.is_bold or mode == _FILL_AND_STROKE
        glyph["is_invisible"] = mode == _INVISIBLE
    return glyphs[:count]


@kernel
def _is_space(code: int) -> bool:
    return 0x09 <= code <= 0x0D or 0x2000 <= code <= 0x200A or code in _OTHER_SPACES


@kernel
def _kind_of_space(text_page: int, index: int, code: int) -> int:
    if pdfium.is_generated(text_page, index) != 1:
        return WRITTEN_SPACE
    return GUESSED_SPACE if code == ord(" ") else PERHAPS_SPACE


@kernel
def _orientation(matrix: NDArray[np.float32]) -> tuple[int, float]:
    """Return the quarter turns of a text matrix, and the factor by which it scales a glyph's height."""
    across = matrix[0]
    up = matrix[1]
    if abs(up) <= _MOST_SLANT * abs(across):
        return (0 if across > 0 else 2), abs(matrix[3])
    if abs(across) <= _MOST_SLANT * abs(up):
        return (1 if up > 0 else 3), abs(matrix[2])
    return _SLANTED, 0.0


@kernel
def _place(glyph: Any, box: NDArray[np.float32], origin: NDArray[np.float64], turns: int, size: float) -> None:
    """The box holds the left, top, right and bottom edges, in the page's own frame."""
    sign = 1 if turns < 2 else -1
    if turns % 2:
        glyph["left"] = sign * origin[1]
        glyph["right"] = max(sign * box[1], sign * box[3])
        glyph["baseline"] = sign * origin[0]
    else:
        glyph["left"] = sign * origin[0]
        glyph["right"] = max(sign * box[0], sign * box[2])
        glyph["baseline"] = -sign * origin[1]
    glyph["turns"] = turns
    # A Type 3 font may state a tiny size, and scale its glyphs by a matrix of its own.
    glyph["size"] = size if size > 1.5 else max(abs(box[1] - box[3]), 1.0)


@kernel
def _narrow_figures(glyphs: Glyphs) -> None:
    """Some Korean fonts give each digit and point a box of a whole em, which would hide the gap after a figure."""
    advance = 0.0  # of the last digit that another glyph followed closely
    for at in range(len(glyphs) - 1):
        glyph = glyphs[at]
        is_digit = ord("0") <= glyph["code"] <= ord("9")
        if (
            not (is_digit or glyph["code"] == ord("."))
            or glyph["right"] - glyph["left"] < _WIDEST_DIGIT * glyph["size"]
        ):
            continue
        step = glyphs[at + 1]["left"] - glyph["left"]
        if is_digit and glyph["space"] == NO_SPACE and 0 < step < _WIDEST_DIGIT * glyph["size"]:
            advance = step
        if advance:
            glyph["right"] = glyph["left"] + advance


@kernel
def _without_leaders(glyphs: Glyphs) -> Glyphs:
    """Take out rows of dots, so that they become the gap between two cells."""
    count = start = 0
    for stop in range(1, len(glyphs) + 1):
        if stop < len(glyphs) and _are_adjacent_dots(glyphs[stop - 1], glyphs[stop]):
            continue
        if stop - start < _SHORTEST_LEADER:
            for at in range(start, stop):
                glyphs[count] = glyphs[at]
                count += 1
        start = stop
    return glyphs[:count]


@kernel
def _are_adjacent_dots(glyph: Any, following: Any) -> bool:
    """A dot that stands further off may be the point of a figure such as ".5"."""
    are_dots = glyph["code"] in _DOTS and following["code"] in _DOTS
    return bool(are_dots and abs(following["left"] - glyph["right"]) < _WIDEST_LEADER_GAP * glyph["size"])

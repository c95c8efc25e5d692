"""Read a page's glyphs from PDFium.

A call through ctypes for each glyph would cost several times as much as PDFium's own work. The kernels here
therefore call its public C functions directly, at the addresses that pypdfium2 has loaded.
"""

import ctypes
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from llvmlite import binding
from numba import types
from numpy.typing import NDArray

from lpdata.models.support.text import NO_WORD, Bytes, extend_hash, kernel

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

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
_OTHER_SPACES = (0x20, 0xA0, 0x2028, 0x2029, 0x202F, 0x3000)
_DOTS = (ord("."), ord("·"), ord("…"), ord("‧"), ord("・"))
_FILL_AND_STROKE = 2  # the way that word processors draw a bold face which the font lacks
_INVISIBLE = 3
_TEXT = 1
_PATH = 2
_SHORTEST_LEADER = 5  # dots
_THICKEST_STRIKE = 2.5  # points
_SHORTEST_STRUCK_LINE = 6  # glyphs; a shorter one is a label that a line of its chart crosses
_BOLD_NAMES = tuple(np.frombuffer(name, np.uint8) for name in (b"bold", b"black", b"demi", b"-bd", b".b\0", b".b+"))

_FUNCTIONS: list[str] = []


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    _FUNCTIONS.append(name)
    return types.ExternalFunction(name, result(*arguments))  # type: ignore[no-untyped-call]


_POINTER = types.uintp
_INT = types.intc
_count_characters = _declare("FPDFText_CountChars", _INT, _POINTER)
_get_unicode = _declare("FPDFText_GetUnicode", types.uintc, _POINTER, _INT)
_is_generated = _declare("FPDFText_IsGenerated", _INT, _POINTER, _INT)
_has_map_error = _declare("FPDFText_HasUnicodeMapError", _INT, _POINTER, _INT)
_get_text_object = _declare("FPDFText_GetTextObject", _POINTER, _POINTER, _INT)
_get_font_size = _declare("FPDFText_GetFontSize", types.double, _POINTER, _INT)
_get_matrix = _declare("FPDFText_GetMatrix", _INT, _POINTER, _INT, _POINTER)
_get_box = _declare("FPDFText_GetLooseCharBox", _INT, _POINTER, _INT, _POINTER)
_get_origin = _declare("FPDFText_GetCharOrigin", _INT, _POINTER, _INT, _POINTER, _POINTER)
_get_font = _declare("FPDFTextObj_GetFont", _POINTER, _POINTER)
_get_render_mode = _declare("FPDFTextObj_GetTextRenderMode", _INT, _POINTER)
_get_font_name = _declare("FPDFFont_GetBaseFontName", types.uintp, _POINTER, _POINTER, types.uintp)
_count_objects = _declare("FPDFPage_CountObjects", _INT, _POINTER)
_get_object = _declare("FPDFPage_GetObject", _POINTER, _POINTER, _INT)
_get_object_type = _declare("FPDFPageObj_GetType", _INT, _POINTER)
_get_bounds = _declare("FPDFPageObj_GetBounds", _INT, _POINTER, _POINTER, _POINTER, _POINTER, _POINTER)


class Drawing(NamedTuple):
    """What a page draws."""

    glyphs: Glyphs  # the level ones, without white space and dot leaders, in the order of the file
    picture_share: float  # of the page's area
    paths: int


def read_page(page: "PdfPage") -> Drawing:
    _link_pdfium()
    text_page = page.get_textpage()
    glyphs = _without_leaders(_read_glyphs(_address(text_page.raw)))
    text_page.close()
    rules, picture_area, paths = _read_graphics(_address(page.raw))
    _mark_struck(glyphs, rules)
    width, height = page.get_size()
    return Drawing(glyphs, picture_area / max(width * height, 1), paths)


@cache
def _link_pdfium() -> None:
    from pypdfium2 import raw

    for name in _FUNCTIONS:
        binding.add_symbol(name, ctypes.cast(getattr(raw, name), ctypes.c_void_p).value)


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


@kernel
def _read_glyphs(text_page: int) -> Glyphs:
    total = max(_count_characters(text_page), 0)
    glyphs = np.zeros(total, GLYPH)
    count = 0
    scratch = np.zeros(6, np.float32)
    origin = np.zeros(2, np.float64)
    text_object = font = np.uintp(0)
    name_hash = turns = mode = 0
    size = 0.0
    has_bold_name = False
    for index in range(total):
        code = _get_unicode(text_page, index)
        if _is_space(code):
            if count:
                glyphs[count - 1]["space"] = max(glyphs[count - 1]["space"], _kind_of_space(text_page, index, code))
            continue
        if _get_text_object(text_page, index) != text_object:
            text_object = _get_text_object(text_page, index)
            mode = _get_render_mode(text_object)
            _get_matrix(text_page, index, scratch.ctypes.data)
            turns, scale = _orientation(scratch)
            size = scale * abs(_get_font_size(text_page, index))
            if _get_font(text_object) != font:
                font = _get_font(text_object)
                name_hash, has_bold_name = _describe_font(font)
        if turns == _SLANTED or code in _ZERO_WIDTH:
            continue
        _get_box(text_page, index, scratch.ctypes.data)
        _get_origin(text_page, index, origin.ctypes.data, origin.ctypes.data + origin.itemsize)
        glyph = glyphs[count]
        count += 1
        _place(glyph, scratch, origin, turns, size)
        glyph["is_unmapped"] = _has_map_error(text_page, index) == 1
        is_hyphen = code == _SOFT_HYPHEN or (code == _LINE_END_HYPHEN and not glyph["is_unmapped"])
        glyph["code"] = ord("-") if is_hyphen else code
        glyph["font"] = name_hash
        glyph["is_bold"] = has_bold_name or mode == _FILL_AND_STROKE
        glyph["is_invisible"] = mode == _INVISIBLE
    return glyphs[:count]


@kernel
def _is_space(code: int) -> bool:
    return 0x09 <= code <= 0x0D or 0x2000 <= code <= 0x200A or code in _OTHER_SPACES


@kernel
def _kind_of_space(text_page: int, index: int, code: int) -> int:
    if _is_generated(text_page, index) != 1:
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
def _describe_font(font: int) -> tuple[int, bool]:
    """Return a hash of the font's name, and whether the name is that of a bold face."""
    name = np.zeros(128, np.uint8)
    length = min(np.int64(_get_font_name(font, name.ctypes.data, len(name))), len(name))
    state = NO_WORD
    for at in range(length):
        state = extend_hash(state, name[at])
        if ord("A") <= name[at] <= ord("Z"):
            name[at] += ord("a") - ord("A")
    is_bold = False
    for part in _BOLD_NAMES:
        is_bold |= _holds(name, length, part)
    return int(np.int64(state >> np.uint64(33))), is_bold


@kernel
def _holds(name: Bytes, length: int, part: Bytes) -> bool:
    for start in range(length - len(part) + 1):
        matched = 0
        while matched < len(part) and name[start + matched] == part[matched]:
            matched += 1
        if matched == len(part):
            return True
    return False


@kernel
def _without_leaders(glyphs: Glyphs) -> Glyphs:
    """Take out rows of dots, so that they become the gap between two cells."""
    count = dots = 0
    for at in range(len(glyphs)):
        if glyphs[at]["code"] in _DOTS:
            dots += 1
        else:
            if dots >= _SHORTEST_LEADER:
                count -= dots
            dots = 0
        glyphs[count] = glyphs[at]
        count += 1
    return glyphs[: count - dots if dots >= _SHORTEST_LEADER else count]


@kernel
def _read_graphics(page: int) -> tuple[NDArray[np.float32], float, int]:
    """Return the edges of each thin level line, the area of the pictures, and the number of paths."""
    total = max(_count_objects(page), 0)
    rules = np.zeros((total, 4), np.float32)
    count = paths = 0
    picture_area = 0.0
    for index in range(total):
        graphic = _get_object(page, index)
        kind = _get_object_type(graphic)
        if kind == _TEXT:
            continue
        at = rules[count].ctypes.data
        _get_bounds(graphic, at, at + 4, at + 8, at + 12)
        left, bottom, right, top = rules[count]
        if kind == _PATH:
            paths += 1
            count += top - bottom <= _THICKEST_STRIKE < right - left
        else:
            picture_area += (right - left) * (top - bottom)
    return rules[:count], picture_area, paths


@kernel
def _mark_struck(glyphs: Glyphs, rules: NDArray[np.float32]) -> None:
    """Mark each run of glyphs that a rule crosses at half height, and that the rule starts and ends with."""
    if not len(rules):
        return
    start = 0
    for stop in range(1, len(glyphs) + 1):
        if stop < len(glyphs) and abs(glyphs[stop]["baseline"] - glyphs[start]["baseline"]) < 0.5:
            continue
        first = glyphs[start]
        is_text = first["turns"] == 0 and stop - start >= _SHORTEST_STRUCK_LINE
        for rule in range(len(rules) if is_text else 0):
            height = ((rules[rule, 1] + rules[rule, 3]) / 2 + first["baseline"]) / first["size"]
            if 0.18 < height < 0.45:
                _strike(glyphs[start:stop], rules[rule, 0], rules[rule, 2])
        start = stop


@kernel
def _strike(line: Glyphs, left: float, right: float) -> None:
    first = len(line)
    last = -1
    for at in range(len(line)):
        if left < (line[at]["left"] + line[at]["right"]) / 2 < right:
            first = min(first, at)
            last = at
    if last >= 0 and max(line[first]["left"] - left, right - line[last]["right"]) < 0.7 * line[first]["size"]:
        for at in range(first, last + 1):
            line[at]["is_struck"] = True

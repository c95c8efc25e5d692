"""PDFium's public C functions, for kernels to call.

A call through ctypes for each glyph would cost several times as much as PDFium's own work. Kernels therefore call
these functions directly, at the addresses that pypdfium2 has loaded. Call `link` before any such kernel.
"""

import ctypes
from functools import cache
from typing import Any

from llvmlite import binding
from numba import types

_NAMES: list[str] = []
_POINTER = types.uintp
_INT = types.intc


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    _NAMES.append(name)
    return types.ExternalFunction(name, result(*arguments))


load_text_page = _declare("FPDFText_LoadPage", _POINTER, _POINTER)
close_text_page = _declare("FPDFText_ClosePage", types.void, _POINTER)
count_characters = _declare("FPDFText_CountChars", _INT, _POINTER)
get_unicode = _declare("FPDFText_GetUnicode", _INT, _POINTER, _INT)
is_generated = _declare("FPDFText_IsGenerated", _INT, _POINTER, _INT)
has_map_error = _declare("FPDFText_HasUnicodeMapError", _INT, _POINTER, _INT)
get_text_object = _declare("FPDFText_GetTextObject", _POINTER, _POINTER, _INT)
get_font_size = _declare("FPDFText_GetFontSize", types.double, _POINTER, _INT)
get_matrix = _declare("FPDFText_GetMatrix", _INT, _POINTER, _INT, _POINTER)
get_box = _declare("FPDFText_GetLooseCharBox", _INT, _POINTER, _INT, _POINTER)
get_origin = _declare("FPDFText_GetCharOrigin", _INT, _POINTER, _INT, _POINTER, _POINTER)
get_font = _declare("FPDFTextObj_GetFont", _POINTER, _POINTER)
get_render_mode = _declare("FPDFTextObj_GetTextRenderMode", _INT, _POINTER)
get_font_name = _declare("FPDFFont_GetBaseFontName", types.uintp, _POINTER, _POINTER, types.uintp)
count_objects = _declare("FPDFPage_CountObjects", _INT, _POINTER)
get_object = _declare("FPDFPage_GetObject", _POINTER, _POINTER, _INT)
get_object_type = _declare("FPDFPageObj_GetType", _INT, _POINTER)
get_bounds = _declare("FPDFPageObj_GetBounds", _INT, _POINTER, _POINTER, _POINTER, _POINTER, _POINTER)
get_page_width = _declare("FPDF_GetPageWidthF", types.float32, _POINTER)
get_page_height = _declare("FPDF_GetPageHeightF", types.float32, _POINTER)


@cache
def link() -> None:
    from pypdfium2 import raw

    for name in _NAMES:
        binding.add_symbol(name, ctypes.cast(getattr(raw, name), ctypes.c_void_p).value)

"""Read what a page draws besides its text: pictures, and the rules that strike words through."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.pdf import pdfium
from lpdata.models.pdf.glyphs import Glyphs
from lpdata.models.support.text import kernel

_TEXT = 1
_PATH = 2
_THICKEST_STRIKE = 2.5  # points
_SHORTEST_STRUCK_LINE = 6  # glyphs; a shorter one is a label that a line of its chart crosses
_LOWEST_STRIKE = 0.18  # ems above the baseline
_HIGHEST_STRIKE = 0.45


@kernel
def read_graphics(page: int) -> tuple[NDArray[np.float32], float, int]:
    """Return the edges of each thin level line, the share of the page that pictures cover, and the number of paths."""
    total = max(pdfium.count_objects(page), 0)
    rules = np.zeros((total, 4), np.float32)
    count = paths = 0
    picture_area = 0.0
    for index in range(total):
        graphic = pdfium.get_object(page, index)
        kind = pdfium.get_object_type(graphic)
        if kind == _TEXT:
            continue
        at = rules[count].ctypes.data
        pdfium.get_bounds(graphic, at, at + 4, at + 8, at + 12)
        left, bottom, right, top = rules[count]
        if kind == _PATH:
            paths += 1
            count += top - bottom <= _THICKEST_STRIKE < right - left
        else:
            picture_area += (right - left) * (top - bottom)
    page_area = max(pdfium.get_page_width(page) * pdfium.get_page_height(page), 1.0)
    return rules[:count], picture_area / page_area, paths


@kernel
def mark_struck(glyphs: Glyphs, rules: NDArray[np.float32]) -> None:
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
            if _LOWEST_STRIKE < height < _HIGHEST_STRIKE:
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

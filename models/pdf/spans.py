"""Gather glyphs into spans. A span is a line of text, or the part of one that lies between wide gaps."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.pdf import characters
from lpdata.models.pdf.glyphs import GUESSED_SPACE, PERHAPS_SPACE, WRITTEN_SPACE, Glyphs
from lpdata.models.support.text import kernel

# These are in ems.
_NEW_LINE_STEP = 0.6
_NEW_LINE_RETURN = 1.5
_CELL_GAP = 0.9
_GAP_AFTER_NUMBER = 0.4
_WORD_GAP = 0.15
_WIDEST_JUSTIFIED_GAP = 3.0
_SUPERSCRIPT_RISE = 0.15
_SUBSCRIPT_DROP = 0.08
_SCRIPT_SIZE = 0.9

_MEASURES = 8
_FIGURE_OPENERS = (ord("-"), ord("−"), ord("$"))


@dataclass(slots=True)
class Span:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word: float  # its width
    is_bold: bool
    ends_in_space: bool
    font: float  # this only tells fonts apart
    page: int

    def extend(self, other: "Span", separator: str = " ") -> None:
        """Take in the span that follows on the same line."""
        if len(other.text) > len(self.text):
            self.size = other.size
            self.baseline = other.baseline
        self.is_bold = other.is_bold and (self.is_bold or len(self.text) < 4)
        self.text += separator + other.text
        self.right = other.right
        self.ends_in_space = other.ends_in_space


def find_spans(glyphs: Glyphs, page: int) -> list[Span]:
    """The glyphs must all be turned the same way."""
    codes, measures = _find_spans(glyphs)
    texts = characters.decode(codes).split("\n")
    places = measures[:5].tolist()
    flags = (measures[5:7] > 0).tolist()
    return list(map(Span, texts, *places, *flags, measures[7].tolist(), repeat(page)))


@kernel
def _find_spans(glyphs: Glyphs) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """Return the code points of the spans, each ended by a newline, and a column of measures for each."""
    codes = np.empty(6 * len(glyphs), np.uint32)
    measures = np.empty((len(glyphs), _MEASURES), np.float32)
    length = count = line_start = 0
    for line_stop in range(1, len(glyphs) + 1):
        if line_stop < len(glyphs) and _share_line(glyphs[line_stop - 1], glyphs[line_stop]):
            continue
        line = glyphs[line_start:line_stop]
        line_start = line_stop
        cell_gap = _cell_gap(line)
        number_stop = _leading_number(line)
        is_figures = _count_digits(line) > max(len(line) / 2, 8)
        start = 0
        for stop in range(1, len(line) + 1):
            is_close = stop == number_stop or (is_figures and stop < len(line) and _divides_figures(line, stop))
            if stop == len(line) or _gap(line[stop - 1], line[stop]) > (_GAP_AFTER_NUMBER if is_close else cell_gap):
                length = _write_span(line[start:stop], codes, length, measures[count])
                count += 1
                start = stop
    return codes[:length], measures[:count].T


@kernel
def _share_line(glyph: Any, following: Any) -> bool:
    em = max(glyph["size"], following["size"])
    is_level = abs(following["baseline"] - glyph["baseline"]) < _NEW_LINE_STEP * em
    return bool(is_level and following["left"] > glyph["left"] - _NEW_LINE_RETURN * em)


@kernel
def _gap(glyph: Any, following: Any) -> float:
    return float((following["left"] - glyph["right"]) / max(glyph["size"], following["size"]))


@kernel
def _cell_gap(line: Glyphs) -> float:
    """Return the gap that divides cells in this line. It is wider where justification has spread the words."""
    narrowest = _WIDEST_JUSTIFIED_GAP
    words = 1
    letters = 0
    for at in range(1, len(line)):
        letters += line[at]["code"] >= ord("A")
        if line[at - 1]["space"] >= GUESSED_SPACE:
            words += 1
            narrowest = min(narrowest, _gap(line[at - 1], line[at]))
    if words < 3 or letters < 0.7 * len(line) or narrowest == _WIDEST_JUSTIFIED_GAP:
        return _CELL_GAP
    return max(_CELL_GAP, min(2.2 * narrowest, _WIDEST_JUSTIFIED_GAP))  # a typist puts two spaces after a sentence


@kernel
def _leading_number(line: Glyphs) -> int:
    """Count the digits that open the line. They may be a line number, which stands closer than a cell would."""
    digits = 0
    while digits < len(line) and _is_digit(line[digits]):
        digits += 1
    return digits


@kernel
def _count_digits(line: Glyphs) -> int:
    digits = 0
    for at in range(len(line)):
        digits += _is_digit(line[at])
    return digits


@kernel
def _divides_figures(line: Glyphs, at: int) -> bool:
    """Say whether one figure ends before this glyph and another starts with it."""
    ends = _is_digit(line[at - 1]) or line[at - 1]["code"] == ord("%")
    return (
        ends and (_is_digit(line[at]) or line[at]["code"] in _FIGURE_OPENERS) and line[at - 1]["space"] != WRITTEN_SPACE
    )


@kernel
def _is_digit(glyph: Any) -> bool:
    return bool(ord("0") <= glyph["code"] <= ord("9"))


@kernel
def _main_glyph(span: Glyphs) -> int:
    """Return a glyph of the size that most of the span has, or the larger one that such glyphs are a script of."""
    main = votes = 0
    for at in range(len(span)):
        if not votes:
            main = at
        votes += 1 if abs(span[at]["size"] - span[main]["size"]) < 0.1 else -1
    for at in range(len(span)):
        is_bullet = not _is_alphanumeric(span[at]) and (span[at]["space"] >= GUESSED_SPACE or at + 1 == len(span))
        if span[at]["size"] < 2 * span[main]["size"] and _script(span[main], span[at]) and not is_bullet:
            return at
    return main


@kernel
def _is_alphanumeric(glyph: Any) -> bool:
    code = glyph["code"]
    return bool(
        _is_digit(glyph) or ord("a") <= code | 0x20 <= ord("z") or 0xC0 <= code < 0x2000 or 0x3400 <= code <= 0xD7A3
    )


@kernel
def _script(glyph: Any, main: Any) -> int:
    """Return the mark that opens the glyph's script, or 0 if it stands on the line."""
    rise = (main["baseline"] - glyph["baseline"]) / main["size"]
    is_small = glyph["size"] < _SCRIPT_SIZE * main["size"]
    if rise > (_SUPERSCRIPT_RISE if is_small else 2 * _SUPERSCRIPT_RISE) and glyph["size"] <= main["size"]:
        return characters.RAISED
    return characters.LOWERED if is_small and rise < -_SUBSCRIPT_DROP else 0


@kernel
def _has_space(glyph: Any, following: Any) -> bool:
    if glyph["space"] == PERHAPS_SPACE:
        return _gap(glyph, following) > _WORD_GAP
    return bool(glyph["space"] >= GUESSED_SPACE or _gap(glyph, following) > 3 * _WORD_GAP)


@kernel
def _write_span(span: Glyphs, codes: NDArray[np.uint32], length: int, measures: NDArray[np.float32]) -> int:
    """Append the span's text to `codes`, fill in its measures in the order of `Span`, and return the new length."""
    main = span[_main_glyph(span)]
    last = span[len(span) - 1]
    first_word_end = last["right"]
    open_mark = bold = plain = 0
    for at in range(len(span)):
        glyph = span[at]
        mark = characters.STRUCK if glyph["is_struck"] else _script(glyph, main)
        if open_mark and mark != open_mark:
            length = _append(codes, length, characters.END)
        if at and _has_space(span[at - 1], glyph):
            length = _append(codes, length, ord(" "))
            first_word_end = min(first_word_end, span[at - 1]["right"])
        if mark and mark != open_mark:
            length = _append(codes, length, mark)
        open_mark = mark
        length = _append(codes, length, characters.printable(glyph["code"], glyph["is_unmapped"]))
        if not mark and _is_alphanumeric(glyph):
            bold += glyph["is_bold"]
            plain += not glyph["is_bold"]
    if open_mark:
        length = _append(codes, length, characters.END)
    measures[0] = span[0]["left"]
    measures[1] = last["right"]
    measures[2] = main["baseline"]
    measures[3] = main["size"]
    measures[4] = first_word_end - span[0]["left"]
    measures[5] = bold > 9 * plain
    measures[6] = last["space"] == WRITTEN_SPACE
    measures[7] = main["font"]
    return _append(codes, length, ord("\n"))


@kernel
def _append(codes: NDArray[np.uint32], length: int, code: int) -> int:
    codes[length] = code
    return length + 1

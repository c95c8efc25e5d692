"""Gather glyphs into spans. A span is a line of text, or the part of one that lies between wide gaps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.pdf import characters
from lpdata.models.pdf.glyphs import GUESSED_SPACE, PERHAPS_SPACE, WRITTEN_SPACE, Glyphs
from lpdata.models.pdf.lines import SCRIPT_SIZE, WORD_GAP, gap_between, is_digit, line_ends, span_ends
from lpdata.models.support.text import inlined, kernel

# These are in ems.
_SUPERSCRIPT_RISE = 0.15
_SUBSCRIPT_DROP = 0.08
_TIGHT_WORD_GAP = 0.125
_LETTER_GAP = 0.05

_MEASURES = 8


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
    font: float  # a hash of its name
    page: int

    def extend(self, other: "Span", separator: str = " ") -> None:
        """Take in the span that follows on the same line."""
        if self.size < SCRIPT_SIZE * other.size and other.baseline - self.baseline > _SUPERSCRIPT_RISE * other.size:
            self.text = characters.raised(self.text)
        if len(other.text) > len(self.text):
            self.font = other.font
            self.size = other.size
            self.baseline = other.baseline
        self.is_bold = other.is_bold and (self.is_bold or len(self.text) < 4)
        self.text += separator + other.text
        self.right = other.right
        self.ends_in_space = other.ends_in_space


Sheet = list[Span]
"""These are the spans of one page that are turned the same way."""


def find_spans(glyphs: Glyphs, page: int) -> Sheet:
    """The glyphs must all be turned the same way."""
    codes, measures = _find_spans(glyphs)
    texts = characters.decode(codes).split("\n")[:-1]
    return [
        Span(text, left, right, baseline, size, word, bold > 0, space > 0, font, page)
        for text, (left, right, baseline, size, word, bold, space, font) in zip(texts, measures.tolist(), strict=True)
    ]


@kernel
def _find_spans(glyphs: Glyphs) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """Return the code points of the spans, each ended by a newline, and a row of measures for each."""
    codes = np.empty(6 * len(glyphs), np.uint32)
    measures = np.empty((len(glyphs), _MEASURES), np.float32)
    length = count = line_start = 0
    for line_stop in line_ends(glyphs):
        line = glyphs[line_start:line_stop]
        line_start = line_stop
        start = 0
        for stop in span_ends(line):
            length = _write_span(line[start:stop], codes, length, measures[count])
            count += 1
            start = stop
    return codes[:length], measures[:count]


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
    return _full_capital(span, main)


@kernel
def _full_capital(span: Glyphs, main: int) -> int:
    """In a line of small capitals, return a letter of the full size."""
    if ord("A") <= span[main]["code"] <= ord("Z"):
        for at in range(len(span)):
            if 1.1 < span[at]["size"] / span[main]["size"] < 1.6 and _is_alphanumeric(span[at]):
                return at
    return main


@kernel
def _is_alphanumeric(glyph: Any) -> bool:
    code = glyph["code"]
    return bool(
        is_digit(glyph) or ord("a") <= code | 0x20 <= ord("z") or 0xC0 <= code < 0x2000 or 0x3400 <= code <= 0xD7A3
    )


@kernel
def _script(glyph: Any, main: Any) -> int:
    """Return the mark that opens the glyph's script, or 0 if it stands on the line."""
    rise = (main["baseline"] - glyph["baseline"]) / main["size"]
    is_small = glyph["size"] < SCRIPT_SIZE * main["size"]
    if rise > (_SUPERSCRIPT_RISE if is_small else 2 * _SUPERSCRIPT_RISE) and glyph["size"] <= main["size"]:
        return characters.RAISED
    return characters.LOWERED if is_small and rise < -_SUBSCRIPT_DROP else 0


@inlined
def _has_space(span: Glyphs, at: int) -> bool:
    """Say whether a space stands before this glyph. PDFium misses some in tightly set lines."""
    before = span[at - 1]
    if before["space"] >= GUESSED_SPACE:
        return True
    gap = gap_between(before, span[at])
    if before["space"] == PERHAPS_SPACE or gap < _TIGHT_WORD_GAP:
        return gap > WORD_GAP
    if gap > 3 * WORD_GAP:
        return True
    if not (1 < at < len(span) - 1 and _is_lower_case(before) and _is_lower_case(span[at])):
        return False
    return max(gap_between(span[at - 2], before), gap_between(span[at], span[at + 1])) < _LETTER_GAP


@kernel
def _is_lower_case(glyph: Any) -> bool:
    return bool(ord("a") <= glyph["code"] <= ord("z"))


@kernel
def _write_span(span: Glyphs, codes: NDArray[np.uint32], length: int, measures: NDArray[np.float32]) -> int:
    """Append the span's text to `codes`, fill in its measures in the order of `Span`, and return the new length."""
    main = span[_main_glyph(span)]
    last = span[len(span) - 1]
    first_word_end = last["right"]
    font = votes = 0
    open_mark = bold = plain = 0
    for at in range(len(span)):
        glyph = span[at]
        mark = characters.STRUCK if glyph["is_struck"] else _script(glyph, main)
        if open_mark and mark != open_mark:
            length = _append(codes, length, characters.END)
        if at and _has_space(span, at):
            length = _append(codes, length, ord(" "))
            first_word_end = min(first_word_end, span[at - 1]["right"])
        if mark and mark != open_mark:
            length = _append(codes, length, mark)
        open_mark = mark
        if not votes:
            font = glyph["font"]
        votes += 1 if glyph["font"] == font else -1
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
    measures[7] = font
    return _append(codes, length, ord("\n"))


@inlined
def _append(codes: NDArray[np.uint32], length: int, code: int) -> int:
    codes[length] = code
    return length + 1

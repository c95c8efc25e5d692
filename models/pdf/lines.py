"""Divide a page's glyphs into lines, and each line at the gaps that part a table's cells."""

from typing import Any

import numpy as np

from lpdata.models.pdf.glyphs import GUESSED_SPACE, PERHAPS_SPACE, WRITTEN_SPACE, Glyphs
from lpdata.models.support.text import kernel

SCRIPT_SIZE = 0.9  # a script is smaller than this share of its line's size

# These are in ems.
WORD_GAP = 0.15
_NEW_LINE_STEP = 0.6
_NEW_LINE_RETURN = 1.5
_CELL_GAP = 0.9
_GAP_AFTER_NUMBER = 0.4
_FIGURE_GAP = 0.3
_WIDEST_SENTENCE_GAP = 2.0
_WIDEST_JUSTIFIED_GAP = 4.0
_EQUAL_GAPS = 0.12

# These are in glyphs.
_MOST_STRAY_GLYPHS = 24
_LONGEST_LINE = 400
_SHORTEST_PROSE_LINE = 50

_SIGNS = (ord("-"), ord("−"), ord("$"))
_FIGURE_CLOSERS = (ord("%"), ord(")"), ord("."))


@kernel
def line_ends(glyphs: Glyphs) -> list[int]:
    """Return where each line stops. Scripts that the file draws before or after their line are moved into it."""
    ends = [0]
    for stop in range(1, len(glyphs) + 1):
        if stop < len(glyphs) and _share_line(glyphs[stop - 1], glyphs[stop]):
            continue
        if len(ends) > 1 and _merge_scripts(glyphs[ends[-2] : stop], ends[-1] - ends[-2]):
            ends.pop()
        ends.append(stop)
    return ends[1:]


@kernel
def _share_line(glyph: Any, following: Any) -> bool:
    em = max(glyph["size"], following["size"])
    is_level = abs(following["baseline"] - glyph["baseline"]) < _NEW_LINE_STEP * em
    return bool(is_level and following["left"] > glyph["left"] - _NEW_LINE_RETURN * em)


@kernel
def _merge_scripts(pair: Glyphs, middle: int) -> bool:
    """If one of two lines holds only scripts of the other, put all their glyphs in order from left to right."""
    if len(pair) > _LONGEST_LINE:
        return False
    if not (_are_scripts(pair[middle:], pair[:middle]) or _are_scripts(pair[:middle], pair[middle:])):
        return False
    lefts = np.empty(len(pair), np.float32)
    for at in range(len(pair)):
        lefts[at] = pair[at]["left"]
    drawn = pair.copy()
    order = np.argsort(lefts, kind="mergesort")
    for at in range(len(pair)):
        pair[at] = drawn[order[at]]
        if at + 1 < len(pair) and order[at + 1] != order[at] + 1:
            pair[at]["space"] = PERHAPS_SPACE
    return True


@kernel
def _are_scripts(strays: Glyphs, line: Glyphs) -> bool:
    if len(strays) > _MOST_STRAY_GLYPHS:
        return False
    main = line[len(line) // 2]
    em = main["size"]
    for at in range(len(strays)):
        stray = strays[at]
        is_near = line[0]["left"] - 2 * em < stray["left"] < line[len(line) - 1]["right"] + em
        shift = abs(stray["baseline"] - main["baseline"]) / em
        if not (is_near and 0.1 < shift < _NEW_LINE_STEP and 0.4 * em < stray["size"] < SCRIPT_SIZE * em):
            return False
    return True


@kernel
def span_ends(line: Glyphs) -> list[int]:
    """Return where each span of a line stops. In a row of a table, narrow gaps divide figures too."""
    wide_gaps = digits = 0
    for at in range(1, len(line)):
        wide_gaps += gap_between(line[at - 1], line[at]) > _CELL_GAP and not _divides_sentences(line, at)
        digits += is_digit(line[at])
    cell_gap = _cell_gap(line) if wide_gaps else _WIDEST_SENTENCE_GAP
    is_row = (wide_gaps >= 2 and cell_gap == _CELL_GAP) or digits > max(len(line) / 2, 8)
    number_stop = _leading_number(line)  # a line number stands closer to its text than a cell would
    ends = []
    word_start = 0
    for at in range(1, len(line)):
        gap = gap_between(line[at - 1], line[at])
        if gap <= WORD_GAP:
            continue
        is_after_number = at == number_stop and gap > _GAP_AFTER_NUMBER
        is_between_figures = is_row and gap > _FIGURE_GAP and _divides_figures(line, word_start, at)
        if gap > cell_gap or is_after_number or is_between_figures:
            ends.append(at)
        word_start = at
    ends.append(len(line))
    return ends


@kernel
def _divides_sentences(line: Glyphs, at: int) -> bool:
    """Some typesetters put much of a justified line's slack after a full stop."""
    is_stop = line[at - 1]["code"] == ord(".") and ord("A") <= line[at]["code"] <= ord("z")
    is_moderate = gap_between(line[at - 1], line[at]) < _WIDEST_SENTENCE_GAP
    return bool(is_stop and is_moderate and at > 4 and len(line) >= _SHORTEST_PROSE_LINE)


@kernel
def gap_between(glyph: Any, following: Any) -> float:
    return float((following["left"] - glyph["right"]) / max(glyph["size"], following["size"]))


@kernel
def _cell_gap(line: Glyphs) -> float:
    """Return the gap that divides cells in this line. It is wider where justification has spread the words."""
    narrowest = _WIDEST_JUSTIFIED_GAP
    gaps = equal_gaps = letters = 0
    for at in range(1, len(line)):
        letters += line[at]["code"] >= ord("A")
        if line[at - 1]["space"] >= GUESSED_SPACE and not (is_digit(line[at - 1]) and is_digit(line[at])):
            gap = gap_between(line[at - 1], line[at])
            if gap < narrowest - _EQUAL_GAPS:
                equal_gaps = 0
            narrowest = min(narrowest, gap)
            gaps += 1
            equal_gaps += gap < narrowest + _EQUAL_GAPS
    is_justified = gaps >= 2 and 2 * equal_gaps > gaps and letters > 0.3 * len(line)
    if not is_justified or narrowest == _WIDEST_JUSTIFIED_GAP:
        return _CELL_GAP
    return max(_CELL_GAP, 2.2 * narrowest)  # a typist puts two spaces after a sentence


@kernel
def _leading_number(line: Glyphs) -> int:
    """Count the digits that open the first word."""
    for at in range(len(line)):
        if not is_digit(line[at]):
            return at
        if at + 1 < len(line) and gap_between(line[at], line[at + 1]) > WORD_GAP:
            return at + 1
    return len(line)


@kernel
def _divides_figures(line: Glyphs, word_start: int, at: int) -> bool:
    """Say whether a figure starts at this glyph, after another."""
    last = line[at - 1]
    if last["code"] == ord(","):
        return False
    if last["space"] == WRITTEN_SPACE:  # as there is inside a date, or between the thousands of a number
        is_dots = last["code"] == line[word_start]["code"] == ord(".")
        is_whole = is_dots or (is_digit(last) and line[word_start]["code"] <= ord("9"))
        is_thousands = _leading_number(line[at:]) == 3 and _leading_number(line[word_start:at]) == at - word_start
        if not is_whole or is_thousands or gap_between(last, line[at]) < _GAP_AFTER_NUMBER:
            return False
    follows_figure = is_digit(line[word_start]) or is_digit(last) or last["code"] in _FIGURE_CLOSERS
    is_signed = line[at]["code"] in _SIGNS and at + 1 < len(line) and line[at]["space"] < GUESSED_SPACE
    return follows_figure and (is_digit(line[at]) or is_signed)


@kernel
def is_digit(glyph: Any) -> bool:
    return bool(ord("0") <= glyph["code"] <= ord("9"))

"""Pipe tables in which every figure stands under its own heading.

A cell that spans is repeated in each column and row that it covers. Filings give `$`, `)` and `%` cells of their own,
and pad with empty ones, so those signs rejoin their figures and the columns that then say nothing are merged.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import END, HINTS, PARENT, START, TAG, Table
from lpdata.models.extractor.lines import ITEM_IN_CELL
from lpdata.models.extractor.lists import label_in_cell, number_items
from lpdata.models.extractor.markup import BLANK, NEWLINE, copy, put, step
from lpdata.models.extractor.tags import tag_ids
from lpdata.models.support.text import Bytes, kernel

_OL, _LI, _TD, _TH, _TR = tag_ids("ol li td th tr")
_OPENING_BYTES = 16  # of an item, where it may spell out its own label
_MOST_TRACKED_COLUMNS = 1024  # a cell further to the right cannot span rows
_LONGEST_REPEATED = 200  # characters; a longer cell is written once
_SMALL_GRID = 2000  # places
_MOST_GROWTH = 20  # a table that would grow more is written without its empty places and repeats
_PREFIXES = frozenset(("$", "US$", "C$", "A$", "HK$", "€", "£", "¥", "₩", "(", "$(", "($", "$ ("))
_SUFFIXES = frozenset((")", "%", ")%", "%)", ") %", "% )"))
_SIGNS = _PREFIXES | _SUFFIXES
_PADDING = (BLANK, NEWLINE, ITEM_IN_CELL)
_FIGURE_START = re.compile(r"[\d(.—–−-]")
_LABEL = re.compile(r"[^\w\s$€£%<>=+]|o|\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]{1,2}|[ivxIVX]{1,5})[.)]|\x01.{1,5}\x04|\*+")
_ITEM_BREAKS = re.compile(f"([.,;:]?) ?{chr(ITEM_IN_CELL)}[ {chr(ITEM_IN_CELL)}]*")


Cell = tuple[str, int, int, int, int]
"""A cell's text; the columns that it covers, from `left` up to `right`; and its rows, from `top` up to `bottom`."""


def cells_by_row(text: Bytes, elements: Table, traits: NDArray[Any], rows: NDArray[np.int32]) -> list[list[Cell]]:
    """The cells that are not empty, for each of these row elements."""
    joined, places, ends, items = _place_cells(text, elements, traits, rows)
    if len(items):
        joined, places, ends, _ = _place_cells(*_with_labels(text, elements, traits, items), traits, rows)
    texts = str(joined.data, "utf-8").replace("|", "¦")  # a bar would start another cell
    if chr(ITEM_IN_CELL) in texts:
        texts = _ITEM_BREAKS.sub(lambda match: (match[1] or ";") + " ", texts)
    cells = list(zip(texts.split("\0"), *places.T.tolist(), strict=False))
    return [cells[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _with_labels(text: Bytes, elements: Table, traits: NDArray[Any], items: NDArray[np.intp]) -> tuple[Bytes, Table]:
    """The page's text with the number of each of these list items before it, and the elements' places in that text."""
    numbers = number_items(elements, traits)
    labels = []
    for item, (start, end) in zip(items.tolist(), elements[items][:, [START, END]].tolist(), strict=True):
        opening = text[start:end][:_OPENING_BYTES].tobytes().decode(errors="ignore").strip()
        labels.append(label_in_cell(numbers, item, opening).encode() if opening else b"")
    places = np.repeat(elements[items, START], list(map(len, labels)))
    labelled = np.insert(text, places, np.frombuffer(b"".join(labels), np.uint8))
    labelled.flags.writeable = False  # as the text is, so that the kernel is compiled once
    moved = elements.copy()
    moved[:, [START, END]] += np.searchsorted(places, elements[:, [START, END]])
    return labelled, moved


@kernel
def _place_cells(
    text: Bytes, elements: Table, traits: NDArray[Any], rows: NDArray[np.int32]
) -> tuple[Bytes, Table, NDArray[np.int64], NDArray[np.intp]]:
    """The cells' texts, each ending in a NUL; their places; where each row's cells end; and their numbered items."""
    joined = np.empty(len(text) + len(elements), np.uint8)
    places = np.empty((len(elements), 4), np.int32)
    ends = np.zeros(len(rows), np.int64)
    positions = np.full(len(elements), -1)
    positions[rows] = np.arange(len(rows))
    size = 0
    count = 0
    cursors = np.zeros(len(elements), np.int32)  # a table's next row, or a row's next column
    row_numbers = np.zeros(len(elements), np.int32)
    covered_until = np.zeros(_MOST_TRACKED_COLUMNS, np.int32)  # the first row that is free again, for each column
    covered_in = np.zeros(_MOST_TRACKED_COLUMNS, np.int32)  # the section in which that holds
    is_in_cell = np.zeros(len(elements), np.bool_)  # of one of these rows
    is_numbered = np.zeros(len(elements), np.bool_)
    for element in range(1, len(elements)):
        tag = elements[element, TAG]
        parent = elements[element, PARENT]
        is_in_cell[element] = is_in_cell[parent] or positions[elements[parent, PARENT]] >= 0
        if is_in_cell[element]:
            is_numbered[element] = tag == _LI and elements[parent, TAG] == _OL
            continue
        if tag == _TR:
            table = elements[parent, PARENT]
            row_numbers[element] = cursors[table]
            cursors[table] += 1
        if tag != _TD and tag != _TH:
            continue
        section = elements[parent, PARENT]
        top = row_numbers[parent]
        left = cursors[parent]
        while left < _MOST_TRACKED_COLUMNS and covered_in[left] == section and covered_until[left] > top:
            left += 1
        spans = traits[elements[element, HINTS]]
        right = left + max(spans.columns, 1)
        bottom = top + max(spans.rows, 1)
        cursors[parent] = right
        if bottom > top + 1:
            covered_until[left:right] = bottom
            covered_in[left:right] = section
        if positions[parent] >= 0:
            start, end = _trim(text, elements[element, START], elements[element, END])
            if start < end:
                size = put(joined, copy(joined, size, text, start, end), 0)
                places[count] = np.int64(left), np.int64(right), np.int64(top), np.int64(bottom)
                count += 1
            ends[positions[parent]] = count
    return joined[:size], places[:count], ends, np.flatnonzero(is_numbered)


@step
def _trim(text: Bytes, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start] in _PADDING:
        start += 1
    while start < end and text[end - 1] in _PADDING:
        end -= 1
    return start, end


def write_table(rows: Sequence[Sequence[Cell]]) -> list[str]:
    """A line for each row. A table that only sets labels beside paragraphs is written as those paragraphs."""
    if all(len(row) == 1 or (len(row) == 2 and _LABEL.fullmatch(row[0][0])) for row in rows):
        return [" ".join(cell[0] for cell in row) for row in rows]
    spans = {(left, right) for row in rows for text, left, right, _, _ in row if text not in _SIGNS}
    if any(cell[0] in _SIGNS for row in rows for cell in row):
        rows = [_rejoin_signs(row, spans, is_first=row is rows[0]) for row in rows]
        spans = {(left, right) for row in rows for _, left, right, _, _ in row}
    columns = _fewest_columns(spans)
    if _would_blow_up(rows, len(columns)):
        grid = [[cell[0] for cell in row] for row in rows]
    else:
        grid = _fill_grid(rows, columns)
    lines = [f"| {' | '.join(row)} |" for row in grid]
    if len(lines) > 1:
        lines[0] += "\n|" + " --- |" * len(grid[0])
    return lines


def _would_blow_up(rows: Sequence[Sequence[Cell]], width: int) -> bool:
    """Empty places and repeated cells can make a small page's table as large as the square of the page."""
    if width * len(rows) < _SMALL_GRID:
        return False
    own = 0
    written = width * len(rows)
    for row in rows:
        for text, left, right, top, bottom in row:
            own += len(text) + 1
            written += len(text) * min(right - left, width) * min(bottom - top, len(rows))
    return written > _MOST_GROWTH * own


def _rejoin_signs(row: Sequence[Cell], taken: set[tuple[int, int]], is_first: bool) -> list[Cell]:
    """A figure takes over its sign's column, unless other rows have `taken` that column for words or figures."""
    joined: list[Cell] = []
    last = ""
    for cell in row:
        if last in _PREFIXES and _FIGURE_START.match(cell[0]):
            text, left, right, top, bottom = cell
            sign = joined.pop()
            is_shared = sign[1:3] in taken and (left, right) in taken
            cell = last + text, left if is_shared else sign[1], right, top, bottom
        elif cell[0] in _SUFFIXES and last and _takes_suffix(last):
            is_taken = cell[1:3] in taken
            if not (is_taken and is_first):  # there, `%` is the heading of a column
                _, left, right, top, bottom = joined.pop()
                cell = last + cell[0], left, right if is_taken else cell[2], top, bottom
        joined.append(cell)
        last = cell[0]
    return joined


def _takes_suffix(text: str) -> bool:
    return text[-1].isdigit() or text[-1] in "%—–-" or (text[-1] == ")" and any(map(str.isdigit, text)))


def _fewest_columns(spans: Iterable[tuple[int, int]]) -> list[int]:
    """The fewest columns such that every span holds one of them."""
    columns: list[int] = []
    for left, right in sorted(spans, key=lambda span: span[1]):
        if not columns or columns[-1] < left:
            columns.append(right - 1)
    return columns


def _fill_grid(rows: Sequence[Sequence[Cell]], columns: list[int]) -> list[list[str]]:
    grid = []
    hanging: list[Cell] = []  # from the rows above
    for row in rows:
        places = [""] * len(columns)
        _, row_left, _, row_top, _ = row[0]
        cells = [*hanging, *row] if hanging else row
        hanging = []
        is_heading = len(cells) == 1 and row_left <= columns[0]  # it runs across the table
        for cell in cells:
            text, left, right, _, bottom = cell
            if bottom <= row_top:
                continue
            first = bisect_left(columns, left)
            places[first] = text
            if len(text) > _LONGEST_REPEATED:
                continue
            if bottom > row_top + 1:
                hanging.append(cell)
            if first + 1 < len(columns) and columns[first + 1] < right and not is_heading:
                end = bisect_left(columns, right)
                places[first:end] = [text] * (end - first)
        grid.append(places)
    return grid

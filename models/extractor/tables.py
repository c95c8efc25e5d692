"""Pipe tables in which every figure stands under its own heading.

A cell that spans is repeated in each column and row that it covers. Filings give `$`, `)` and `%` cells of their own,
and pad with empty ones, so those signs rejoin their figures and the columns that then say nothing are merged.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import END, HINTS, PARENT, START, TAG, Table
from lpdata.models.extractor.lines import ITEM_IN_CELL
from lpdata.models.extractor.markup import BLANK
from lpdata.models.extractor.tags import tag_ids
from lpdata.models.support.text import Bytes, kernel

_TD, _TH, _TR = tag_ids("td th tr")
_MOST_TRACKED_COLUMNS = 1024  # a cell further to the right cannot span rows
_LONGEST_REPEATED = 200  # characters; a longer cell is written once
_MOST_PLACES_FOR_CELL = 30  # a sparser table is written without its empty places, which could be millions
_PREFIXES = frozenset(("$", "US$", "C$", "A$", "HK$", "€", "£", "¥", "₩", "(", "$(", "($", "$ ("))
_SUFFIXES = frozenset((")", "%", ")%", "%)", ") %", "% )"))
_FIGURE_START = re.compile(r"[\d(.—–−-]")
_LABEL = re.compile(r"[^\w\s$€£%<>=+]|o|\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]{1,2}|[ivxIVX]{1,5})[.)]|\x01.{1,5}\x04|\*+")
_ITEM_BREAKS = re.compile(f"([.,;:]?) ?{chr(ITEM_IN_CELL)}[ {chr(ITEM_IN_CELL)}]*")


class Cell(NamedTuple):
    """A cell covers the columns from `left` up to `right`, and the rows from `top` up to `bottom`."""

    text: str
    left: int
    right: int
    top: int
    bottom: int


@kernel
def place_cells(text: Bytes, elements: Table, traits: NDArray[Any], is_wanted: NDArray[np.bool_]) -> Table:
    """The cells of the wanted rows that are not empty: each one's row element, its text's bounds, and its place."""
    placed = np.empty((len(elements), 7), np.int32)
    count = 0
    cursors = np.zeros(len(elements), np.int32)  # a table's next row, or a row's next column
    row_numbers = np.zeros(len(elements), np.int32)
    covered_until = np.zeros(_MOST_TRACKED_COLUMNS, np.int32)  # the first row that is free again, for each column
    covered_in = np.zeros(_MOST_TRACKED_COLUMNS, np.int32)  # the section in which that holds
    for element in range(1, len(elements)):
        tag = elements[element, TAG]
        parent = elements[element, PARENT]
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
        start = elements[element, START]
        end = elements[element, END]
        while is_wanted[parent] and start < end and text[start] == BLANK:
            start += 1
        if is_wanted[parent] and start < end:
            placed[count, :3] = np.int64(parent), np.int64(start), np.int64(end)
            placed[count, 3:] = np.int64(left), np.int64(right), np.int64(top), np.int64(bottom)
            count += 1
    return placed[:count]


def cell_text(raw: str) -> str:
    """A list inside a cell becomes one line, and a bar would start another cell."""
    if chr(ITEM_IN_CELL) in raw:
        raw = _ITEM_BREAKS.sub(lambda match: (match[1] or ";") + " ", raw.strip(" \n" + chr(ITEM_IN_CELL)))
    return raw.strip(" \n").replace("|", "¦")


def write_table(rows: Sequence[Sequence[Cell]]) -> list[str]:
    """A line for each row. A table that only sets labels beside paragraphs is written as those paragraphs."""
    if all(len(row) == 1 or (len(row) == 2 and _LABEL.fullmatch(row[0].text)) for row in rows):
        return [" ".join(cell.text for cell in row) for row in rows]
    taken = {(cell.left, cell.right) for row in rows for cell in row if not _is_sign(cell.text)}
    rows = [_rejoin_signs(row, taken, is_first=row is rows[0]) for row in rows]
    columns = _fewest_columns({(cell.left, cell.right) for row in rows for cell in row})
    if len(columns) * len(rows) > _MOST_PLACES_FOR_CELL * sum(map(len, rows)):
        grid = [[cell.text for cell in row] for row in rows]
    else:
        grid = _fill_grid(rows, columns)
    lines = ["| " + " | ".join(row) + " |" for row in grid]
    if len(lines) > 1:
        lines[0] += "\n|" + " --- |" * len(grid[0])
    return lines


def _is_sign(text: str) -> bool:
    return text in _PREFIXES or text in _SUFFIXES


def _rejoin_signs(row: Sequence[Cell], taken: set[tuple[int, int]], is_first: bool) -> list[Cell]:
    """A figure takes over its sign's column, unless other rows have `taken` that column for words or figures."""
    joined: list[Cell] = []
    for cell in row:
        if joined and joined[-1].text in _PREFIXES and _FIGURE_START.match(cell.text):
            sign = joined.pop()
            is_shared = (sign.left, sign.right) in taken and (cell.left, cell.right) in taken
            left = cell.left if is_shared else sign.left
            cell = Cell(sign.text + cell.text, left, cell.right, cell.top, cell.bottom)
        elif joined and cell.text in _SUFFIXES and _takes_suffix(joined[-1].text):
            is_taken = (cell.left, cell.right) in taken
            if not (is_taken and is_first):  # there, `%` is the heading of a column
                figure = joined.pop()
                right = figure.right if is_taken else cell.right
                cell = Cell(figure.text + cell.text, figure.left, right, figure.top, figure.bottom)
        joined.append(cell)
    return joined


def _takes_suffix(text: str) -> bool:
    return text[-1].isdigit() or text[-1] in ")%—–-"


def _fewest_columns(spans: Iterable[tuple[int, int]]) -> list[int]:
    """The fewest columns such that every span holds one of them."""
    columns: list[int] = []
    for left, right in sorted(spans, key=lambda span: span[1]):
        if not columns or columns[-1] < left:
            columns.append(right - 1)
    return columns


def _fill_grid(rows: Sequence[Sequence[Cell]], columns: list[int]) -> list[list[str]]:
    grid = []
    hanging: list[Cell] = []
    for row in rows:
        places = [""] * len(columns)
        hanging = [cell for cell in hanging if cell.bottom > row[0].top]
        is_alone = len(row) == 1 and not hanging and row[0].left <= columns[0]  # a heading across the table
        for text, left, right, _, _ in (*hanging, *row):
            first = bisect_left(columns, left)
            places[first] = text
            if not is_alone and len(text) <= _LONGEST_REPEATED:
                for column in range(first + 1, bisect_left(columns, right)):
                    places[column] = text
        hanging += [cell for cell in row if cell.bottom > cell.top + 1 and len(cell.text) <= _LONGEST_REPEATED]
        grid.append(places)
    return grid

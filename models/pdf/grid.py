"""Put a table's cells under their columns."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lpdata.models.pdf.rows import Row, Table
from lpdata.models.pdf.spans import Span

_CURRENCIES = frozenset({"$", "€", "£", "¥", "₩", "US$", "(", "$(", "$ ("})
_CLOSERS = frozenset({")", "%", ")%", "%)", ") %"})
_LOOSE_SIGN = re.compile(r"(?<=[$€£¥₩(]) (?=[\d(])|(?<=[\d)]) (?=[)%]+$)")
_HEADING = re.compile(r"^(?=.{,50}$)(?!\d\S* \d).*[^\W\d]|^(?:19|20)\d\d$")  # a few words, or a year
_MOST_COLUMNS = 60  # the labels of a chart can pass for a table with a column for each


@dataclass(slots=True)
class _Entry:
    text: str
    left: float
    right: float


class _Columns:
    """These are ranges across the page, in order, and none overlaps another."""

    def __init__(self) -> None:
        self.lefts: list[float] = []
        self.rights: list[float] = []

    def under(self, entry: _Entry) -> range:
        return range(bisect_right(self.rights, entry.left), bisect_left(self.lefts, entry.right))

    def add(self, entry: _Entry, may_widen: bool) -> None:
        under = self.under(entry)
        at = under.start
        if not under:
            self.lefts.insert(at, entry.left)
            self.rights.insert(at, max(entry.left, entry.right))
        elif len(under) == 1 and may_widen:
            self.lefts[at] = min(self.lefts[at], entry.left)
            self.rights[at] = max(self.rights[at], entry.right)


def to_grid(table: Table, join: Callable[[Sequence[Span]], str]) -> list[list[str]]:
    """Return the table's rows, all of one length. `join` makes one text of a cell's lines."""
    rows = [_entries(row, join) for row in table.rows]
    fullest = max(map(len, rows))
    columns = _Columns()
    for row in sorted(rows, key=len, reverse=True):
        for entry in row:
            columns.add(entry, may_widen=len(row) == fullest)
    if len(columns.lefts) > _MOST_COLUMNS:
        return [[" ".join(entry.text for entry in row)] for row in rows]
    header_rows = next((at for at, row in enumerate(rows) if at and len(row) >= fullest - 1), 1)
    grid = [_place(row, columns, is_header=at < header_rows) for at, row in enumerate(rows)]
    return _merge_split_columns(grid, header_rows) if len(columns.lefts) > fullest else grid


def _entries(row: Row, join: Callable[[Sequence[Span]], str]) -> list[_Entry]:
    """A currency sign, a bracket or a per cent sign that stands apart is rejoined to its figure."""
    entries: list[_Entry] = []
    sign = ""
    for cell in row:
        if len(cell) == 1:
            entry = _Entry(cell[0].text, cell[0].left, cell[0].right)
        else:
            entry = _Entry(join(cell), min(line.left for line in cell), max(line.right for line in cell))
        if entry.text in _CLOSERS and entries and entries[-1].text[-1] in "0123456789)":
            entries[-1].text += entry.text
        elif entry.text in _CURRENCIES and cell is not row[-1]:
            sign += entry.text
        else:
            entry.text = sign + _tightened(entry.text)
            sign = ""
            if entry.text.endswith(" $") and cell is not row[-1]:
                entry.text = entry.text.removesuffix(" $")
                sign = "$"
            entries.append(entry)
    return entries


def _tightened(text: str) -> str:
    return _LOOSE_SIGN.sub("", text) if " " in text and len(text) < 20 else text


def _place(row: list[_Entry], columns: _Columns, is_header: bool) -> list[str]:
    """A heading that spans columns stands over each of them. A figure or a row's label stands once."""
    cells = [""] * len(columns.lefts)
    for entry in row:
        under = columns.under(entry)
        places: Sequence[int] = under
        if len(under) != 1:
            free = [column for column in under if not cells[column]] or [min(under.start, len(cells) - 1)]
            places = free if is_header and under.start > 0 and _HEADING.search(entry.text) else free[:1]
        for column in places:
            cells[column] = f"{cells[column]} {entry.text}" if cells[column] else entry.text
    return cells


def _merge_split_columns(grid: list[list[str]], header_rows: int) -> list[list[str]]:
    """A heading on the left of its column does not overlap figures on the right, and so makes a column of its own."""
    merged: list[list[str]] = []
    for column in map(list, zip(*grid, strict=True)):
        if len(merged) > 1 and _are_one_column(merged[-1], column, header_rows):
            merged[-1] = [left or right for left, right in zip(merged[-1], column, strict=True)]
        else:
            merged.append(column)
    return list(map(list, zip(*merged, strict=True)))


def _are_one_column(left: list[str], right: list[str], header_rows: int) -> bool:
    if any(left[header_rows:]) and any(right[header_rows:]):
        return False
    return all(not one or not other or one == other for one, other in zip(left, right, strict=True))

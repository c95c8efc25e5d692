"""Find the tables among a sheet's spans, and join the other spans into lines.

A file draws a row cell by cell, so a span that lies to the right of the one before, and not below it, opens a cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from lpdata.models.pdf import cues
from lpdata.models.pdf.spans import Span

Cell = list[Span]
Row = list[Cell]

# These are in ems.
_LEVEL = 0.7
_CELL_LINE_STEP = 1.7
_ROW_STEP = 4.0
_TALLEST_CELL = 20
_NARROWEST_COLUMN = 13
_NUMBER_GAP = 0.9

_MOST_LABELS = 2  # lines without figures between two rows of one table


@dataclass(slots=True)
class Table:
    rows: list[Row]


def find_tables(sheet: list[Span]) -> Iterator[Span | Table]:
    """Yield the sheet's lines and tables, in the order of the file."""
    rows: list[Row] = []
    lines: list[Span] = []
    for item in _find_rows(_attach_openers(sheet)):
        if isinstance(item, Span):
            lines.append(item)
            continue
        if rows and _continues_table(rows[-1], lines, item):
            rows += [[[label]] for label in lines]
        else:
            yield from _table_or_lines(rows)
            rows = [[[lines.pop()]]] if lines and _heads_columns(lines[-1], item) else []
            yield from lines
        rows.append(item)
        lines = []
    yield from _table_or_lines(rows)
    yield from lines


def _attach_openers(sheet: list[Span]) -> list[Span]:
    """Join a bullet, a clause's number or a dropped capital to the text that it opens."""
    spans: list[Span] = []
    for at, span in enumerate(sheet):
        if spans and len(spans[-1].text) <= 8 and span.left > spans[-1].left:
            opener = spans[-1]
            if len(opener.text) == 1 and opener.text.isupper() and opener.size > 1.8 * span.size:
                if 0 < opener.baseline - span.baseline < opener.size and span.left - opener.right < span.size:
                    opener.extend(span, "")
                    continue
            elif _is_level(opener, span) and _opens(opener, span, spans[-2:-1] + sheet[at + 1 : at + 2]):
                opener.extend(span)
                continue
        spans.append(span)
    return spans


def _opens(opener: Span, span: Span, neighbours: list[Span]) -> bool:
    """Say whether the opener marks an item. With further spans on its line, it may be a table's cell instead."""
    if not cues.is_marker(opener.text) or not any(map(str.isalpha, span.text)):
        return False
    is_close = span.left - opener.right < _NUMBER_GAP * span.size
    if opener.text in cues.BULLETS or (opener.text.isdecimal() and is_close):
        return True
    return not any(_is_level(span, other) for other in neighbours)


def _is_level(span: Span, other: Span) -> bool:
    return abs(span.baseline - other.baseline) < _LEVEL * max(span.size, other.size)


def _find_rows(spans: list[Span]) -> list[Span | Row]:
    items: list[Span | Row] = []
    at = 0
    while at < len(spans):
        span = spans[at]
        previous = items[-1] if items else None
        if isinstance(previous, Span) and span.left >= previous.right - 1 and _is_beside([previous], span):
            row, stop = _read_row(spans, at)
            first_cell = _first_cell(items, row)
            if not _are_columns(first_cell, row[0]):
                items[-len(first_cell) :] = [[first_cell, *row]]
                at = stop
                continue
        items.append(span)
        at += 1
    return items


def _is_beside(cell: Cell, span: Span) -> bool:
    rise = cell[-1].baseline - span.baseline
    return -_LEVEL * span.size < rise < _TALLEST_CELL * span.size


def _read_row(spans: list[Span], start: int) -> tuple[Row, int]:
    """Return the cells from the second one on, and the position after them."""
    row = [[spans[start]]]
    wall = spans[start - 1].right - 1  # the cell's further lines start to the right of this
    bottom = max(spans[start - 1].baseline, spans[start].baseline)
    for at in range(start + 1, len(spans)):
        span = spans[at]
        cell = row[-1]
        last = cell[-1]
        if span.left >= last.right - 1 and -_LEVEL * span.size < bottom - span.baseline < _TALLEST_CELL * span.size:
            if len(cell) > 1 and _is_level(last, span) and span.left < max(line.right for line in cell):
                last.extend(span)
                continue
            wall = last.right - 1
            row.append([span])
        elif wall <= span.left < last.right and _wraps(last, span):
            cell.append(span)
        else:
            return row, at
        bottom = max(bottom, span.baseline)
    return row, len(spans)


def _wraps(line: Span, following: Span) -> bool:
    """Two bare figures, one above the other, belong to two rows."""
    is_next_line = 0 < following.baseline - line.baseline < _CELL_LINE_STEP * line.size
    return is_next_line and (any(map(str.isalpha, line.text)) or not following.text[0].isdigit())


def _first_cell(items: list[Span | Row], row: Row) -> Cell:
    """Return the lines, at the end of `items`, that stand beside the row or lead into it."""
    top = min(cell[0].baseline for cell in row)
    cell: Cell = []
    for line in reversed(items):
        if not isinstance(line, Span):
            break
        if cell:
            is_above = 0 < cell[-1].baseline - line.baseline < _CELL_LINE_STEP * line.size
            belongs = line.baseline > top - _LEVEL * line.size or cues.runs_on(line.text, cell[-1].text)
            if not (is_above and belongs and line.right <= row[0][0].left):
                break
        cell.append(line)
    return cell[::-1]


def _are_columns(left: Cell, right: Cell) -> bool:
    """Say whether these are the page's columns of prose."""
    if len(left) < 3 and len(right) < 3:
        return False
    narrow, wide = sorted(max(line.right - line.left for line in cell) for cell in (left, right))
    return narrow > max(_NARROWEST_COLUMN * left[0].size, 0.85 * wide)


def _continues_table(row: Row, labels: list[Span], following: Row) -> bool:
    if len(labels) > _MOST_LABELS:
        return False
    bottom = max(cell[-1].baseline for cell in row)
    for label in labels:
        is_prose = label.right > following[1][0].left and label.left < following[0][-1].right
        is_near = -label.size < label.baseline - bottom < _ROW_STEP * label.size
        if is_prose or not is_near or cues.opens_caption(label.text):
            return False
        bottom = label.baseline
    top = min(cell[0].baseline for cell in following)
    return top > row[0][0].baseline - _ROW_STEP * row[0][0].size and top - bottom < _ROW_STEP * following[0][0].size


def _heads_columns(line: Span, row: Row) -> bool:
    """Say whether the line is a heading that spans the figures of the table's first row."""
    if len(row) < 3 or cues.opens_caption(line.text):
        return False
    top = min(cell[0].baseline for cell in row)
    is_just_above = 0 < top - line.baseline < _CELL_LINE_STEP * line.size
    return is_just_above and line.left > row[0][0].left + line.size and abs(line.size - row[0][0].size) < 0.5


def _table_or_lines(rows: list[Row]) -> Iterator[Span | Table]:
    if len(rows) == 1 and not _has_figures(rows[0]):
        yield from _as_lines(rows[0])
    elif _is_prose_in_columns(rows):
        middle = min(row[1][0].left for row in rows if len(row) > 1) - 1
        lines = [line for row in rows for cell in row for line in cell]
        yield from sorted(lines, key=lambda line: line.left >= middle)
    elif rows:
        yield Table(rows)


def _has_figures(row: Row) -> bool:
    return sum(not any(map(str.isalpha, cell[0].text)) for cell in row[1:]) >= 2


def _as_lines(row: Row) -> Iterator[Span]:
    line, *others = chain.from_iterable(row)
    for span in others:
        if _is_level(line, span) and span.left >= line.right - 1:
            line.extend(span)
        else:
            yield line
            line = span
    yield line


def _is_prose_in_columns(rows: list[Row]) -> bool:
    """Some files draw two columns line by line, straight across the page."""
    if len(rows) < 6 or any(len(row) > 2 for row in rows):
        return False
    pairs = [row for row in rows if len(row) == 2]
    wide = sum(all(cell[0].right - cell[0].left > _NARROWEST_COLUMN * cell[0].size for cell in row) for row in pairs)
    run_on = sum(not row[0][0].text[0].isupper() and len(row[1]) == 1 for row in pairs)
    return wide > 0.6 * len(pairs) and run_on > 0.5 * len(pairs)

"""Write the chosen blocks as light Markdown: headings, lists and tables, without escapes, links or emphasis."""

import re
from collections import defaultdict
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import HEADING, ITEM, PARENT, ROW
from lpdata.models.extractor.lists import item_prefix, number_items
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.scripts import write_scripts
from lpdata.models.extractor.tables import Cell, cell_text, place_cells, write_table

_LONGEST_HEADING = 300  # characters; a longer one is a paragraph in large type
_WAY_BACK = re.compile(" ?↩[\ufe0e\ufe0f]?")  # the link from a footnote to its mark


def write_markdown(page: Page, chosen: NDArray[np.intp], headline: int | None = None) -> str:
    """`chosen` holds the positions of blocks, in order. The `headline` goes first, and must not be among them."""
    texts, facts, elements = page.blocks
    data = texts.data.tobytes()
    bounds = zip(texts.offsets[chosen].tolist(), texts.offsets[chosen + 1].tolist(), strict=True)
    lines = [data[start : end - 1].decode() for start, end in bounds]
    own_facts = facts[chosen]
    rows = own_facts[:, ROW]
    marked = np.flatnonzero((own_facts[:, HEADING] | own_facts[:, ITEM]) * (rows == 0))
    items = number_items(elements, page.traits) if len(marked) and own_facts[:, ITEM].any() else elements
    for line, (level, item) in zip(marked.tolist(), own_facts[marked, HEADING : ITEM + 1].tolist(), strict=True):
        text = lines[line]
        prefix = item_prefix(items, item, text) if item else ""
        if level and len(text) <= _LONGEST_HEADING:
            prefix = "#" * level + " " + prefix.lstrip(" -")
        lines[line] = prefix + text
    if rows.any():
        _write_tables(page, data, rows, lines)
    if headline is not None:
        lines.insert(0, "# " + data[texts.offsets[headline] : texts.offsets[headline + 1] - 1].decode())
    text = write_scripts("\n".join(filter(None, lines)))
    return _WAY_BACK.sub("", text) if "↩" in text else text


def _write_tables(page: Page, data: bytes, rows: NDArray[np.int32], lines: list[str]) -> None:
    """Replaces the lines that are rows of data. `rows` has each line's row element, or 0."""
    texts, _, elements = page.blocks
    is_wanted = np.zeros(len(elements), np.bool_)
    is_wanted[rows] = True
    cells = defaultdict(list)
    for row, start, end, left, right, top, bottom in place_cells(texts.data, elements, page.traits, is_wanted).tolist():
        text = cell_text(data[start:end].decode())
        if text:
            cells[row].append(Cell(text, left, right, top, bottom))
    positions = np.flatnonzero(rows)
    tables = elements[elements[rows[positions], PARENT], PARENT]
    # Rows belong together while they share a table and no other line comes between them.
    runs = zip(tables.tolist(), (positions - np.arange(len(positions))).tolist(), strict=True)
    members = zip(runs, positions.tolist(), rows[positions].tolist(), strict=True)
    for _, run in groupby(members, key=lambda member: member[0]):
        _, places, row_elements = zip(*run, strict=True)
        lines[places[0] : places[-1] + 1] = write_table([cells[row] for row in row_elements])

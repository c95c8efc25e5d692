"""Write the chosen blocks as light Markdown: headings, lists and tables, without escapes, links or emphasis."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import HEADING, ITEM, PARENT, ROW, TAG, Table
from lpdata.models.extractor.headline import NO_HEADLINE
from lpdata.models.extractor.lists import item_prefix, number_items
from lpdata.models.extractor.markup import BLANK, HASH, copy, put
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.scripts import write_scripts
from lpdata.models.extractor.tables import cells_by_row, write_table
from lpdata.models.extractor.tags import tag_ids
from lpdata.models.support.text import Bytes, Offsets, kernel

(_TFOOT,) = tag_ids("tfoot")
_LONGEST_HEADING = 300  # characters; a longer one is a paragraph in large type
_WAY_BACK = re.compile(" ?↩[\ufe0e\ufe0f]?")  # the link from a footnote to its mark


def write_markdown(page: Page, chosen: NDArray[np.intp], headline: int = NO_HEADLINE) -> str:
    """`chosen` holds the positions of blocks, in order. The `headline` goes first, and must not be among them."""
    texts, facts, elements = page.blocks
    joined, marked, rows = _gather(*texts, facts, chosen, headline)
    lines = str(joined.data, "utf-8").split("\0")
    items = None
    for line, level, item in marked.tolist():
        text = lines[line]
        prefix = ""
        if item:
            items = number_items(elements, page.traits) if items is None else items
            prefix = item_prefix(items, item, text)
        if level and len(text) <= _LONGEST_HEADING:
            prefix = "#" * level + " " + prefix.lstrip(" -")
        lines[line] = prefix + text
    if len(rows):
        _write_tables(page, rows, lines)
    text = write_scripts("\n".join(lines[:-1]))
    return _WAY_BACK.sub("", text) if "↩" in text else text


@kernel
def _gather(
    text: Bytes, offsets: Offsets, facts: Table, chosen: NDArray[np.intp], headline: int
) -> tuple[Bytes, Table, Table]:
    """The lines, each ending in a NUL; the line, level and item of those that need a prefix; and the rows of data.

    A row is given by its line and its element, and its line is left empty.
    """
    joined = np.empty(len(text) + len("# "), np.uint8)
    marked = np.empty((len(chosen), 3), np.int32)
    rows = np.empty((len(chosen), 2), np.int32)
    size = 0
    marks = 0
    row_count = 0
    if headline != NO_HEADLINE:
        size = put(joined, put(joined, 0, HASH), BLANK)
        size = put(joined, copy(joined, size, text, offsets[headline], offsets[headline + 1] - 1), 0)
    for line, block in enumerate(chosen, int(headline != NO_HEADLINE)):
        if facts[block, ROW]:
            rows[row_count] = np.int32(line), facts[block, ROW]
            row_count += 1
        else:
            size = copy(joined, size, text, offsets[block], offsets[block + 1] - 1)
            if facts[block, HEADING] or facts[block, ITEM]:
                marked[marks] = np.int32(line), facts[block, HEADING], facts[block, ITEM]
                marks += 1
        size = put(joined, size, 0)
    return joined[:size], marked[:marks], rows[:row_count]


def _write_tables(page: Page, rows: Table, lines: list[str]) -> None:
    """Fills in the lines that are rows of data."""
    texts, _, elements = page.blocks
    cells = cells_by_row(texts.data, elements, page.traits, rows[:, 1].copy())
    sections = elements[elements[rows[:, 1], PARENT]]
    tables = sections[:, PARENT]
    in_footer = (sections[:, TAG] == _TFOOT).tolist()
    # Rows belong together while they share a table and no other line comes between them.
    is_break = (tables[1:] != tables[:-1]) | (rows[1:, 0] != rows[:-1, 0] + 1)
    for start, end in pairwise([0, *(np.flatnonzero(is_break) + 1).tolist(), len(rows)]):
        first = int(rows[start, 0])
        shown = sorted(range(start, end), key=in_footer.__getitem__)  # HTML 4 has the footer before the body
        lines[first : first + end - start] = write_table([cells[row] for row in shown])

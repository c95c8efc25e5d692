"""Write the chosen blocks as light Markdown: headings, lists and tables, without escapes, links or emphasis."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import FIRST_BLOCK, HEADING, HOLDER, ITEM, PARENT, ROW, TAG, Table
from lpdata.models.extractor.equations import as_equation
from lpdata.models.extractor.gutters import may_number_lines, without_line_numbers
from lpdata.models.extractor.headline import NO_HEADLINE
from lpdata.models.extractor.lists import OWN_LABEL, item_prefix, number_items
from lpdata.models.extractor.markup import BLANK, DASH, HASH, STOP, copy, is_digit, put, step
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.scripts import write_scripts
from lpdata.models.extractor.tables import cells_by_row, write_table
from lpdata.models.extractor.tags import tag_ids
from lpdata.models.support.text import Bytes, Offsets, kernel

_PRE, _TFOOT = tag_ids("pre tfoot")
_CLOSE_BRACKET = ord(")")
_LONGEST_LABEL = len("(xviii)\n")
_LONGEST_HEADING = 300  # characters; a longer one is a paragraph in large type
_WAY_BACK = re.compile(" ?↩[\ufe0e\ufe0f]?")  # the link from a footnote to its mark


def write_markdown(page: Page, chosen: NDArray[np.intp], headline: int = NO_HEADLINE) -> str:
    """`chosen` holds the positions of blocks, in order. The `headline` goes first, and must not be among them."""
    texts, facts, elements = page.blocks
    joined, marked, rows, listings, labels = _gather(*texts, facts, elements, chosen, headline)
    lines = str(joined.data, "utf-8").split("\0")
    for line in listings:
        lines[line] = without_line_numbers(lines[line])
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
    for line in labels:
        if OWN_LABEL.fullmatch(lines[line]):
            lines[line : line + 2] = "", f"{lines[line]} {lines[line + 1]}"
    text = write_scripts("\n".join(filter(None, lines)))
    return _WAY_BACK.sub("", text) if "↩" in text else text


@kernel
def _gather(
    text: Bytes, offsets: Offsets, facts: Table, elements: Table, chosen: NDArray[np.intp], headline: int
) -> tuple[Bytes, Table, Table, list[int], list[int]]:
    """The lines, each ending in a NUL; the line, level and item of those that need a prefix; the rows of data; the
    listings that may have line numbers; and the lines that may be the label of the next.

    A row is given by its line and its element, and its line is left empty.
    """
    joined = np.empty(len(text) + len("# "), np.uint8)
    marked = np.empty((len(chosen), 3), np.int32)
    rows = np.empty((len(chosen), 2), np.int32)
    listings = []
    labels = []
    size = 0
    marks = 0
    row_count = 0
    if headline != NO_HEADLINE:
        size = put(joined, put(joined, 0, HASH), BLANK)
        start = offsets[headline]
        has_dash = text[start] == DASH and text[start + 1] == BLANK and not is_digit(text[start + 2])
        start += has_dash * len("- ")  # it parts the headline from the name of its section
        size = put(joined, copy(joined, size, text, start, offsets[headline + 1] - 1), 0)
    for line, block in enumerate(chosen, int(headline != NO_HEADLINE)):
        if facts[block, ROW]:
            rows[row_count] = np.int32(line), facts[block, ROW]
            row_count += 1
        else:
            size = copy(joined, size, text, offsets[block], offsets[block + 1] - 1)
            if facts[block, HEADING] or facts[block, ITEM]:
                marked[marks] = np.int32(line), facts[block, HEADING], facts[block, ITEM]
                marks += 1
            elif elements[facts[block, HOLDER], TAG] == _PRE:
                if may_number_lines(text[offsets[block] : offsets[block + 1]]):
                    listings.append(line)
            elif offsets[block + 1] - offsets[block] <= _LONGEST_LABEL:
                is_closed = joined[size - 1] in (STOP, _CLOSE_BRACKET)
                following = line + (headline == NO_HEADLINE)
                is_followed = following < len(chosen) and chosen[following] == block + 1
                if is_closed and is_followed and _opens_clause(facts, elements, block):
                    labels.append(line)
        size = put(joined, size, 0)
    return joined[:size], marked[:marks], rows[:row_count], listings, labels


@step
def _opens_clause(facts: Table, elements: Table, block: int) -> bool:
    """Whether the next block is a plain paragraph, and some element holds both and starts with this one."""
    if facts[block + 1, ROW] or facts[block + 1, HEADING] or facts[block + 1, ITEM]:
        return False
    element = facts[block + 1, HOLDER]
    while elements[element, FIRST_BLOCK] > block:
        element = elements[element, PARENT]
    return bool(elements[element, FIRST_BLOCK] == block)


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
        table = [cells[row] for row in shown]
        if equation := as_equation(table):
            lines[first] = equation
        else:
            lines[first : first + end - start] = write_table(table)

"""Write paragraphs and tables as light Markdown, and tell the headings among them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lpdata.models.extractor.scripts import write_scripts
from lpdata.models.pdf import cues
from lpdata.models.pdf.characters import RAISED_RUN, UNKNOWN
from lpdata.models.pdf.grid import to_grid
from lpdata.models.pdf.joining import Joiner
from lpdata.models.pdf.paragraphs import Paragraph
from lpdata.models.pdf.rows import Table
from lpdata.models.support.reprints import first_printings

_HEADING_SIZE = 1.15  # times that of the body
_LONGEST_HEADING = 200
_LONGEST_BOLD_HEADING = 130
_DIVISION = re.compile(r"제\d+[편장절관](?:의\d+)? ")
_TWO_LETTERS = re.compile(r"[^\W\d_] ?[^\W\d_]")
_RAISED = re.compile(f"{RAISED_RUN}$")
_UNKNOWN_RUN = re.compile(f"{UNKNOWN}(?: ?{UNKNOWN})+")


class Written(NamedTuple):
    text: str
    headline: str | None  # the largest heading of the first page


class _Body(NamedTuple):
    size: float
    is_bold: bool
    font: float


def write(blocks: Sequence[Paragraph | Table], joiner: Joiner) -> Written:
    body = _body_type(blocks)
    texts = [joiner.join(block.lines) if isinstance(block, Paragraph) else _table(block, joiner) for block in blocks]
    kept = first_printings(texts)
    blocks = [blocks[position] for position in kept]
    texts = [texts[position] for position in kept]
    headings = {
        position: block.lines[0]
        for position, block in enumerate(blocks)
        if isinstance(block, Paragraph)
        and _is_heading(block, texts[position], body, blocks[position + 1 : position + 2])
    }
    first_page = next((block.lines[0].page for block in blocks if isinstance(block, Paragraph)), 0)
    opening = [position for position, line in headings.items() if line.page == first_page]
    top = max(opening, key=lambda position: round(headings[position].size), default=None)
    headline = None if top is None or not _is_title(texts[top]) else texts[top]
    for position, text in enumerate(texts):
        if position == top:
            texts[position] = f"# {text}"
        elif position in headings:
            texts[position] = f"## {text}" if headings[position].size > _HEADING_SIZE * body.size else f"### {text}"
        else:
            texts[position] = _with_plain_opener(text)
    legible = [_UNKNOWN_RUN.sub(UNKNOWN, text) if UNKNOWN in text else text for text in texts if _is_legible(text)]
    return Written(write_scripts("\n".join(legible)), headline and write_scripts(_RAISED.sub("", headline)))


def _is_title(heading: str) -> bool:
    """One English word is a label, such as "CONTENTS". One Korean word may be a statute's whole name."""
    return " " in heading or not heading.isascii()


def _body_type(blocks: Sequence[Paragraph | Table]) -> _Body:
    lines: Counter[tuple[int, bool, float]] = Counter()
    for block in blocks:
        if isinstance(block, Paragraph):
            last = block.lines[-1]
            lines[round(2 * last.size), last.is_bold, last.font] += len(block.lines) * len(block.lines[0].text)
    half_points, is_bold, font = max(lines, key=lines.__getitem__, default=(0, False, 0))
    return _Body(half_points / 2, is_bold, font)


def _is_heading(paragraph: Paragraph, text: str, body: _Body, following: Sequence[Paragraph | Table]) -> bool:
    first = paragraph.lines[0]
    if len(text) > _LONGEST_HEADING or text[-1] in ",;" or text[0] in cues.BULLETS or not _TWO_LETTERS.search(text):
        return False
    if first.size > _HEADING_SIZE * body.size:
        return text[-1] != "." or len(text) < 60
    if _DIVISION.match(text):
        return len(paragraph.lines) == 1
    is_sentence = text[-1] == "." and len(text) > 60 and not text.isupper()
    if first.size < 0.9 * body.size or len(text) > _LONGEST_BOLD_HEADING or is_sentence:
        return False
    if not body.is_bold and all(line.is_bold for line in paragraph.lines):
        return True
    is_set_apart = text.isupper() or (first.font != body.font and text[0].isupper() and text[-1].isalpha())
    return is_set_apart and text.isascii() and any(_is_prose(block, body) for block in following)


def _is_prose(block: Paragraph | Table, body: _Body) -> bool:
    return isinstance(block, Paragraph) and len(block.lines) > 2 and block.lines[1].font == body.font


def _with_plain_opener(text: str) -> str:
    """Write a bullet as Markdown does, and set a footnote's mark apart from its first word."""
    if text[0] in cues.BULLETS:
        return f"- {text[1:].lstrip()}"
    mark = cues.opens_footnote(text)
    return f"{mark[0]} {text[mark.end() :].lstrip()}".rstrip() if mark else text


def _table(table: Table, joiner: Joiner) -> str:
    grid = to_grid(table, joiner.join)
    rows = [f"| {' | '.join([cell.replace('|', '¦') for cell in row])} |" for row in grid]
    if len(rows) > 1:
        rows.insert(1, "|" + " --- |" * len(grid[0]))
    return "\n".join(rows)


def _is_legible(text: str) -> bool:
    """A formula in a font without a map leaves little but unknown characters. A lone bullet says nothing either."""
    return text != "- " and text.count(UNKNOWN) < 0.3 * len(text)

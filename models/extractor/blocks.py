"""Split a page into blocks: its paragraphs, headings, list items, table rows and preformatted texts.

lexbor repairs the markup, and the scanner reads its serialisation. Hidden and struck text is left out here.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from lpdata.models.extractor.fields import is_shown_field
from lpdata.models.extractor.fractions import find_denominator
from lpdata.models.extractor.gutters import is_gutter
from lpdata.models.extractor.hints import Hints, hint_table
from lpdata.models.extractor.lines import (
    CLOSED_ELEMENT,
    END_RUN,
    FRACTION_EDGE,
    GAP,
    IN_DINGBATS,
    IN_HEADING,
    ITEM_IN_CELL,
    LINK_EDGE,
    LINK_IN_RUN,
    NEW_LINK,
    OTHER_CLASS,
    OTHER_NAME,
    OTHER_WEIGHT,
    START_GREEK,
    START_LOWERED,
    START_RAISED,
    append_preformatted,
    append_text,
    end_line,
    stand_apart,
)
from lpdata.models.extractor.markup import (
    BLANK,
    DASH,
    NEWLINE,
    OPEN,
    SLASH,
    STOP,
    constant,
    copy,
    is_digit,
    is_letter,
    look_up,
    peek,
    put,
    record_type,
    step,
)
from lpdata.models.extractor.prescan import Slim
from lpdata.models.extractor.serialised import (
    is_before_formula,
    is_row_of_cells,
    is_row_of_data,
    is_short_number,
    next_tag,
    skip_content,
    skip_element,
)
from lpdata.models.extractor.tags import BLOCK, INLINE, KINDS, VOID, by_tag, tag_ids
from lpdata.models.extractor.traits import (
    AS_CELL,
    AS_ROW,
    BOLD,
    DENOMINATOR,
    DINGBATS,
    DRAWN,
    FLEXIBLE,
    FRACTION,
    GREEK,
    GUTTER,
    HIDDEN,
    HIDDEN_BY_CLASS,
    IN_PAGE,
    KEEPS_PLACE,
    LOWERED,
    NAMED,
    RAISED,
    SHOWN,
    SPACED,
    STRUCK,
    STYLED_BY_CLASS,
    TAG_FLAGS,
    UNSIZED,
)
from lpdata.models.support.text import Bytes, Offsets, Utf8, kernel

Table = NDArray[np.int32]

# The columns of `Blocks.elements`. An element's text runs from `START` to `END`, and its blocks from `FIRST_BLOCK` on.
PARENT, TAG, HINTS, START, END, FIRST_BLOCK, _BITS, _LOOK, _NAME = range(9)
# The columns of `Blocks.facts`. `ITEM` is the list item that a block opens and `ROW` the row of data that it is, or 0.
ELEMENT, HOLDER, LINKED, STRESSED, BREAKS, TAGS_BEFORE, HEADING, ITEM, ROW, LINKED_IN_PAGE = range(10)
RULES = 10  # how many horizontal rules stand before the block

_A, _B, _STRONG, _BR, _LI, _PRE, _TD, _TH, _TR = tag_ids("a b strong br li pre td th tr")
_HR, _SHOWN_VALUE, _TABLE = tag_ids("hr shown-value table")
_HEADING_LEVELS = by_tag({f"h{level}": level for level in range(1, 7)})
# A reader opens such a part with a click, so it is hidden only for the moment.
_PANELS = hint_table(
    {"tab tabs tabpanel pane accordion collapse collapsible answer faq toggle expandable region read-more": 1}
)
_RUNS = RAISED | LOWERED | GREEK
_HAS_DATA = 1 << 30  # of a table
_COMMA, _CLOSE_BRACKET = b",)"
_CELL_DIVIDER = constant(b"| ")
_MOST_BYTES_ADDED = 4  # for a tag: a divider, a blank or the marks of a run
_LEAST_VEILED_BYTES = 500

_STATE = record_type(
    written=np.int64,  # bytes of text
    blocks=np.int64,
    elements=np.int64,
    current=np.int64,  # the open element
    shared=np.int64,  # the deepest element that has stayed open since the block's first text
    has_text=np.int64,
    line_start=np.int64,  # of the block, or of the cell
    between=np.int64,  # what has come since the last text, for `stand_apart`
    last=np.int64,  # the element that holds the last text
    row=np.int64,  # the open row of data, or 0
    cells=np.int64,  # so far in that row
    list_item=np.int64,  # the list item that awaits its first text, or 0
    heading=np.int64,
    raised=np.int64,  # how many open elements are
    in_page=np.int64,  # whether the open link leads to the same page
    most_hidden=np.int64,  # the size of the largest hidden text
    shown_until=np.int64,
    fraction=np.int64,  # the open element that draws one, or 0
    denominator=np.int64,  # where the content of that part starts in the page
)


class Blocks(NamedTuple):
    """Each block's text ends in a line break. Elements are in document order, and element 0 is the root.

    A block's `ELEMENT` is the deepest that holds all of its text, and its `HOLDER` the nearest that starts a line.
    """

    texts: Utf8
    facts: Table
    elements: Table


class _Scan(NamedTuple):
    html: Bytes
    traits: NDArray[Any]
    hints: Hints
    hint_offsets: NDArray[np.int32]
    longest_hidden: int
    text: Bytes
    offsets: Offsets
    facts: Table
    elements: Table
    inside: NDArray[np.int64]  # how many elements of each tag are open


def split_blocks(slim: Slim) -> Blocks:
    """Some pages hide their whole text until a script has run. A hidden part that dwarfs the rest is therefore read."""
    body: Any = LexborHTMLParser(slim.html, options=LexborDocumentOptions.WO_EVENTS).body
    html = np.frombuffer(body.html.encode(), np.uint8)
    text, offsets, facts, elements, most_hidden = _scan(html, slim.traits, slim.hints, slim.hint_offsets, len(html))
    if most_hidden > _LEAST_VEILED_BYTES:
        longest_hidden = max(2 * (len(text) - int(facts[:, LINKED].sum())), _LEAST_VEILED_BYTES)
        if most_hidden > longest_hidden:
            text, offsets, facts, elements, _ = _scan(html, slim.traits, slim.hints, slim.hint_offsets, longest_hidden)
    text.flags.writeable = False  # as Arrow's text is, so that kernels are compiled once
    return Blocks(Utf8(text, offsets), facts, elements)


@kernel
def _scan(
    html: Bytes, traits: NDArray[Any], hints: Hints, hint_offsets: NDArray[np.int32], longest_hidden: int
) -> tuple[Bytes, Offsets, Table, Table, int]:
    tags = 2
    for at in range(len(html)):
        tags += html[at] == OPEN
    text = np.empty(len(html) + _MOST_BYTES_ADDED * tags, np.uint8)
    offsets = np.zeros(tags, np.int64)
    facts = np.empty((tags, RULES + 1), np.int32)
    elements = np.empty((tags, _NAME + 1), np.int32)
    inside = np.zeros(len(KINDS), np.int64)
    facts[0] = 0
    elements[0] = 0
    states = np.zeros(1, _STATE)
    states[0].elements = 1
    _read_page(
        _Scan(html, traits, hints, hint_offsets, longest_hidden, text, offsets, facts, elements, inside), states[0]
    )
    count = states[0].blocks
    elements[0, END] = offsets[count]
    return (
        text[: offsets[count]],
        offsets[: count + 1],
        facts[:count],
        elements[: states[0].elements],
        states[0].most_hidden,
    )


@step
def _read_page(scan: _Scan, state: Any) -> None:
    at = 0
    while at < len(scan.html):
        if peek(scan.html, at) != OPEN:
            at = _read_text(scan, state, at)
            continue
        tag, is_closing, number, at = next_tag(scan.html, at)
        bits = scan.traits[number].bits | TAG_FLAGS[tag]
        if is_closing:
            _close(scan, state)
        if KINDS[tag] & BLOCK:
            _break(scan, state, at, tag)
        if is_closing or KINDS[tag] & VOID:
            continue
        if bits & (AS_ROW | AS_CELL):
            tag = _tag_in_table(scan, state, at, tag, bits)
        if bits & KEEPS_PLACE and tag in (_TD, _TH, _LI):
            bits = bits & ~HIDDEN | STRUCK
        if _is_left_out(scan, state, at, tag, bits):
            at = skip_element(scan.html, at)
            continue
        end = _skip_hidden(scan, state, at, tag, number, bits)
        if end > at:
            at = end
            continue
        if state.fraction:
            bits = _enter_part(scan, state, at, bits)
        _open(scan, state, at, tag, number, bits)
        if (bits & FRACTION or tag == _TABLE or (bits & SPACED and KINDS[tag] & INLINE)) and not state.fraction:
            _open_fraction(scan, state, at, tag, bits)
        if bits & STRUCK:
            at, _ = skip_content(scan.html, at)


@step
def _is_left_out(scan: _Scan, state: Any, at: int, tag: int, bits: int) -> bool:
    """Line numbers are no part of the text, nor is a form's field that stands by itself."""
    if tag == _SHOWN_VALUE:
        return not is_shown_field(scan.html, at, state.has_text or state.row)
    if bits & GUTTER or (tag == _TD and not state.row):
        return is_gutter(scan.html, at, bits & GUTTER != 0, tag == _TD and state.row != 0)
    return False


@step
def _open_fraction(scan: _Scan, state: Any, at: int, tag: int, bits: int) -> None:
    state.denominator = find_denominator(scan.html, at, tag, bits, scan.traits)
    if state.denominator:
        state.fraction = state.current
        state.written = put(scan.text, state.written, FRACTION_EDGE)


@step
def _enter_part(scan: _Scan, state: Any, at: int, bits: int) -> int:
    """Returns the bits of an element in a fraction. Its two parts may be raised and lowered only to draw it."""
    if at == state.denominator:
        state.written = put(scan.text, state.written, FRACTION_EDGE)
    return bits & ~(DENOMINATOR | (RAISED | LOWERED) * (state.current == state.fraction))


@step
def _tag_in_table(scan: _Scan, state: Any, at: int, tag: int, bits: int) -> int:
    """Any element can be made a row or a cell by its role or its style."""
    if state.row:
        return _TD if bits & AS_CELL and state.current == state.row else tag
    is_row = bits & AS_ROW and KINDS[tag] & BLOCK and not scan.inside[_PRE]
    return _TR if is_row and is_row_of_cells(scan.html, at, scan.traits) else tag


@step
def _read_text(scan: _Scan, state: Any, at: int) -> int:
    text = scan.text
    facts = scan.facts[state.blocks]
    start = state.written
    if scan.inside[_PRE]:
        at, state.written, is_visible = append_preformatted(scan.html, at, text, start, state.line_start)
    else:
        size = start
        if state.between or state.last != state.current:
            size = _part_runs(scan, state, at)
        if state.raised and scan.inside[_A]:
            size = put(text, size, LINK_IN_RUN)
        at, state.written, is_visible = append_text(scan.html, at, text, size, state.line_start)
    state.between = 0
    state.last = state.current
    if is_visible:
        if not state.has_text:
            state.shared = state.current
            facts[HEADING] = state.heading
            facts[ITEM] = state.list_item
            facts[ROW] = state.row
        state.has_text = True
        state.list_item = 0
        size = state.written - start
        facts[ELEMENT] = state.shared
        facts[LINKED] += size * (scan.inside[_A] > 0)
        facts[LINKED_IN_PAGE] += size * (scan.inside[_A] > 0 and state.in_page)
        facts[STRESSED] += size * (scan.inside[_B] + scan.inside[_STRONG] > 0)
    return at


@step
def _part_runs(scan: _Scan, state: Any, at: int) -> int:
    """Writes a blank if the text at `at` stands apart from the last, and returns the new size."""
    last = scan.elements[state.last]
    current = scan.elements[state.current]
    between = state.between if scan.inside[_A] else state.between & ~NEW_LINK
    between |= OTHER_CLASS * (last[_LOOK] != current[_LOOK])
    between |= OTHER_NAME * (last[_NAME] != current[_NAME])
    between |= OTHER_WEIGHT * ((last[_BITS] ^ current[_BITS]) & BOLD != 0)
    between |= IN_HEADING * (state.heading != 0)
    line = scan.text[state.line_start : state.written]
    if len(line) and stand_apart(line, scan.html, at, between):
        return put(scan.text, state.written, BLANK)
    return int(state.written)


@step
def _skip_hidden(scan: _Scan, state: Any, at: int, tag: int, number: int, bits: int) -> int:
    """Returns the end of the element that starts here if it is hidden, and otherwise `at`."""
    is_inline = KINDS[tag] & INLINE != 0
    if bits & DRAWN and is_inline:
        end = skip_element(scan.html, at)
        if is_before_formula(scan.html, end):
            return end
    if bits & SHOWN or not (bits & (HIDDEN | HIDDEN_BY_CLASS) or (bits & UNSIZED and is_inline)):
        return at
    if not is_inline:
        for hint in range(scan.hint_offsets[number], scan.hint_offsets[number + 1]):
            if look_up(_PANELS, scan.hints[hint]):
                return at
    end, size = skip_content(scan.html, at)
    if at >= state.shown_until:
        state.most_hidden = max(state.most_hidden, size)
        if size > scan.longest_hidden:
            state.shown_until = end
            return at
    return next_tag(scan.html, end)[3]


@step
def _open(scan: _Scan, state: Any, at: int, tag: int, number: int, bits: int) -> None:
    parent = scan.elements[state.current]
    element = scan.elements[state.elements]
    element[PARENT] = state.current
    element[TAG] = tag
    element[HINTS] = number
    element[FIRST_BLOCK] = state.blocks
    element[_LOOK] = 0
    element[_NAME] = 0
    state.current = state.elements
    state.elements += 1
    scan.inside[tag] += 1
    scan.facts[state.blocks, TAGS_BEFORE] += not state.has_text

    if KINDS[tag] & INLINE:
        if tag == _A:
            state.in_page = bits & IN_PAGE != 0
            bits |= RAISED * (not state.raised and _is_bare_note_mark(scan, state, at))
            state.between |= LINK_EDGE * (not bits & RAISED)
        bits |= SPACED * (scan.traits[parent[HINTS]].bits & FLEXIBLE != 0)
        element[_LOOK] = scan.traits[number].look if bits & STYLED_BY_CLASS else parent[_LOOK]
        element[_NAME] = scan.traits[number].look if bits & NAMED else parent[_NAME]
        element[_BITS] = bits | parent[_BITS] & BOLD
        state.between |= GAP * (bits & SPACED != 0)
        if bits & DENOMINATOR:
            _put_slash(scan, state)
        if bits & _RUNS:
            _start_run(scan, state, bits)
    else:
        element[_BITS] = bits & BOLD
        _open_block(scan, state, at, tag, bits)
    element[START] = state.written


@step
def _open_block(scan: _Scan, state: Any, at: int, tag: int, bits: int) -> None:
    if _HEADING_LEVELS[tag]:
        state.heading = _HEADING_LEVELS[tag]
    elif tag == _LI and not state.row:
        state.list_item = state.current
    elif tag == _TR and not state.row and not state.fraction and not scan.inside[_PRE]:
        section = scan.elements[state.current, PARENT]
        table = scan.elements[scan.elements[section, PARENT]]
        is_declared = bits & AS_ROW and is_row_of_cells(scan.html, at, scan.traits)
        if is_declared or is_row_of_data(scan.html, at, table[_BITS] & _HAS_DATA != 0):
            table[_BITS] |= _HAS_DATA
            state.row = state.current
            state.cells = 0
    elif tag in (_TD, _TH) and state.row:
        _open_cell(scan, state)


@step
def _open_cell(scan: _Scan, state: Any) -> None:
    """The cells of an inner table are divided too, but they stay in the text of the cell that holds it."""
    row = scan.elements[state.current, PARENT]
    is_inner = row != state.row
    follows_text = state.current > row + 1 and state.written > scan.elements[row, START]
    needs_divider = follows_text if is_inner else state.cells > 0
    if needs_divider:
        state.written = copy(scan.text, state.written, _CELL_DIVIDER, 0, len(_CELL_DIVIDER))
    if not is_inner:
        state.cells += 1
        state.line_start = state.written


@step
def _is_bare_note_mark(scan: _Scan, state: Any, at: int) -> bool:
    """A linked number straight after a number or a full stop is a footnote's mark, even if nothing raises it."""
    if state.written == state.line_start or state.between & NEW_LINK or not is_digit(peek(scan.html, at)):
        return False
    line = scan.text[state.line_start : state.written]
    follows_number = is_digit(line[-1]) or (line[-1] == STOP and len(line) > 1 and is_digit(line[-2]))
    if not state.in_page:
        return follows_number and is_short_number(scan.html, at)
    follows_mark = line[-1] in (_COMMA, DASH) and len(line) > 1 and line[-2] == END_RUN
    return bool(follows_number or follows_mark or line[-1] == STOP)


@step
def _put_slash(scan: _Scan, state: Any) -> None:
    """A denominator gets a slash before it, unless the page has one of its own there."""
    line = scan.text[state.line_start : state.written]
    if len(line) and (is_digit(line[-1]) or is_letter(line[-1]) or line[-1] in (END_RUN, _CLOSE_BRACKET)):
        state.written = put(scan.text, state.written, SLASH)


@step
def _start_run(scan: _Scan, state: Any, bits: int) -> None:
    if bits & GREEK:
        state.written = put(scan.text, state.written, START_GREEK)
    if bits & DINGBATS:
        state.written = put(scan.text, state.written, IN_DINGBATS)
    if bits & (RAISED | LOWERED):
        state.written = put(scan.text, state.written, START_RAISED if bits & RAISED else START_LOWERED)
    state.raised += bits & RAISED != 0


@step
def _close(scan: _Scan, state: Any) -> None:
    element = scan.elements[state.current]
    tag = element[TAG]
    bits = element[_BITS]
    for run in (RAISED | LOWERED, GREEK):
        if bits & run:
            state.written = put(scan.text, state.written, END_RUN)
    state.raised -= bits & RAISED != 0
    if state.fraction and state.current == state.fraction:
        state.written = put(scan.text, state.written, FRACTION_EDGE)
        state.fraction = 0
    element[END] = state.written
    state.between |= CLOSED_ELEMENT | (NEW_LINK | LINK_EDGE) * (tag == _A) | GAP * (bits & SPACED != 0)
    if state.current == state.row:
        state.row = 0
    if _HEADING_LEVELS[tag]:
        state.heading = 0
    if tag == _LI:
        state.list_item = 0
    scan.inside[tag] -= 1
    state.current = element[PARENT]
    state.shared = min(state.shared, state.current)


@step
def _break(scan: _Scan, state: Any, at: int, tag: int) -> None:
    """A block's tag ends the line, except inside a preformatted text, a row of data, a fraction or a heading."""
    text = scan.text
    size = state.written
    if state.fraction:
        state.written = put(text, size, BLANK)
    elif scan.inside[_PRE] and size > state.line_start:
        if tag == _BR or text[size - 1] != NEWLINE:
            state.written = put(text, size, NEWLINE)
    elif state.row or (state.heading and tag == _BR):
        if size > state.line_start and text[size - 1] != BLANK:
            state.written = put(text, size, BLANK)
        follows_figure = state.written > state.line_start + 1 and is_digit(text[state.written - 2])
        parts_figures = follows_figure and tag not in (_TD, _TH) and is_digit(peek(scan.html, at))
        if state.row and (tag == _LI or (tag == _TR and size > state.line_start) or parts_figures):
            state.written = put(text, state.written, ITEM_IN_CELL)
    elif state.has_text:
        facts = scan.facts[state.blocks]
        facts[HOLDER] = _nearest_block(scan.elements, facts[ELEMENT])
        state.written = end_line(text, size)
        state.line_start = state.written
        state.has_text = False
        state.blocks += 1
        scan.offsets[state.blocks] = state.written
        scan.facts[state.blocks] = 0
    else:
        state.written = scan.offsets[state.blocks]
        state.line_start = state.written
    scan.facts[state.blocks, BREAKS] += tag == _BR and not state.has_text
    scan.facts[state.blocks, RULES] += tag == _HR and not state.has_text


@step
def _nearest_block(elements: Table, element: int) -> int:
    while element and not KINDS[elements[element, TAG]] & BLOCK:
        element = elements[element, PARENT]
    return element

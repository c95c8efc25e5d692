"""What a form's fields show: a typed value, a chosen option or a ticked box.

The prescan writes each as a `shown-value` element, and the scanner keeps those that stand in a sentence or a table.
"""

from lpdata.models.extractor.markup import (
    BLANK,
    OPEN,
    SLASH,
    constant,
    copy,
    count_digits,
    find,
    look_up,
    peek,
    put,
    read_name,
    skip_blanks,
    step,
)
from lpdata.models.extractor.notes import next_attribute
from lpdata.models.extractor.serialised import next_tag
from lpdata.models.extractor.tags import BLOCK, KINDS, name_hashes, name_table, tag_ids
from lpdata.models.extractor.traits import HIDDEN, HIDDEN_BY_CLASS
from lpdata.models.support.text import Bytes

_TYPED, _BOX, _CHECKED_BOX = range(1, 4)
_INPUT_KINDS = name_table({"text number date time month week": _TYPED, "checkbox radio": _BOX})
_TYPE, _VALUE, _CHECKED, _SELECTED, _OPTION, _OPTGROUP = name_hashes("type value checked selected option optgroup")
_FIXING = name_hashes("readonly disabled")
(_SELECT,) = tag_ids("select")
_START = constant(b"<shown-value>")
_END = constant(b"</shown-value>")
_TICKED = constant("☑".encode())
_UNTICKED = constant("☐".encode())
_ESCAPED_OPEN = constant(b"&lt;")
_REACH = 400  # bytes of markup between the boxes of one choice


@step
def write_field(html: Bytes, tag: int, name_end: int, tag_end: int, bits: int, slim: Bytes, size: int) -> int:
    """Adds what an `input` or a `select` shows to the slim page, and returns the new size."""
    if bits & (HIDDEN | HIDDEN_BY_CLASS):
        return size
    kind, start, end = _read_select(html, tag_end) if tag == _SELECT else _read_input(html, name_end)
    if not kind or (kind == _TYPED and start >= end):
        return size
    size = copy(slim, size, _START, 0, len(_START))
    if kind == _TYPED:
        for byte in html[start:end]:
            size = copy(slim, size, _ESCAPED_OPEN, 0, len(_ESCAPED_OPEN)) if byte == OPEN else put(slim, size, byte)
    else:
        size = copy(slim, size, _TICKED if kind == _CHECKED_BOX else _UNTICKED, 0, len(_TICKED))
    return put(slim, copy(slim, size, _END, 0, len(_END)), BLANK)


@step
def _read_input(html: Bytes, at: int) -> tuple[int, int, int]:
    """The kind of field, or 0, and where its value starts and ends. Words that can be typed over are a prompt."""
    kind = _TYPED
    value_start = 0
    value_end = 0
    is_checked = False
    is_fixed = False
    name = _TYPE
    while name:
        name, start, end, at = next_attribute(html, at)
        if name == _TYPE:
            kind = look_up(_INPUT_KINDS, read_name(html[:end], start)[0])
        elif name == _VALUE:
            value_start = start
            value_end = end
        is_checked |= name == _CHECKED
        is_fixed |= name in _FIXING
    if kind == _TYPED and not (is_fixed or count_digits(html[value_start:value_end]) > 0):
        kind = 0
    return _CHECKED_BOX if kind == _BOX and is_checked else kind, value_start, value_end


@step
def _read_select(html: Bytes, at: int) -> tuple[int, int, int]:
    """As `_read_input`. An option that is shown only because it comes first is mostly a prompt, and does not count."""
    while True:
        at = find(html, OPEN, at) + 1
        name, at = read_name(html, at + (peek(html, at) == SLASH))
        if name not in (_OPTION, _OPTGROUP):
            return 0, at, at
        is_selected = False
        while name:
            name, _, _, at = next_attribute(html, at)
            is_selected |= name == _SELECTED
        if is_selected:
            return _TYPED, at + 1, find(html, OPEN, at)


@step
def is_shown_field(html: Bytes, at: int, is_in_text: bool) -> bool:
    """After the start tag of a `shown-value`. An empty box only says something beside a ticked one."""
    if _starts_with(html, at, _UNTICKED) and not _has_tick(html[max(at - _REACH, 0) : at + _REACH]):
        return False
    return is_in_text or _text_follows(html[: at + _REACH], at)


@step
def _has_tick(html: Bytes) -> bool:
    at = find(html, _TICKED[0], 0)
    while at < len(html) and not _starts_with(html, at, _TICKED):
        at = find(html, _TICKED[0], at + 1)
    return at < len(html)


@step
def _text_follows(html: Bytes, at: int) -> bool:
    at = find(html, OPEN, at)
    while peek(html, at) == OPEN:
        tag, _, _, at = next_tag(html, at)
        if KINDS[tag] & BLOCK:
            return False
        at = skip_blanks(html, at)
    return at < len(html)


@step
def _starts_with(html: Bytes, at: int, sign: Bytes) -> bool:
    return bool(peek(html, at) == sign[0] and peek(html, at + 1) == sign[1] and peek(html, at + 2) == sign[2])

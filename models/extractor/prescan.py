"""One quick pass that spares the parser most of a page's bytes, and refuses what would stall it.

Scripts, styles, drawings, comments, menus and empty elements go, and formulae become TeX. An element's attributes
become hints and traits, and the parser sees only their number: `<div class="post-body" ...>` becomes `<div h=17>`.
"""

from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.attributes import read_attributes
from lpdata.models.extractor.counters import with_counters
from lpdata.models.extractor.fields import write_field
from lpdata.models.extractor.formulae import as_tex
from lpdata.models.extractor.hints import Hints
from lpdata.models.extractor.markup import (
    BANG,
    BLANK,
    CLOSE,
    OPEN,
    QUESTION,
    SLASH,
    ZERO,
    constant,
    copy,
    find,
    is_letter,
    peek,
    put,
    read_tag,
    record_type,
    skip_blanks,
    step,
)
from lpdata.models.extractor.menus import is_named_as_menu, measure_menu
from lpdata.models.extractor.metadata import Notes
from lpdata.models.extractor.notes import (
    COUNTING,
    INSERTS,
    KINDS_OF_NOTE,
    MATHML,
    SIGNS,
    TITLE,
    UNDERLINED,
    is_underlined_sign,
    read_meta,
    read_picture,
    read_script_type,
)
from lpdata.models.extractor.refusal import Limits, Refusal
from lpdata.models.extractor.sheets import read_sheet
from lpdata.models.extractor.signs import as_sign
from lpdata.models.extractor.skipping import find_end_tag, skip_comment
from lpdata.models.extractor.tags import (
    BLOCK,
    FIELD,
    FORMATTING,
    INLINE,
    KINDS,
    PICTURE,
    SELF_ENDING,
    SKIPPED,
    STYLED,
    UNWRAPPED,
    VOID,
    by_tag,
    tag_ids,
)
from lpdata.models.extractor.traits import (
    AS_CELL,
    CHANGES_TEXT,
    HIDDEN,
    HIDDEN_BY_CLASS,
    SPACED,
    STRUCK,
    TAG_FLAGS,
    TRAITS,
    Sheet,
)
from lpdata.models.support.text import Bytes, kernel

_A, _BODY, _IMG, _META, _PRE, _SCRIPT, _STYLE, _TIME, _U = tag_ids("a body img meta pre script style time u")
_NOTE_IN = by_tag({"title": TITLE, "math m:math mml:math": MATHML})
_COUNTS_WHEN_EMPTY = by_tag({"body br hr li td th tr": True})
_HINTS = constant(b" h=")
_ESCAPED_OPEN = constant(b"&lt;")
_ANONYMOUS = constant(b"</x")
_PLACEHOLDER = 0xFF  # holds the place of a formula or a sign; valid UTF-8 never has this byte
_GROWTH = 4  # a stray `<` becomes `&lt;`, and `<s>` becomes `<x h=123456>`
_MOST_OPEN_INLINE = 128  # of one kind; more were never closed, and are unwrapped
_TRACKED_TAGS = 62  # the bits of an integer
_MOST_RULES = 16
_LONGEST_SHEET = 8192  # bytes; a longer one is a site's theme, not a document's own
_OPENING_BYTES = 1 << 16
_REFUSALS = ("", "too_deep", "too_many_attributes", "too_many_tags")
_TOO_DEEP, _TOO_MANY_ATTRIBUTES, _TOO_MANY_TAGS = range(1, 4)

_STATE = record_type(
    written=np.int64,  # bytes of the slim page
    line_start=np.int64,  # where the last block's tag ended
    elements=np.int64,  # that have a number
    notes=np.int64,
    depth=np.int64,
    tags=np.int64,
    bare=np.int64,  # how many of the open elements hold nothing so far
    menu_bytes=np.int64,  # of the text in the menus that were passed over
    looked_ahead=np.int64,  # bytes that were read in vain, in elements that proved to be no menus
)
_TAG_STATE = record_type(open=np.int64, anonymous=np.int64, next_end=np.int64)  # a bit of `anonymous` for each open
_BARE_ELEMENT = record_type(tag=np.int64, start=np.int64, line_start=np.int64, is_spaced=np.int64)


class Slim(NamedTuple):
    """The hints of the element numbered `i` are `hints[hint_offsets[i]:hint_offsets[i + 1]]`; number 0 has none."""

    html: bytes
    hints: Hints
    hint_offsets: NDArray[np.int32]
    traits: NDArray[Any]  # by number
    notes: Notes
    menu_bytes: int  # of the text in the menus that were left out


class _Output(NamedTuple):
    slim: Bytes
    hints: Hints
    hint_offsets: NDArray[np.int32]
    traits: NDArray[Any]
    notes: NDArray[np.int32]  # the kind, start and end of each
    by_tag: NDArray[Any]
    bare: NDArray[Any]
    sheet: Sheet


def prescan(html: bytes | memoryview, limits: Limits) -> Slim:
    """The page must be valid UTF-8."""
    refusal, slim = _run(html, limits)
    if not refusal and (numbered := with_counters(html, slim.notes)):
        refusal, slim = _run(numbered, limits)
    if refusal:
        raise Refusal(refusal)
    inserts = [_rewrite(kind, source.decode()) for kind, source in slim.notes if kind in INSERTS]
    if not inserts:
        return slim
    parts = slim.html.split(bytes([_PLACEHOLDER]))
    filled = (part + escape(insert).encode() for part, insert in zip(parts, [*inserts, ""], strict=True))
    return slim._replace(html=b"".join(filled))


def _rewrite(kind: str, source: str) -> str:
    return as_sign(kind, source) if kind in SIGNS else as_tex(kind, source)


def opening_notes(payload: bytes | memoryview, limits: Limits) -> Notes:
    """The notes at the start of a page that cannot be parsed."""
    return _run(payload[:_OPENING_BYTES], limits)[1].notes


def _run(html: bytes | memoryview, limits: Limits) -> tuple[str, Slim]:
    data = np.frombuffer(html, np.uint8)
    data.flags.writeable = False
    most_tags = len(data) // len("<a>") + 3
    out = _Output(
        np.empty(_GROWTH * len(data) + 64, np.uint8),
        np.empty(len(data) + 1, np.uint32),
        np.empty(most_tags, np.int32),
        np.empty(min(most_tags, limits.max_tags + 3), TRAITS),
        np.empty((most_tags // 2, 3), np.int32),
        np.zeros(len(KINDS), _TAG_STATE),
        np.empty(_TRACKED_TAGS, _BARE_ELEMENT),
        np.zeros((_MOST_RULES, 2), np.int64),
    )
    refusal, size, elements, noted, menu_bytes = _slim(
        data, limits.max_depth, limits.max_attributes, limits.max_tags, *out
    )
    notes = [(KINDS_OF_NOTE[kind], bytes(html[start:end])) for kind, start, end in out.notes[:noted].tolist()]
    offsets = out.hint_offsets[: elements + 1]
    slim = Slim(out.slim[:size].tobytes(), out.hints[: offsets[-1]], offsets, out.traits[:elements], notes, menu_bytes)
    return _REFUSALS[refusal], slim


@kernel
def _slim(html: Bytes, max_depth: int, max_attributes: int, max_tags: int, *arrays: Any) -> tuple[int, ...]:
    """Fills the arrays. Returns a refusal or 0, the slim page's size, and the counts of `_STATE` that `Slim` needs."""
    out = _Output(*arrays)
    states = np.zeros(1, _STATE)
    state = states[0]
    out.hint_offsets[:2] = 0
    _clear(out.traits[0])
    state.elements = 1
    refusal = _read_page(html, max_depth, max_attributes, max_tags, out, state)
    return refusal, states[0].written, states[0].elements, states[0].notes, states[0].menu_bytes


@step
def _read_page(html: Bytes, max_depth: int, max_attributes: int, max_tags: int, out: _Output, state: Any) -> int:
    at = 0
    while at < len(html):
        if peek(html, at) != OPEN:
            at = _copy_text(html, at, out, state)
            continue
        is_closing = peek(html, at + 1) == SLASH
        name = at + 1 + is_closing
        if is_letter(peek(html, name)):
            at, attributes = _read_tag(html, name, is_closing, out, state)
            if attributes > max_attributes:
                return _TOO_MANY_ATTRIBUTES
            if state.depth > max_depth:
                return _TOO_DEEP
            if state.tags > max_tags:
                return _TOO_MANY_TAGS
        elif is_closing or peek(html, name) == BANG or peek(html, name) == QUESTION:
            at = skip_comment(html, at)
        else:
            state.written = copy(out.slim, state.written, _ESCAPED_OPEN, 0, len(_ESCAPED_OPEN))
            state.bare = 0
            at += 1
    return 0


@step
def _copy_text(html: Bytes, at: int, out: _Output, state: Any) -> int:
    start = at
    if not out.by_tag[_PRE].open:
        start = skip_blanks(html, at)
        if start > at and (state.written != state.line_start or peek(html, start) != OPEN):
            _put_blank(out, state)
    if peek(html, start) == OPEN:
        return start
    end = find(html, OPEN, start)
    state.written = copy(out.slim, state.written, html, start, end)
    state.bare = 0
    return end


@step
def _read_tag(html: Bytes, name: int, is_closing: bool, out: _Output, state: Any) -> tuple[int, int]:
    """Returns where to go on reading, and the tag's number of attributes."""
    tag, name_end = read_tag(html, name)
    kind = KINDS[tag]
    is_hinted = not is_closing and not kind & (UNWRAPPED | SKIPPED | FORMATTING | VOID) and tag != _BODY
    is_styled = is_hinted or (not is_closing and kind & (STYLED | FIELD) != 0)
    traits = out.traits[state.elements]
    _clear(traits)
    hint_start = out.hint_offsets[state.elements]
    at, attributes, hint_end, is_linked, is_empty = read_attributes(
        html, name_end, tag, is_styled, out.sheet, traits, is_hinted, out.hints, hint_start
    )
    if tag in (_META, _TIME) and not is_closing:
        note, start, end = read_meta(html, name_end)
        _add_note(out, state, note, start, end)
    if tag == _IMG and not is_closing:
        note, start, end = read_picture(html, name_end)
        _add_note(out, state, note, start, end)
        if note:
            return at, attributes
    if tag == _U and not is_closing:
        end = _next_end(html, tag, at, out)
        if end - at <= len("&gt;") and is_underlined_sign(html[at:end]):
            _add_note(out, state, UNDERLINED, at, end)
            return end, attributes
    if is_empty and traits.bits & (HIDDEN | HIDDEN_BY_CLASS):  # XHTML's `<div hidden/>` must not hide the page
        return at, attributes
    if kind & PICTURE and state.written != state.line_start:
        _put_blank(out, state)
    if kind & FIELD and not is_closing:
        written = write_field(html, tag, name_end, at, traits.bits, out.slim, state.written)
        state.tags += written > state.written
        state.bare *= written == state.written
        state.written = written
    if kind & SKIPPED:
        return at if is_closing or is_empty else _skip(html, tag, name, name_end, at, out, state), attributes
    if (kind & (INLINE | STYLED) and is_empty) or (tag == _A and not (is_closing or is_linked)):
        return at, attributes

    if kind & STYLED:
        if not is_closing and (not TAG_FLAGS[tag] & STRUCK or _next_end(html, tag, at, out) < len(html)):
            traits.bits |= TAG_FLAGS[tag]  # an `<S>` that never closes marks a column in an old filing
        is_label = traits.look != 0 and state.written == state.line_start  # such as a clause's number
        if _is_anonymous(out.by_tag[tag], is_closing, is_label or traits.bits & CHANGES_TEXT != 0):
            _write_tag(_ANONYMOUS[2:], 0, is_closing, True, hint_end, out, state)
            return at, attributes
    if not kind & UNWRAPPED:
        is_numbered = is_hinted and (hint_end > hint_start or not _is_clear(traits))
        if is_hinted and is_named_as_menu(tag, out.hints[hint_start:hint_end]):
            at = _skip_menu(html, tag, at, state)
        _write_tag(html[name:name_end], tag, is_closing, is_numbered, hint_end, out, state)
    return at, attributes


@step
def _skip_menu(html: Bytes, tag: int, at: int, state: Any) -> int:
    """Returns the element's end tag if it is a menu, and otherwise `at`. Nested elements cannot make this quadratic."""
    if state.looked_ahead > len(html):
        return at
    is_menu, end, size = measure_menu(html, at, tag)
    if not is_menu:
        state.looked_ahead += end - at
        return at
    state.menu_bytes += size
    return end


@step
def _skip(html: Bytes, tag: int, name: int, name_end: int, at: int, out: _Output, state: Any) -> int:
    """Passes over an element's content, and makes a note of it if it is wanted."""
    end = _next_end(html, tag, at, out)
    if end == len(html):
        return end if tag in (_SCRIPT, _STYLE) else at
    if tag == _STYLE and end - at < _LONGEST_SHEET:
        has_counter = read_sheet(html[at:end], out.sheet, out.traits[state.elements])
        _add_note(out, state, COUNTING * has_counter, at, end)
    note = read_script_type(html, name_end) if tag == _SCRIPT else _NOTE_IN[tag]
    _add_note(out, state, note, name - 1 if note == MATHML else at, end)
    return end


@step
def _next_end(html: Bytes, tag: int, at: int, out: _Output) -> int:
    """The answer is remembered, so that the page is searched only once for each tag."""
    if out.by_tag[tag].next_end < at:
        out.by_tag[tag].next_end = find_end_tag(html, min(at, len(html)), tag)
    return int(out.by_tag[tag].next_end)


@step
def _is_anonymous(tags: Any, is_closing: bool, is_anonymous: bool) -> bool:
    """Whether this tag, or the start tag that it closes, changes how the text reads."""
    if is_closing:
        was_anonymous = tags.anonymous & 1 != 0
        tags.anonymous >>= 1
        return bool(was_anonymous)
    tags.anonymous = (tags.anonymous << 1 | is_anonymous) & (1 << _TRACKED_TAGS) - 1
    return is_anonymous


@step
def _write_tag(
    name: Bytes, tag: int, is_closing: bool, is_numbered: bool, hint_end: int, out: _Output, state: Any
) -> None:
    kind = KINDS[tag]
    if not kind & (VOID | SELF_ENDING):
        if not is_closing and kind & INLINE and out.by_tag[tag].open >= _MOST_OPEN_INLINE:
            return
        change = -min(out.by_tag[tag].open, 1) if is_closing else 1
        out.by_tag[tag].open += change
        state.depth += change
    state.tags += not is_closing
    if is_closing and state.bare and out.bare[state.bare - 1].tag == tag and _take_back(out, state):
        return

    slim = out.slim
    size = state.written
    if kind & BLOCK and size > 1 and slim[size - 1] == BLANK and slim[size - 2] == CLOSE and not out.by_tag[_PRE].open:
        size -= 1
    counts_when_empty = _COUNTS_WHEN_EMPTY[tag] or out.traits[state.elements].bits & AS_CELL
    if is_closing or counts_when_empty or state.bare == len(out.bare):
        state.bare = 0
    else:
        element = out.bare[state.bare]
        element.tag = tag
        element.start = size
        element.line_start = state.line_start
        element.is_spaced = out.traits[state.elements].bits & SPACED
        state.bare += 1
    size = copy(slim, size, _ANONYMOUS, 0, 1 + is_closing)
    size = copy(slim, size, name, 0, len(name))
    if is_numbered and not is_closing:
        size = copy(slim, size, _HINTS, 0, len(_HINTS))
        size = _put_number(slim, size, state.elements)
        state.elements += 1
        out.hint_offsets[state.elements] = hint_end
    state.written = put(slim, size, CLOSE)
    if kind & BLOCK:
        state.line_start = state.written


@step
def _take_back(out: _Output, state: Any) -> bool:
    """Removes the last start tag, whose element has turned out empty, unless it ends a line."""
    element = out.bare[state.bare - 1]
    if KINDS[element.tag] & BLOCK and element.start != element.line_start:
        return False
    had_blank = out.slim[state.written - 1] == BLANK
    state.written = element.start
    state.line_start = element.line_start
    state.bare -= 1
    if (had_blank or element.is_spaced) and state.written != state.line_start:
        _put_blank(out, state)
    return True


@step
def _put_blank(out: _Output, state: Any) -> None:
    if state.written and out.slim[state.written - 1] != BLANK:
        state.written = put(out.slim, state.written, BLANK)


@step
def _add_note(out: _Output, state: Any, kind: int, start: int, end: int) -> None:
    if kind:
        out.notes[state.notes, 0] = kind
        out.notes[state.notes, 1] = start
        out.notes[state.notes, 2] = end
        state.notes += 1
    if kind >= MATHML:
        state.written = put(out.slim, state.written, _PLACEHOLDER)
        state.bare = 0


@step
def _clear(traits: Any) -> None:
    traits.bits = traits.look = traits.number = traits.columns = traits.rows = 0


@step
def _is_clear(traits: Any) -> bool:
    return bool(not traits.bits and traits.columns <= 1 and traits.rows <= 1)


@step
def _put_number(target: Bytes, at: int, number: int) -> int:
    """Writes it in decimal, with the last digit first."""
    while number:
        at = put(target, at, ZERO + number % 10)
        number //= 10
    return at

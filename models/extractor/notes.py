"""What the prescan sets aside for Python to read: meta tags, the title, JSON-LD and formulae."""

from lpdata.models.extractor.counters import COUNTING_SHEET
from lpdata.models.extractor.markup import (
    BLANK,
    CLOSE,
    END,
    OPEN,
    SLASH,
    look_up,
    peek,
    read_name,
    read_value,
    skip_blanks,
    step,
)
from lpdata.models.extractor.metadata import NOTES
from lpdata.models.extractor.signs import PICTURED
from lpdata.models.extractor.tags import name_hashes, name_table
from lpdata.models.support.text import Bytes

SIGNS = ("pictured", "underlined")
INSERTS = ("mathml", "tex", "display tex", *SIGNS)  # these go back into the page, once Python has rewritten them
KINDS_OF_NOTE = ("", *NOTES, COUNTING_SHEET, *INSERTS)
TITLE, JSON, MATHML, TEX, DISPLAY_TEX, _PICTURED, UNDERLINED = map(KINDS_OF_NOTE.index, ("title", "json", *INSERTS))
COUNTING = KINDS_OF_NOTE.index(COUNTING_SHEET)

_META_NOTES = name_table({name: KINDS_OF_NOTE.index(name) for name in NOTES})
_SIGN_PICTURES = name_table({" ".join(PICTURED): True})
_LONGEST_SIGN = max(len(name.encode()) for name in PICTURED)
_UNDERLINED_SIGNS = name_hashes("&gt; &lt; +")
_NAMING = name_hashes("name property http-equiv itemprop")
_CONTENTS = name_hashes("content datetime")
_ALT, _CLASS = name_hashes("alt class")
_FORMULA_PICTURES = name_hashes("latex tex math ql-img-inline-formula ql-img-displayed-equation")
_TYPE, _PUBDATE, _MATH, _APPLICATION, _LINKED_DATA = name_hashes("type pubdate math application ld+json")


@step
def read_meta(html: Bytes, at: int) -> tuple[int, int, int]:
    """The kind of note that a `meta` or `time` tag holds, or 0, and where the note starts and ends."""
    kind = 0
    content_start = 0
    content_end = 0
    while True:
        name, start, end, at = next_attribute(html, at)
        if not name:
            return kind if content_end else 0, content_start, content_end
        if name in _CONTENTS:
            content_start = start
            content_end = end
        elif name in _NAMING:
            kind = kind or look_up(_META_NOTES, read_name(html[:end], skip_blanks(html, start))[0])
        elif name == _PUBDATE:
            kind = look_up(_META_NOTES, name)


@step
def read_script_type(html: Bytes, at: int) -> int:
    """The kind of note that a script holds, or 0."""
    while True:
        name, start, end, at = next_attribute(html, at)
        if not name:
            return 0
        if name == _TYPE:
            family, slash = read_name(html[:end], start)
            if family == _MATH:
                return DISPLAY_TEX if end - slash > len("/tex; ") else TEX
            is_json = family == _APPLICATION and read_name(html[:end], slash + 1)[0] == _LINKED_DATA
            return JSON if is_json else 0


@step
def read_picture(html: Bytes, at: int) -> tuple[int, int, int]:
    """As `read_meta`, for a picture whose `alt` names a sign, or is the TeX of a formula."""
    kind = 0
    alt_start = 0
    alt_end = 0
    while True:
        name, start, end, at = next_attribute(html, at)
        if not name:
            return kind, alt_start, alt_end
        if name == _ALT:
            alt_start = start
            alt_end = end
            if not kind and end - start <= _LONGEST_SIGN:
                alt, alt_name_end = read_name(html[:end], start)
                kind = _PICTURED if alt_name_end == end and look_up(_SIGN_PICTURES, alt) else 0
        elif name == _CLASS and read_name(html[:end], start)[0] in _FORMULA_PICTURES:
            kind = TEX


@step
def is_underlined_sign(content: Bytes) -> bool:
    if len(content) == 1 and peek(content, 0) in (OPEN, CLOSE):
        return True
    name, end = read_name(content, 0)
    return end == len(content) and name in _UNDERLINED_SIGNS


@step
def next_attribute(html: Bytes, at: int) -> tuple[int, int, int, int]:
    """The hash of its name, or 0 at the tag's end; where its value starts and ends; and where it ends."""
    while 0 <= peek(html, at) <= BLANK or peek(html, at) == SLASH:
        at += 1
    if peek(html, at) == CLOSE or peek(html, at) == END:
        return 0, at, at, at
    name, at = read_name(html, at)
    start, end, at = read_value(html, at)
    return name, start, end, at

"""Recognise a site's menus in the raw page. They hold a third of its elements, so the parser is spared them.

An element must both be named as a menu and consist of one. The name alone may stand on the wrapper of a whole page,
and links alone may be a list of drugs or cases.
"""

from lpdata.models.extractor.hints import Hints, hint_table
from lpdata.models.extractor.markup import (
    BANG,
    BLANK,
    OPEN,
    SLASH,
    find,
    is_letter,
    look_up,
    peek,
    read_tag,
    skip_blanks,
    step,
)
from lpdata.models.extractor.skipping import find_end_tag, find_tag_end, skip_comment
from lpdata.models.extractor.tags import BLOCK, KINDS, SELF_ENDING, SKIPPED, VOID, by_tag, tag_ids
from lpdata.models.support.text import Bytes

_A, _SVG = tag_ids("a svg")
_IS_MENU_TAG = by_tag({"nav footer": True})
_MENU_HINTS = hint_table({"nav navbar navigation subnav menu menubar submenu megamenu gnb lnb snb footer": True})
# These hold the page's own text, its footnotes or its metadata.
_IS_NEVER_IN_MENU = by_tag({"article h1 main meta ol pre sup td th time": True}) | (KINDS & SKIPPED != 0)
_IS_CONTAINER = KINDS & (BLOCK | SELF_ENDING | VOID) == BLOCK  # such an element needs its end tag

_FEWEST_LINKS = 5
_LONGEST_LABEL = 100  # bytes of a line outside links
_LONGEST_LINK = 200  # a longer one may lack its end tag


@step
def is_named_as_menu(tag: int, hints: Hints) -> bool:
    if not _IS_CONTAINER[tag]:
        return False
    is_named = _IS_MENU_TAG[tag]
    for hint in hints:
        is_named |= look_up(_MENU_HINTS, hint)
    return bool(is_named)


@step
def measure_menu(html: Bytes, at: int, outer_tag: int) -> tuple[bool, int, int]:
    """After a start tag: whether the element is a menu, where the reading ended, and the size of the menu's text.

    A menu is well closed, mostly links, and has no long text. Its reading ends at its end tag.
    """
    depth = 0
    links = 0
    linked = 0
    unlinked = 0
    line = 0  # bytes outside links
    link = 0  # bytes of the last link
    in_link = False
    while True:
        start = skip_blanks(html, at)
        at = start if peek(html, start) == OPEN else find(html, OPEN, start)
        size = _trimmed_size(html, start, at)
        linked += size * in_link
        unlinked += size * (not in_link)
        link += size * in_link
        line += size * (not in_link)
        if line > _LONGEST_LABEL or link > _LONGEST_LINK:
            break

        is_closing = peek(html, at + 1) == SLASH
        if peek(html, at + 1) == BANG:
            at = skip_comment(html, at)
            continue
        if not is_letter(peek(html, at + 1 + is_closing)):
            break
        tag, name_end = read_tag(html, at + 1 + is_closing)
        depth += _IS_CONTAINER[tag] * (1 - 2 * is_closing)
        if depth < 0:
            is_menu = tag == outer_tag and links >= _FEWEST_LINKS and linked > unlinked
            return is_menu, at, linked + unlinked
        at = find_tag_end(html, name_end) + 1
        if tag == _SVG:
            at = at if is_closing or peek(html, at - 2) == SLASH else find_end_tag(html, at, tag)
        elif tag == _A:
            in_link = not is_closing
            links += is_closing
            link = 0
        elif _IS_NEVER_IN_MENU[tag]:
            break
        elif KINDS[tag] & BLOCK:
            line = 0
    return False, at, 0


@step
def _trimmed_size(html: Bytes, start: int, end: int) -> int:
    while end > start and peek(html, end - 1) <= BLANK:
        end -= 1
    return end - start

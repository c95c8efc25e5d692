"""Find the end of what holds no text: comments, scripts, styles and the like."""

from lpdata.models.extractor.markup import BANG, CLOSE, DASH, OPEN, QUOTE, SLASH, find, peek, read_tag, step
from lpdata.models.extractor.tags import NAMES, tag_ids
from lpdata.models.support.text import Bytes

(_SCRIPT,) = tag_ids("script")
_LONGEST_NAME = max(map(len, NAMES))


@step
def skip_comment(html: Bytes, at: int) -> int:
    """Returns the end of a comment, a doctype or a processing instruction."""
    return (_find_comment_end(html, at) if _starts_comment(html, at) else find(html, CLOSE, at)) + 1


@step
def find_end_tag(html: Bytes, at: int, tag: int) -> int:
    """Where the end tag starts, or the length of the page."""
    commented = nested = False  # `<script><!-- write("<script></script>") --></script>` ends at the second end tag
    at = find(html, OPEN, at)
    while at < len(html):
        if peek(html, at + 1) == SLASH and _is_named(html, at + 2, tag):
            if not nested:
                break
            nested = False
        elif commented:
            nested |= _is_named(html, at + 1, tag)
        else:
            commented = tag == _SCRIPT and _starts_comment(html, at)
        start = at
        at = find(html, OPEN, at + 1)
        if commented and _find_comment_end(html[:at], start) < at:
            commented = nested = False
    return at


@step
def find_tag_end(html: Bytes, at: int) -> int:
    """Attributes are not read. A bracket after an odd number of quotes lies inside a value, as in a script's `=>`."""
    end = at if peek(html, at) == CLOSE else find(html, CLOSE, at)
    while end < len(html) and peek(html, end - 1) != QUOTE:
        quotes = 0
        for byte in html[at:end]:
            quotes += byte == QUOTE
        if quotes % 2 == 0:
            break
        at = find(html, QUOTE, end) + 1
        end = find(html, CLOSE, at)
    return end


@step
def _starts_comment(html: Bytes, at: int) -> bool:
    return peek(html, at + 1) == BANG and peek(html, at + 2) == DASH and peek(html, at + 3) == DASH


@step
def _find_comment_end(html: Bytes, at: int) -> int:
    """The bracket of the next `-->` or `--!>`, or the length of the page."""
    end = find(html, CLOSE, at + len("<--"))
    while end < len(html):
        last = end - 1 - (peek(html, end - 1) == BANG)
        if peek(html, last) == DASH and peek(html, last - 1) == DASH:
            break
        end = find(html, CLOSE, end + 1)
    return end


@step
def _is_named(html: Bytes, at: int, tag: int) -> bool:
    return read_tag(html[: at + _LONGEST_NAME + 1], at)[0] == tag

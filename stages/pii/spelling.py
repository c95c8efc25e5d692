"""Text in one plain spelling, so that a pattern need not know the ways of disguising a character."""

import html
import re
from bisect import bisect_right
from urllib.parse import unquote

DASHES = "-‐‑‒–—―−－﹣─ㅡー"
SPACES = " \u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000"
DOTS = ".．·ㆍ"
_INVISIBLE_RANGES = (
    (0x00AD, 0x00AD),  # the soft hyphen
    (0x034F, 0x034F),
    (0x115F, 0x1160),  # Hangul fillers
    (0x180E, 0x180E),
    (0x200B, 0x200F),  # spaces and joiners without width
    (0x202A, 0x202E),  # marks of direction
    (0x2060, 0x2069),
    (0x3164, 0x3164),
    (0xFE00, 0xFE0F),  # variation selectors
    (0xFEFF, 0xFEFF),
)
INVISIBLE = "".join(chr(code) for first, last in _INVISIBLE_RANGES for code in range(first, last + 1))

MASKED = "\ufffc"
"""This character stands for a mask, so that the word in [PHONE] is never read as a label."""

_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN = {
    **_FULL_WIDTH,
    **dict.fromkeys(DASHES[1:], "-"),
    **dict.fromkeys(SPACES[1:], " "),
    **dict.fromkeys(DOTS[1:], "."),
    **dict.fromkeys(INVISIBLE, ""),
}
_ESCAPE = r"(?<=%)(?:2[0-9A-Fa-f]|3[A-Fa-f]|40)"
_ENTITY = r"(?<=&)#(?:64|46|[xX]40|[xX]2[eE]);"
_MASK = r"(?<=\[)(?:EMAIL|PHONE|IP|CARD|SSN|RRN|ACCOUNT|PASSPORT|LICENCE)\]"
# A pattern that starts with one set of characters is searched several times faster than one with alternatives.
_DISGUISE = re.compile(rf"[{''.join(_PLAIN)}%&\[](?:{_ESCAPE}|{_ENTITY}|{_MASK}|(?<![%&\[]))")


class PlainText:
    """Full-width and escaped characters are ASCII in `text`, there is one dash and one space, and nothing is hidden."""

    def __init__(self, written: str) -> None:
        self._positions = [0]
        self._written_positions = [0]
        self._shifts = [0]  # from each of those positions on, the written text is this far ahead
        self.text = _DISGUISE.sub(self._replace, written)

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        """Tell where a span of the plain text stands in the text as it was written."""
        return start + self._shift(start), end + self._shift(end)

    def position_of(self, written_position: int) -> int:
        """Tell where a position of the written text stands in the plain one."""
        return written_position - self._shifts[bisect_right(self._written_positions, written_position) - 1]

    def _shift(self, position: int) -> int:
        return self._shifts[bisect_right(self._positions, position) - 1]

    def _replace(self, disguise: re.Match[str]) -> str:
        plain = _plain(disguise[0])
        if len(plain) != len(disguise[0]):
            self._shifts.append(self._shifts[-1] + len(disguise[0]) - len(plain))
            self._positions.append(disguise.end() - self._shifts[-1])
            self._written_positions.append(disguise.end())
        return plain


def _plain(disguise: str) -> str:
    if disguise in _PLAIN:
        return _PLAIN[disguise]
    return MASKED if disguise.startswith("[") else html.unescape(unquote(disguise))

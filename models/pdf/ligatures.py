"""Restore ligatures that a font names by one of their letters, so that "first" reads "irst" and "The" reads "he".

Some versions of layout programs write such fonts. The glyph is far wider than its letter, which gives it away.
"""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from lpdata.models.pdf.glyphs import Glyphs
from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.spans import Span
from lpdata.models.support.text import kernel

_LIGATURES = {"i": ("fi", "ffi"), "l": ("fl", "ffl"), "f": ("ff", "fi", "fl", "ffi", "ft"), "h": ("Th",)}
_NUMBER_OF = np.array(["".join(_LIGATURES).find(chr(code)) for code in range(128)])  # or -1
_LETTER_COUNT = len(_LIGATURES)
_FIRST_MARK = 0xFDD0  # Unicode keeps these codes for a program's own use
_LETTER_OF = {chr(_FIRST_MARK + number): letter for number, letter in enumerate(_LIGATURES)}
_MARKS = "".join(_LETTER_OF)
_MARKED_WORD = re.compile(f"(?<![A-Za-z])[A-Za-z]*[{_MARKS}][A-Za-z{_MARKS}]*")
_WIDER = 1.45  # times the letter's own width
_FONT_SLOTS = 251
_MOST_IN_A_WORD = 3


@kernel
def mark_ligatures(glyphs: Glyphs) -> bool:
    """Give a mark's code to each glyph that is too wide for its letter, and say whether there was one."""
    narrowest = np.full((_FONT_SLOTS, _LETTER_COUNT), np.inf, np.float32)
    is_found = False
    for is_marking in (False, True):
        for at in range(len(glyphs)):
            glyph = glyphs[at]
            letter = _NUMBER_OF[glyph["code"]] if 0 <= glyph["code"] < len(_NUMBER_OF) else -1
            if letter < 0 or _shares_box(glyphs, at):
                continue
            font = glyph["font"] % _FONT_SLOTS
            width = (glyph["right"] - glyph["left"]) / glyph["size"]
            narrowest[font, letter] = min(narrowest[font, letter], width)
            if is_marking and width > _WIDER * narrowest[font, letter]:
                glyph["code"] = _FIRST_MARK + letter
                is_found = True
    return is_found


@kernel
def _shares_box(glyphs: Glyphs, at: int) -> bool:
    """The letters of a ligature that is named in full all have its box."""
    left = glyphs[at]["left"]
    return bool(
        (at > 0 and glyphs[at - 1]["left"] == left) or (at + 1 < len(glyphs) and glyphs[at + 1]["left"] == left)
    )


def restore_ligatures(spans: Sequence[Span], lexicon: Lexicon) -> None:
    """A mark becomes the ligature that makes a known word, and otherwise the letter that the font named."""

    def restored(word: re.Match[str]) -> str:
        letters = [_LETTER_OF.get(character, character) for character in word[0]]
        choices = [_LIGATURES[_LETTER_OF[each]] if each in _LETTER_OF else (each,) for each in word[0]]
        spellings = product(*choices) if sum(each in _LETTER_OF for each in word[0]) <= _MOST_IN_A_WORD else ()
        return next((found for found in map("".join, spellings) if found.lower() in lexicon.words), "".join(letters))

    for span in spans:
        if not span.text.isascii():
            span.text = _MARKED_WORD.sub(restored, span.text)

"""What a font's name says about its glyphs."""

from typing import NamedTuple

import numpy as np

from lpdata.models.pdf import pdfium
from lpdata.models.support.text import NO_WORD, Bytes, extend_hash, kernel

# The glyphs of these two fonts get private codes, each from its own range, and `characters` names them.
SYMBOL = 0xF000
WINGDINGS = 0xF100

_LONGEST_NAME = 127
_BOLD_NAMES = tuple(np.frombuffer(name, np.uint8) for name in (b"bold", b"black", b"demi", b"-bd", b".b\0", b".b+"))
_SYMBOL_NAME = np.frombuffer(b"+symbol", np.uint8)
_WINGDINGS_NAME = np.frombuffer(b"+wingdings", np.uint8)


class Font(NamedTuple):
    name_hash: int
    is_bold: bool
    family: int  # `SYMBOL`, `WINGDINGS` or 0


@kernel
def describe_font(font: int) -> Font:
    name = np.zeros(1 + _LONGEST_NAME, np.uint8)
    name[0] = ord("+")  # as after the tag of an embedded subset
    written = pdfium.get_font_name(font, name.ctypes.data + 1, _LONGEST_NAME)
    length = 1 + min(int(np.int64(written)), _LONGEST_NAME)
    name = name[:length]
    state = NO_WORD
    for at in range(length):
        state = extend_hash(state, name[at])
        if ord("A") <= name[at] <= ord("Z"):
            name[at] += ord("a") - ord("A")
    is_bold = False
    for part in _BOLD_NAMES:
        is_bold |= _holds(name, part)
    family = SYMBOL * _holds(name, _SYMBOL_NAME) or WINGDINGS * _holds(name, _WINGDINGS_NAME)
    return Font(int(np.int64(state >> np.uint64(40))), is_bold, family)


@kernel
def code_in_family(code: int, font: Font) -> int:
    """Files name the glyphs of these fonts by private codes or by Latin letters, so that "50 μg" would read "50 mg"."""
    is_private = SYMBOL <= code <= SYMBOL + 0xFF
    if font.family and (is_private or ord("a") <= code | 0x20 <= ord("z")):
        return font.family + (code & 0xFF)
    return 0xFFFD if is_private and code != SYMBOL + 0xB7 else code  # that one is a bullet under any font's name


@kernel
def _holds(name: Bytes, part: Bytes) -> bool:
    for start in range(len(name) - len(part) + 1):
        matched = 0
        while matched < len(part) and name[start + matched] == part[matched]:
            matched += 1
        if matched == len(part):
            return True
    return False

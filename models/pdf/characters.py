"""Turn the code points that a PDF gives into the characters that its reader sees."""

import re
import string
import unicodedata

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.lines import END_RUN, START_LOWERED, START_RAISED
from lpdata.models.pdf.fonts import SYMBOL, WINGDINGS
from lpdata.models.support.text import CODE_POINTS, kernel

UNKNOWN = "\ufffd"

# The kernel writes these control codes around a run of glyphs that is raised, lowered or struck through. The first two
# stay until `write_scripts` turns them into the same notation as that of web pages.
RAISED = START_RAISED
LOWERED = START_LOWERED
STRUCK = 0x1F
END = END_RUN
RAISED_RUN = f"{chr(RAISED)}[^{chr(END)}]{{1,16}}{chr(END)}"

_UNKNOWN_CODE = ord(UNKNOWN)
_STRUCK_RUN = re.compile(f"{chr(STRUCK)}([^{chr(END)}]*){chr(END)}")

_SYMBOLS = {code: chr(code) for code in b"!#%&()+,./0123456789:;<=>?[]|*"}
_SYMBOLS |= zip(string.ascii_lowercase.encode(), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)
_SYMBOLS |= zip(string.ascii_uppercase.encode(), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)
_SYMBOLS |= zip(b"-~\xa2\xa3\xa5\xac\xad\xae\xaf\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb", "−∼′≤∞←↑→↓°±≥×•÷≠≈", strict=True)
_SYMBOLS |= zip(b"\xd2\xd3\xd4\xd6\xd7\xe2\xe3\xe4\xe5", "®©™√·®©™∑", strict=True)
_WINGDINGS = dict(zip(b"lnouvx\x9f\xa7\xa8\xd8\xe0\xe8\xfb\xfc\xfd\xfe", "●■☐◆◆☒•▪☐➢→→✗✓☒☑", strict=True))
_REPLACEMENTS = {
    **{chr(SYMBOL + code): character for code, character in _SYMBOLS.items()},
    **{chr(WINGDINGS + code): character for code, character in _WINGDINGS.items()},
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_IRREGULAR = re.compile("[\ue000-\uf8ff\ufb00-\ufb06\U000f0000-\U0010ffff]")
_UNKNOWN_BULLET = re.compile(f"^{UNKNOWN}(?= [^\\W\\d]|$)", re.MULTILINE)

# TeX draws an accent as a glyph of its own, which PDFium gives before its letter or after it.
_ACCENTS = dict(zip("´¨ˆ˜˚", "\u0301\u0308\u0302\u0303\u030a", strict=True))
_ACCENT = f"[{''.join(_ACCENTS)}]"
_LOOSE_ACCENT = re.compile(f"{_ACCENT}[aeiouıAEIOU]|˜n|[aeiouıAEIOU](?!´s\\b|˜n){_ACCENT}(?![aeiouıAEIOU])")


@kernel
def printable(code: int, is_unmapped: bool) -> int:
    """For a glyph that its font does not map, PDFium gives the glyph's number, which could pass for a digit."""
    is_control = code < 0x20 or 0x7F <= code < 0xA0 or 0xFFFE <= code <= 0xFFFF or code >= CODE_POINTS
    return _UNKNOWN_CODE if is_unmapped or is_control else code


def decode(codes: NDArray[np.uint32]) -> str:
    """Return the text of the kernel's lines. A private code that no font's name explains is unknown."""
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    if codes.max(initial=0) >= 0xD800:
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        text = _IRREGULAR.sub(lambda found: _REPLACEMENTS.get(found[0], UNKNOWN), text)
        text = _UNKNOWN_BULLET.sub("•", text)
    if any(accent in text for accent in _ACCENTS):
        text = _LOOSE_ACCENT.sub(_accented, text)
    return _STRUCK_RUN.sub(r"~~\1~~", text) if chr(STRUCK) in text else text


def _accented(found: re.Match[str]) -> str:
    letter, accent = sorted(found[0], key=_ACCENTS.__contains__)
    return letter.replace("ı", "i") + _ACCENTS[accent]


def raised(text: str) -> str:
    return text if chr(END) in text else f"{chr(RAISED)}{text}{chr(END)}"

"""Turn the code points that a PDF gives into the characters that its reader sees."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import CODE_POINTS, kernel

UNKNOWN = "\ufffd"

# The kernel writes these control codes around a run of glyphs that is raised, lowered or struck through.
RAISED = 1
LOWERED = 2
STRUCK = 3
END = 4

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_UNKNOWN_CODE = ord(UNKNOWN)
_MARKED_RUN = re.compile("([\x01-\x03])([^\x04]*)\x04")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–()", SUPERSCRIPT_DIGITS + "⁺⁻⁻⁻⁽⁾")
_SUBSCRIPTS = str.maketrans("0123456789+-−–()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎")
_HAS_SCRIPT_FORM = re.compile(r"[-+−–()]*[0-9][-+−–()0-9]*")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "TM", "SM"})

# Word processors give the glyphs of the Symbol font as private codes, from U+F020. Wingdings shares that range, so the
# codes of its usual bullets, arrows and boxes are left out here.
_SYMBOL_FONT = dict(zip(b"abdegkmpstDSW", "αβδεγκμπστΔΣΩ", strict=True))
_SYMBOL_FONT |= dict(
    zip(b"\xa3\xb3\xb1\xb0\xb4\xb8\xb9\xbb\xa5\xae\xb7\xd2\xd3\xd4\xe2\xe3\xe4", "≤≥±°×÷≠≈∞→•®©™®©™", strict=True)
)
_SYMBOL_FONT |= {code: chr(code) for code in b" %()+,./0123456789:;<=>[]"} | {ord("-"): "−", ord("*"): "*"}
_REPLACEMENTS = {chr(0xF000 + code): character for code, character in _SYMBOL_FONT.items()}
_REPLACEMENTS |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
_IRREGULAR = re.compile("[\ue000-\uf8ff\ufb00-\ufb06\U000f0000-\U0010ffff]")
_UNKNOWN_BULLET = re.compile(f"^{UNKNOWN}(?= |$)", re.MULTILINE)

# TeX draws an accent as a glyph of its own, before the letter.
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a", strict=True))
_LOOSE_ACCENT = re.compile(f"(?!´[sn])([{''.join(_ACCENTS)}])([aeiouıncszrgAEIOUCSZ])")  # ´s is an apostrophe


@kernel
def printable(code: int, is_unmapped: bool) -> int:
    """For a glyph that its font does not map, PDFium gives the glyph's number, which could pass for a digit."""
    is_control = code < 0x20 or 0x7F <= code < 0xA0 or 0xFFFE <= code <= 0xFFFF or code >= CODE_POINTS
    return _UNKNOWN_CODE if is_unmapped or is_control else code


def decode(codes: NDArray[np.uint32]) -> str:
    """Return the text of the kernel's lines, in which no script can be read as a part of the number before it."""
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    if codes.max(initial=0) >= 0xD800:
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        text = _IRREGULAR.sub(lambda found: _REPLACEMENTS.get(found[0], UNKNOWN), text)
        text = _UNKNOWN_BULLET.sub("•", text)
    if any(accent in text for accent in _ACCENTS):
        text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return _MARKED_RUN.sub(_write_run, text) if chr(END) in text else text


def _write_run(found: re.Match[str]) -> str:
    mark = ord(found[1])
    run = found[2]
    if mark == STRUCK:
        return f"~~{run}~~"
    if _HAS_SCRIPT_FORM.fullmatch(run):
        return run.translate(_SUPERSCRIPTS if mark == RAISED else _SUBSCRIPTS)
    if run in _ORDINAL_ENDINGS or not any(map(str.isalnum, run)):
        return run
    return f"^{{{run}}}" if mark == RAISED else f"_{{{run}}}"

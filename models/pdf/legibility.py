"""Find the pages that are pictures of text, and the fonts whose characters are not the ones that they draw."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from lpdata.models.pdf.characters import UNKNOWN
from lpdata.models.pdf.drawing import Drawing
from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.spans import Span

_MOST_STAMP_GLYPHS = 200  # a court or a library stamps a line or two on a scan
_SCAN_PICTURE_SHARE = 0.5
_OUTLINED_TEXT_PATHS = 300
_LEAST_KNOWN_IN_OCR = 0.9  # of the words

_SAMPLE_SPANS = 40
_SAMPLE_CHARACTERS = 1000
_FEWEST_CHARACTERS = 60
_FEWEST_SYLLABLES = 20
_LEAST_USUAL_SHARE = 0.7
_PLAINLY_ENGLISH = 0.4  # the share of known words that settles it
_LEAST_FAMILIARITY = 0.6
_MOST_ODD_PAIRS = 0.12  # for each character
_WORD = re.compile(r"[^\W\d_]{3,}")
_ACCENT = re.compile("[\u0300-\u036f]")
_LATIN_WORD = re.compile(r"(?!(?<![^ (])[A-Z]{3,5}(?![^ ,.)]))(?<![A-Za-z])[A-Za-z]{3,}")  # but no ticker or acronym
_ODD_SIGN = r"""[!#&<>?@\\^`{|}~]"""
_ODD_PAIR = re.compile(
    rf"[À-ÿ][¡-¿]|[¡-¶]{{2}}|[À-ÿ]{{3}}|{_ODD_SIGN}(?:{_ODD_SIGN}|[A-Za-z])|[a-z][A-Z]|[A-Z][\[\]_][A-Za-z]"
)
_HANGUL = re.compile("[가-힣]")
# Korean text keeps to these 2,350 syllables of KS X 1001, of Unicode's 11,172.
_USUAL_SYLLABLES = frozenset(
    bytes([row, cell]).decode("euc-kr") for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF)
)


def is_scan(drawing: Drawing, spans: Sequence[Span], lexicon: Lexicon) -> bool:
    """Say whether the page needs OCR. Text that OCR has already laid over it serves only if it is sound English."""
    glyphs = drawing.glyphs
    if 2 * drawing.invisible_glyphs > len(glyphs):
        words = _WORD.findall(" ".join([span.text for span in spans]).lower())
        return len(glyphs) < _MOST_STAMP_GLYPHS or _known_share(words, lexicon) < _LEAST_KNOWN_IN_OCR
    has_picture = drawing.picture_share > _SCAN_PICTURE_SHARE or drawing.paths > _OUTLINED_TEXT_PATHS
    return len(glyphs) < _MOST_STAMP_GLYPHS and (has_picture or (not len(glyphs) and drawing.picture_share > 0))


def blot_out_gibberish(spans: Sequence[Span], lexicon: Lexicon) -> float:
    """Make the text of each wrongly mapped font unknown, and return the share of all characters that are unknown."""
    by_font = defaultdict(list)
    for span in spans:
        by_font[span.font].append(span)
    for font_spans in by_font.values():
        sample = font_spans[:: 1 + len(font_spans) // _SAMPLE_SPANS]
        if is_gibberish(" ".join([span.text for span in sample]), lexicon):
            for span in font_spans:
                span.text = UNKNOWN * len(span.text)
    text = "".join([span.text for span in spans])
    return text.count(UNKNOWN) / max(len(text), 1)


def is_gibberish(text: str, lexicon: Lexicon) -> bool:
    """Say whether a sample of one font's text is in no language at all."""
    text = text[:_SAMPLE_CHARACTERS]
    if len(text) < _FEWEST_CHARACTERS or _known_share(text.split(), lexicon) > _PLAINLY_ENGLISH:
        return False
    syllables = _HANGUL.findall(text, 0, 200)
    if len(syllables) >= _FEWEST_SYLLABLES:
        return sum(map(_USUAL_SYLLABLES.__contains__, syllables)) < _LEAST_USUAL_SHARE * len(syllables)
    if len(_ODD_PAIR.findall(text)) > _MOST_ODD_PAIRS * len(text):
        return True
    if len(text.encode("ascii", "ignore")) < len(text) / 2:
        return False
    words = _LATIN_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFD", text)))
    is_prose = sum(map(len, words)) > 0.3 * len(text) and sum(map(len, set(words))) >= _FEWEST_CHARACTERS
    return is_prose and lexicon.familiarity(map(str.lower, words)) < _LEAST_FAMILIARITY


def _known_share(words: Sequence[str], lexicon: Lexicon) -> float:
    return sum(map(lexicon.words.__contains__, words)) / max(len(words), 1)

"""Find the pages that are pictures of text, and the fonts whose characters are not the ones that they draw."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from lpdata.models.pdf.characters import UNKNOWN
from lpdata.models.pdf.glyphs import Drawing
from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.spans import Span

_MOST_STAMP_GLYPHS = 200  # a court or a library stamps a line or two on a scan
_SCAN_PICTURE_SHARE = 0.5
_OUTLINED_TEXT_PATHS = 300
_LEAST_KNOWN_IN_OCR = 0.9  # of the words

_SAMPLE_SPANS = 40
_FEWEST_WORDS = 12
_WORD = re.compile(r"[^\W\d_]{3,}")
_NO_VOWELS = str.maketrans("", "", "aeiouyıæøœə")
_ACCENT = re.compile("[\u0300-\u036f]")
_LATIN_WORD = re.compile(r"[a-zıæøœəßłđðþ]{3,}")
_ODD_PAIR = re.compile(r"[a-zß-ÿ][A-ZÀ-Þ]|[A-Za-zÀ-ÿ][$%*+<=>@\\^`|~¡-¬¯±¶¸¼-¾×÷][A-Za-z¡-ÿ]|[À-ÿ][¡-¿]|[¡-¿]{2}")
_HANGUL = re.compile("[가-힣]")
_USUAL_SYLLABLES = frozenset(
    bytes([row, cell]).decode("euc-kr") for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF)
)


def is_scan(drawing: Drawing, spans: Sequence[Span], lexicon: Lexicon) -> bool:
    """Say whether the page needs OCR. Text that OCR has already laid over it serves only if it is sound English."""
    glyphs = drawing.glyphs
    if len(glyphs) and 2 * glyphs["is_invisible"].sum() > len(glyphs):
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
    """The tests hold for any language: a wrong map keeps neither vowels, nor case, nor Korean's usual syllables."""
    if not text.isascii() and _has_rare_syllables(text):
        return True
    tokens = [token for token in text.split() if len(token) >= 3]
    if len(tokens) < _FEWEST_WORDS or _known_share(tokens[:60], lexicon) > 0.25:
        return False
    latin = _LATIN_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFD", text)).lower())
    if _known_share([word for word in latin if len(word) > 3], lexicon) > 0.3:
        return False
    if sum(_ODD_PAIR.search(token) is not None for token in tokens) > 0.3 * len(tokens):
        return True
    letters = "".join(latin)
    is_prose = len(set(latin)) >= _FEWEST_WORDS and len(letters) > 0.4 * len(text)
    return is_prose and len(letters.translate(_NO_VOWELS)) > 0.73 * len(letters)


def _known_share(words: Sequence[str], lexicon: Lexicon) -> float:
    return sum(map(lexicon.words.__contains__, words)) / max(len(words), 1)


def _has_rare_syllables(text: str) -> bool:
    """Korean text keeps to the 2,350 syllables of KS X 1001, of Unicode's 11,172."""
    syllables = _HANGUL.findall(text, 0, 400)
    usual = sum(map(_USUAL_SYLLABLES.__contains__, syllables))
    return len(syllables) >= 20 and usual < 0.7 * len(syllables)

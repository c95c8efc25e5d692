"""Tell a schedule, which is a document that is mostly a table of figures, from number spam, logs and dumps.

A table may arrive with bars, with padding, with a cell on each line or on one line, so only its words are looked at.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.text import ALPHANUMERIC, DIGIT, LETTER, UPPER, Bytes, split_words

LEAST_SHARE_OF_FIGURES = 0.15  # A table or list is one of figures if this share of its words are numbers.
FEWEST_FIGURES = 10  # This many must differ.
FEWEST_NAMES = 10
FIGURES_PER_NAME = 20  # Number spam and logs say the same few words again and again.
FIGURES_PER_STAMP = 10  # A text with more stamps than this is a log, a directory or a list of posts.
FEWEST_TERMS = 2  # A shop's list of goods has prices and sentences too, but lacks a specialist's terms.

# The kind of a document, and its terms, are sought within so many characters of its start.
TITLE = 300
OPENING = 3000

# Among so many words in a row, running text has so many in lower case.
PASSAGE = 12
PLAIN_WORDS_OF_A_PASSAGE = 9

_STAMP = r"\d:\d\d\b|\b\d{3}[-.]\d{3,4}[-.]\d{4}\b|\b\d+\.\d+\.\d+\.\d+\b"
_FIGURES_AND_SIGNS = r"(?:(?:^|\s+)(?:\S*\d\S*|[^\pL\s]+))+(?:\s+|$)"
_KIND_OF_DOCUMENT = (
    r"\b(prospectus|(pricing|index) supplement|term sheet|fact ?sheet|(annual|quarterly) report|balance sheets?"
    r"|financial statements?|schedule of \w+|(fee|rate|tariff) schedule|(fund|portfolio) holdings|constituents"
    r"|formulary|drug (prices|tariff)|reference (ranges|intervals|values))\b"
    r"|별표|투자설명서|운용보고서|재무제표|재무상태표|손익계산서|구성 ?종목|(요율|세율|수가|금액)표|참고치"
)
_TERM = (
    r"\b(fund|index|indices|securities|shares|bond|issuer|invest(?:or|ment)|dividend|yield|maturity|asset|liabilities"
    r"|income|revenue|expense|fiscal|interest|loan|deposit|bank|insurance|rate|fee|charge|tax|tariff|duties|duty"
    r"|court|act|section|regulation|statute|pursuant|amount|applicable|payable"
    r"|patient|adult|dose|drug|medicine|tablet|treatment|clinical|laboratory|serum|blood|placebo|mg|mmol)s?\b"
    r"|(펀드|지수|증권|채권|금리|수익률|자산|부채|예금|대출|보험|수수료|세율|관세|법원|시행령|규정|고시"
    r"|환자|약제|급여|검사|혈청)"
)


def are_schedules(texts: pa.Array) -> NDArray[np.bool_]:
    """A schedule gives varied figures for named things, and has a specialist's sentences or a telling title."""
    found = np.zeros(len(texts), np.bool_)
    if not len(texts):
        return found
    openings = pc.ascii_lower(pc.utf8_slice_codeunits(texts, 0, OPENING))
    titles = pc.utf8_slice_codeunits(openings, 0, TITLE)
    is_titled = pc.match_substring_regex(titles, _KIND_OF_DOCUMENT).to_numpy(zero_copy_only=False)
    terms = pc.count_substring_regex(openings, _TERM).to_numpy()
    for row in np.flatnonzero(is_titled | (terms >= FEWEST_TERMS)):
        found[row] = _is_schedule(texts.slice(row, 1), openings[row].as_py(), is_titled[row])
    return found


def without_figures(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, _FIGURES_AND_SIGNS, " ")


def _is_schedule(text: pa.Array, opening: str, is_titled: bool) -> bool:
    words = split_words(text)
    is_real = words.classes & ALPHANUMERIC != 0
    hashes = words.hashes[is_real]
    classes = words.classes[is_real]
    is_figure = classes & DIGIT != 0
    figures = np.count_nonzero(is_figure)
    if figures < LEAST_SHARE_OF_FIGURES * len(hashes) or len(np.unique(hashes[is_figure])) < FEWEST_FIGURES:
        return False
    is_running = _is_running_text(classes)
    names = np.unique(hashes[~is_figure & ~is_running])
    if len(names) < max(FEWEST_NAMES, figures / FIGURES_PER_NAME):
        return False
    if pc.count_substring_regex(text, _STAMP)[0].as_py() > figures / FIGURES_PER_STAMP:
        return False
    return bool(is_titled or (is_running.any() and len(set(re.findall(_TERM, opening))) >= FEWEST_TERMS))


def _is_running_text(classes: Bytes) -> NDArray[np.bool_]:
    window = np.ones(PASSAGE, np.int8)
    is_plain = classes & (ALPHANUMERIC | UPPER) == LETTER
    opens_passage = np.convolve(is_plain, window, "valid") >= PLAIN_WORDS_OF_A_PASSAGE
    return np.convolve(opens_passage, window)[: len(classes)] > 0

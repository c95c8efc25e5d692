"""The rules that drop a page for what it is, however well it is written."""

import re
from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from lpdata.models.quality.excerpt import excerpts
from lpdata.stages.base import Check, Outcome, Settings, Stage, at_most
from lpdata.stages.unwanted.listings import are_listings
from lpdata.stages.unwanted.phrases import (
    ADULT,
    COMMENTARY,
    ERROR,
    ERROR_SIGNS,
    GAMBLING,
    MISSING,
    PAYWALL,
    SERIOUS,
    Trade,
)

Rule = Literal["error_page", "paywall", "listing", "adult", "gambling"]

TRADES = {"adult": ADULT, "gambling": GAMBLING}
EXCERPT = 2000  # The rules on trades read about this many bytes of a text.
FEWEST_PITCHES = 2  # A page must use this many different words of the trade.
SUBJECT_WEIGHT = 0.5
SERIOUS_WEIGHT = 2
SHORTEST_COUNTED = 150  # A shorter text is counted as if it had this many words, so that a few cannot condemn it.
ERROR_OPENING = 250  # An error page says so within this many characters.
FEWEST_ERROR_SIGNS = 2  # A page that only hints that something is missing must give this many other signs.
SERIOUS_WORDS_OF_A_REPORT = 2  # With this many, a text reports an error and is not one.

# A phrase in quotation marks is being written about.
_QUOTATION = re.compile(r"""["“「][^"“”「」\n]{1,120}["”」]""")
_SENTENCE_BREAK = re.compile(r"\n|(?<=[.!…]) ")


class UnwantedSettings(Settings):
    rules: list[Rule] = ["error_page", "paywall", "listing", "adult", "gambling"]
    """Leave a rule out to turn it off. The rules know English and Korean."""

    longest_stub: NonNegativeInt = 1200
    """In bytes. A longer text is never an error page or a paywall's stub, though it may quote one or end in a pitch."""

    max_trade_words: float = 0.02
    """An adult or gambling page has a larger share of its trade's words. Those of law, medicine and finance count
    against them, so a judgment on an online casino and advice on sexual health stay."""


class Unwanted(Stage[UnwantedSettings]):
    name = "unwanted"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts = documents["text"].fill_null("")
        checks = [*self._stub_checks(texts), Check("listing", are_listings(texts)), *self._trade_checks(texts)]
        return Outcome([check for check in checks if check.rule in self.settings.rules])

    def _stub_checks(self, texts: pa.Array) -> list[Check]:
        short = np.flatnonzero(pc.binary_length(texts).to_numpy() <= self.settings.longest_stub)
        stubs = pc.ascii_lower(texts.take(short))
        suspects = _matching(stubs, f"{ERROR}|{MISSING}|{PAYWALL}")
        is_error = np.zeros(len(texts), np.bool_)
        is_paywall = np.zeros(len(texts), np.bool_)
        for row, stub in zip(short[suspects], stubs.take(suspects).to_pylist(), strict=True):
            unquoted = _QUOTATION.sub("", stub)
            is_error[row] = _is_error_page(unquoted)
            is_paywall[row] = _is_paywall(unquoted)
        return [Check("error_page", is_error), Check("paywall", is_paywall)]

    def _trade_checks(self, texts: pa.Array) -> list[Check]:
        read = pc.ascii_lower(excerpts(texts, EXCERPT))
        suspects = _matching(read, f"{ADULT.pitch}|{GAMBLING.pitch}")
        checks = []
        for rule, trade in TRADES.items():
            shares = np.zeros(len(texts))
            shares[suspects] = [_trade_share(text, trade) for text in read.take(suspects).to_pylist()]
            checks.append(at_most(rule, shares, self.settings.max_trade_words))
        return checks


def _is_error_page(text: str) -> bool:
    if len(_compiled(f"{SERIOUS}|{COMMENTARY}").findall(text)) >= SERIOUS_WORDS_OF_A_REPORT:
        return False
    opening = text[:ERROR_OPENING]
    if _compiled(ERROR).search(opening):
        return True
    signs = sum(_compiled(sign).search(text) is not None for sign in ERROR_SIGNS)
    return signs >= FEWEST_ERROR_SIGNS and _compiled(MISSING).search(opening) is not None


def _is_paywall(text: str) -> bool:
    """A stub opens like any article, so only the sentence that holds the pitch can show that it is being reported."""
    sentences = _SENTENCE_BREAK.split(text)
    return any(_compiled(PAYWALL).search(each) and not _compiled(COMMENTARY).search(each) for each in sentences)


def _trade_share(text: str, trade: Trade) -> float:
    pitches = _compiled(trade.pitch).findall(text)
    if len(set(pitches)) < FEWEST_PITCHES:
        return 0
    subject = len(_compiled(trade.subject).findall(text))
    serious = len(_compiled(SERIOUS).findall(text))
    evidence = len(pitches) + SUBJECT_WEIGHT * subject - SERIOUS_WEIGHT * serious
    return max(evidence, 0) / max(len(text.split()), SHORTEST_COUNTED)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _matching(texts: pa.Array, pattern: str) -> NDArray[np.intp]:
    """One quick scan in Arrow finds the few texts that are worth reading in Python."""
    return np.flatnonzero(pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False))

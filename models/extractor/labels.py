"""Which blocks a reference text was made from."""

import re
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.page import Page
from lpdata.models.support.text import split_words

_WORD = re.compile(r"\w+")
_SEED_WORDS = 3
_MOST_PLACES = 8  # that are tried for one phrase, which keeps a repetitive page linear


def word_f1(text: str | None, gold: str) -> float:
    found, wanted = (Counter(_WORD.findall(each.lower())) for each in (text or "", gold))
    return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)


def label_blocks(page: Page, gold: str) -> tuple[Values, Values]:
    """The share of each block's words that the reference took, and its number of words."""
    words, owners = _words(page.blocks.texts.to_arrow().to_pylist())
    counts = np.bincount(owners, minlength=len(page.blocks.facts))
    taken = np.bincount(owners, _tile(words, _words([gold])[0]), len(counts))
    return taken / np.maximum(counts, 1), counts.astype(np.float64)


def _words(texts: list[str]) -> tuple[list[int], NDArray[np.int64]]:
    words = split_words(pa.array([" ".join(_WORD.findall(text)) for text in texts], pa.string()))
    return words.hashes.tolist(), np.repeat(np.arange(len(texts)), np.diff(words.offsets))


def _tile(words: list[int], gold: list[int]) -> NDArray[np.bool_]:
    """Match common runs, longest first, and each word of `gold` once: a teaser is not the paragraph that it quotes."""
    taken = np.zeros(len(words), np.bool_)
    spent = np.zeros(len(gold), np.bool_)
    for length, start, place in sorted(_common_runs(words, gold), key=lambda run: -run[0]):
        free = ~(taken[start : start + length] | spent[place : place + length])
        if free.sum() >= min(length, 2):
            taken[start : start + length] |= free
            spent[place : place + length] |= free
    return taken


def _common_runs(words: list[int], gold: list[int]) -> list[tuple[int, int, int]]:
    """The length of each run, and where it starts in `words` and in `gold`."""
    places = defaultdict(list)
    for place, seed in enumerate(_seeds(gold)):
        places[seed].append(place)
    runs = []
    reach: dict[int, int] = {}  # where the last run on each diagonal ended
    for start, seed in enumerate(_seeds(words)):
        for place in places.get(seed, ())[:_MOST_PLACES]:
            if reach.get(start - place, 0) <= start:
                length = _SEED_WORDS
                while (
                    start + length < len(words)
                    and place + length < len(gold)
                    and words[start + length] == gold[place + length]
                ):
                    length += 1
                reach[start - place] = start + length
                runs.append((length, start, place))
    return runs


def _seeds(words: list[int]) -> list[tuple[int, ...]]:
    return list(zip(*(words[shift:] for shift in range(_SEED_WORDS)), strict=False))

"""Measures of a text's words, and of the marks between them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.text import (
    ALPHANUMERIC,
    CODE_POINTS,
    DIGIT,
    LETTER,
    UNSPACED,
    Bytes,
    Hashes,
    Offsets,
    Utf8,
    Words,
    character_classes,
    kernel,
    read_character,
    split_words,
)
from lpdata.stages.heuristics.sums import Measure, Measures, kept_offsets, ratio, totals

FULL_STOPS = ".!?"
UNAMBIGUOUS_STOPS = "。！？।॥؟۔։።။។"  # these end a sentence even with no space after them

# Each Han character counts as a word, so the mean length says nothing of a text with more than this share of them.
MOST_UNSPACED = 0.1

# UTF-8 that was read as Windows-1252: é becomes Ã©, and ’ becomes â€™.
MISREAD_LEADS = "ÂÃâ"
MISREAD_TRAILS = bytes(range(0x80, 0xC0)).decode("cp1252", "ignore") + bytes(range(0x80, 0xA0)).decode("latin-1")

_HASH_SIGN, _BRACE, _ELLIPSIS, _BROKEN, _SENTENCE, _STOP, _LEAD, _TRAIL, _UNMARKED = range(9)
_DOT = ord(".")


def real_words(words: Words) -> Words:
    """Leave out the words that have no letter or digit, such as a table's bars and a list's dashes."""
    real = words.classes & ALPHANUMERIC != 0
    return Words(words.hashes[real], words.lengths[real], words.classes[real], kept_offsets(real, words.offsets))


def word_measures(words: Words) -> Measures:
    count = np.diff(words.offsets)
    lorem, ipsum = _hashes(("lorem", "ipsum"))
    placeholders = words.hashes == lorem
    placeholders[:-1] &= words.hashes[1:] == ipsum
    placeholders[words.offsets[1:][count > 0] - 1] = False
    word_length = ratio(totals(words.lengths, words.offsets), count)
    unspaced = ratio(totals(words.classes & UNSPACED != 0, words.offsets), count)
    return {
        "words": count,
        "word_length": np.where(unspaced > MOST_UNSPACED, np.nan, word_length),
        "alphabetic_words": ratio(totals(words.classes & LETTER != 0, words.offsets), count),
        "lorem_ipsum": ratio(totals(placeholders, words.offsets), count),
    }


def mark_measures(texts: pa.Array, words: Measure) -> Measures:
    counts = _count_marks(*Utf8.of(texts), _marks(), character_classes())
    return {
        "hash_signs": ratio(counts[:, _HASH_SIGN], words),
        "curly_braces": ratio(counts[:, _BRACE], words),
        "ellipses": ratio(counts[:, _ELLIPSIS], words),
        "broken_characters": ratio(counts[:, _BROKEN], words),
        "sentences": counts[:, _SENTENCE],
    }


def count_figures(words: Words) -> Measure:
    """A figure may carry its unit, as in 5mg or 1,200원."""
    return totals(words.classes & DIGIT != 0, words.offsets)


def count_stop_words(texts: pa.Array, words: Words, stop_words: Sequence[str]) -> Measure:
    """An entry such as `-는` stands for any word with that ending, as Korean joins its particles to the word."""
    found = np.zeros(len(words.hashes), np.bool_)
    for stop_word in _hashes(tuple(word for word in stop_words if not word.startswith("-"))):
        found |= words.hashes == stop_word
    counts = totals(found, words.offsets)
    if endings := "".join(word[1] for word in stop_words if word.startswith("-")):
        counts += _count_endings(*Utf8.of(texts), membership(endings), character_classes())
    return counts


@cache
def membership(characters: str) -> NDArray[np.bool_]:
    """Build a table that says of every code point whether it is one of `characters`."""
    table = np.zeros(CODE_POINTS, np.bool_)
    table[list(map(ord, characters))] = True
    return table


@cache
def _hashes(words: tuple[str, ...]) -> Hashes:
    return split_words(pa.array(words, pa.string())).hashes


@cache
def _marks() -> Bytes:
    table = np.full(CODE_POINTS, _UNMARKED, np.uint8)
    kinds = {MISREAD_LEADS: _LEAD, MISREAD_TRAILS: _TRAIL, "\ufffd": _BROKEN, "#": _HASH_SIGN, "{": _BRACE}
    for characters, kind in (kinds | {"…": _ELLIPSIS, FULL_STOPS: _STOP, UNAMBIGUOUS_STOPS: _SENTENCE}).items():
        table[list(map(ord, characters))] = kind
    return table


@kernel
def _count_marks(data: Bytes, bounds: Offsets, mark_of: Bytes, class_of: Bytes) -> Offsets:
    """A run of stops ends a sentence unless a letter or digit follows, as in 3.5. Three dots are an ellipsis too."""
    counts = np.zeros((len(bounds) - 1, _SENTENCE + 1), np.int64)
    for text in range(len(bounds) - 1):
        at = bounds[text]
        end = bounds[text + 1]
        dots = 0
        last_dot = -1
        while at < end:
            character, at = read_character(data, at)
            mark = mark_of[np.uint64(character)]
            if mark == _UNMARKED:
                continue
            if character == _DOT:
                dots = dots + 1 if last_dot == at - 1 else 1
                last_dot = at
                counts[text, _ELLIPSIS] += dots == 3
            following = read_character(data, at)[0] if at < end else 0
            if mark == _STOP:
                counts[text, _SENTENCE] += mark_of[following] != _STOP and not class_of[following] & ALPHANUMERIC
            elif mark == _LEAD:
                counts[text, _BROKEN] += mark_of[following] == _TRAIL
            elif mark != _TRAIL:
                counts[text, mark] += 1
    return counts


@kernel
def _count_endings(data: Bytes, bounds: Offsets, is_ending: NDArray[np.bool_], class_of: Bytes) -> Offsets:
    counts = np.zeros(len(bounds) - 1, np.int64)
    for text in range(len(counts)):
        at = bounds[text]
        count = 0
        after_ending = False
        while at < bounds[text + 1]:
            character, at = read_character(data, at)
            count += after_ending & (class_of[np.uint64(character)] & ALPHANUMERIC == 0)
            after_ending = is_ending[np.uint64(character)]
        counts[text] = count + after_ending
    return counts

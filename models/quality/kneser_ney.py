"""Interpolated modified Kneser-Ney estimation, in memory, as KenLM's `lmplz` does it on disk."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.quality.model import Floats
from lpdata.models.support.errors import InputError
from lpdata.models.support.text import Utf8

Indices = NDArray[np.int64]

SPECIAL_WORDS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)
MOST_TOKENS = 20_000_000  # about 4 GB at order 6
FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # those of `lmplz --discount_fallback`
_LINES_AT_ONCE = 1 << 18


class Ngrams(NamedTuple):
    """The distinct n-grams of one order. `context` and `suffix` are rows of the order below."""

    context: Indices  # without the last word
    suffix: Indices  # without the first word
    word: Indices  # the last
    occurrences: Indices
    opens_sentence: NDArray[np.bool_]


def write_arpa(sentences: pa.ListArray, order: int, path: Path) -> None:
    """Estimate a model of `sentences`, each a list of tokens without white space, and write it to `path`."""
    words, tokens = _number_words(sentences)
    orders = list(_count(tokens, len(words), order))
    probabilities, backoffs = zip(*_interpolate(orders), strict=True)
    probabilities[0][START] = 1  # it is never predicted
    with path.open("wb") as file:
        sizes = "".join(f"ngram {n}={len(ngrams.word)}\n" for n, ngrams in enumerate(orders, 1))
        file.write(f"\\data\\\n{sizes}".encode())
        for n, probability in enumerate(probabilities, 1):
            file.write(f"\n\\{n}-grams:\n".encode())
            for first in range(0, len(probability), _LINES_AT_ONCE):
                rows = np.arange(first, min(first + _LINES_AT_ONCE, len(probability)))
                backoff = [_log10(backoffs[n][rows])] if n < order else []
                fields = pc.binary_join_element_wise(
                    _log10(probability[rows]), _spell(orders[:n], rows, words), *backoff, "\t"
                )
                data, offsets = Utf8.of(pc.binary_join_element_wise(fields, "", "\n"))
                file.write(data[: offsets[-1]].data)
        file.write(b"\n\\end\\\n")


def _number_words(sentences: pa.ListArray) -> tuple[pa.StringArray, Indices]:
    """List the words, and give the corpus as positions in it, with each sentence between `<s>` and `</s>`."""
    flat = sentences.flatten()
    if not 0 < len(flat) <= MOST_TOKENS:
        raise InputError(
            f"an n-gram model is estimated from 1 to {MOST_TOKENS:,} tokens, not {len(flat):,}; "
            "give a corpus of that size, or ready KenLM models"
        )
    encoded = pc.dictionary_encode(pa.concat_arrays([pa.array(SPECIAL_WORDS), flat]))
    numbers = encoded.indices.to_numpy()[len(SPECIAL_WORDS) :].astype(np.int64)
    numbers[numbers <= END] = UNKNOWN  # a literal "<s>" in the text opens no sentence
    ends = np.cumsum(pc.list_value_length(sentences).to_numpy(), dtype=np.int64)
    boundaries = np.repeat(np.append(0, ends), 2)[1:-1]
    return encoded.dictionary, np.insert(numbers, boundaries, np.tile([START, END], len(ends)))


def _count(tokens: Indices, vocabulary: int, order: int) -> Iterator[Ngrams]:
    words = np.arange(vocabulary)
    nothing = np.zeros(vocabulary, np.int64)
    ngrams = Ngrams(nothing, nothing, words, np.bincount(tokens, minlength=vocabulary), words == START)
    yield ngrams
    ends = np.arange(len(tokens))  # Each occurrence ends here,
    rows = tokens  # and is of this n-gram.
    for _ in range(1, order):
        extended = np.flatnonzero(tokens[ends] != END)
        ends = ends[extended] + 1
        keys, longer, count = np.unique(
            rows[extended] * vocabulary + tokens[ends], return_inverse=True, return_counts=True
        )
        suffix = np.empty_like(keys)
        suffix[longer] = rows[extended + 1]
        context, word = np.divmod(keys, vocabulary)
        ngrams = Ngrams(context, suffix, word, count, ngrams.opens_sentence[context])
        rows = longer
        yield ngrams


def _interpolate(orders: list[Ngrams]) -> Iterator[tuple[Floats, Floats]]:
    """For each order, yield the probability of each n-gram and the backoff weight of each context."""
    lower = np.array([1 / (len(orders[0].word) - 1)])  # uniform over every word but <s>
    for n, ngrams in enumerate(orders, 1):
        counts = ngrams.occurrences
        if n < len(orders):  # what counts is how many different words come before
            left_extensions = np.bincount(orders[n].suffix, minlength=len(counts))
            counts = np.where(ngrams.opens_sentence, counts, left_extensions)
        if n == 1:
            counts = np.where(ngrams.opens_sentence, 0, counts)
        discount = _discounts(counts)[np.minimum(counts, 3)]
        total = np.bincount(ngrams.context, counts, len(lower))
        freed = np.bincount(ngrams.context, discount, len(lower))
        backoff = np.divide(freed, total, out=np.ones(len(lower)), where=total > 0)
        lower = (counts - discount) / total[ngrams.context] + backoff[ngrams.context] * lower[ngrams.suffix]
        yield lower, backoff


def _discounts(counts: Indices) -> Floats:
    """Estimate Chen and Goodman's discounts for counts of 0, 1, 2 and more, unless the text is too small."""
    seen = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if seen[:3].all():
        k = np.arange(1, 4)
        discounts = k - (k + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        if (discounts > 0).all():
            return np.append(0.0, discounts)
    return np.array(FALLBACK_DISCOUNTS)


def _spell(orders: list[Ngrams], rows: Indices, words: pa.StringArray) -> pa.StringArray:
    backwards = []
    for ngrams in reversed(orders):
        backwards.append(words.take(ngrams.word[rows]))
        rows = ngrams.context[rows]
    return pc.binary_join_element_wise(*reversed(backwards), " ")


def _log10(values: Floats) -> pa.StringArray:
    return pa.array(np.minimum(np.log10(values), 0).astype(np.float32)).cast(pa.string())

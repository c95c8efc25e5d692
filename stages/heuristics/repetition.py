"""How much of a text repeats itself: Gopher's n-gram measures, as shares of the characters in words."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import Hashes, Offsets, Words, kernel, mix
from lpdata.stages.heuristics.sums import Measures, ratio, totals

LONGEST_TOP = 4
LONGEST = 10

Counts = NDArray[np.int32]


def ngram_measures(words: Words) -> Measures:
    """`top_Ngram` counts each use of the most repeated n-gram. `duplicate_Ngrams` counts every use after a first."""
    characters = totals(words.lengths, words.offsets)
    repeated = _count_ngram_characters(words.hashes, words.lengths, words.offsets)
    return {
        f"top_{n}gram" if n <= LONGEST_TOP else f"duplicate_{n}grams": ratio(repeated[:, n], characters)
        for n in range(2, LONGEST + 1)
    }


@kernel
def repeats(hashes: Hashes, offsets: Offsets) -> NDArray[np.bool_]:
    """Mark each hash that came earlier in the same text."""
    repeated = np.empty(len(hashes), np.bool_)
    for text in range(len(offsets) - 1):
        start = offsets[text]
        first, _ = _tally(hashes[start : offsets[text + 1]])
        for item in range(len(first)):
            repeated[start + item] = first[item] != item
    return repeated


@kernel
def _tally(hashes: Hashes) -> tuple[Counts, Counts]:
    """Find where each hash first stands. The count at that place says how often it occurs."""
    size = 4
    while size < 4 * len(hashes):
        size *= 2
    table = np.zeros(size, np.int32)
    mask = np.uint64(size - 1)
    first = np.empty(len(hashes), np.int32)
    counts = np.zeros(len(hashes), np.int32)
    for item in range(len(hashes)):
        slot = hashes[item] & mask
        while table[slot] and hashes[table[slot] - 1] != hashes[item]:
            slot = (slot + np.uint64(1)) & mask
        if not table[slot]:
            table[slot] = item + 1
        first[item] = table[slot] - 1
        counts[first[item]] += 1
    return first, counts


@kernel
def _count_ngram_characters(hashes: Hashes, lengths: Counts, offsets: Offsets) -> Offsets:
    """An n-gram can repeat only if its first n-1 words do, so each round looks at far fewer places than the last."""
    characters = np.zeros((len(offsets) - 1, LONGEST + 1), np.int64)
    for text in range(len(offsets) - 1):
        words = hashes[offsets[text] : offsets[text + 1]]
        before = np.zeros(len(words) + 1, np.int64)  # characters, up to each word
        places = np.empty(len(words), np.int64)
        grams = np.empty(len(words), np.uint64)
        for word in range(len(words)):
            before[word + 1] = before[word] + lengths[offsets[text] + word]
            places[word] = word
            grams[word] = mix(words[word])
        live = len(words)
        for n in range(2, LONGEST + 1):
            while live and places[live - 1] + n > len(words):
                live -= 1
            for item in range(live):
                grams[item] = mix(grams[item] ^ words[places[item] + n - 1])
            first, counts = _tally(grams[:live])
            live = 0
            top = 0
            covered_to = 0
            for item in range(len(first)):
                place = places[item]
                count = counts[first[item]]
                if count == 1:
                    continue
                if n > LONGEST_TOP and first[item] != item:
                    characters[text, n] += before[place + n] - before[max(place, covered_to)]
                    covered_to = place + n
                elif n <= LONGEST_TOP and first[item] == item and count > top:
                    top = count
                    characters[text, n] = count * (before[place + n] - before[place])
                places[live] = place
                grams[live] = grams[item]
                live += 1
    return characters

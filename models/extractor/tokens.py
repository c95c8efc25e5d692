"""The linear model's view of a page: a tree whose nodes are bags of hashed tokens.

The nodes are the elements (tag and hints), then each block's wording, then each block's shape. A block's score
is the sum along its path: its shape, its wording, and every element that holds it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes, Values
from lpdata.models.extractor.blocks import ELEMENT, HINTS, TAG, Table
from lpdata.models.extractor.features import Rows
from lpdata.models.extractor.hashing import slot_of
from lpdata.models.extractor.markup import step
from lpdata.models.extractor.outline import Outline
from lpdata.models.extractor.page import Page
from lpdata.models.support.text import NO_WORD, Hashes, Offsets, extend_hash, kernel

Ids = NDArray[np.int32]
Weights = NDArray[np.float32]

BUCKETS = 2**19

_MOST_HINTS = 16
_MOST_WORDS = 12
_SHAPES = 6
_LEAST_LARGE = 0.05  # of the page's text
_LEAST_WRAPPER = 0.7
_SHORT_BLOCK = 6  # words

# A token's kind is hashed with its value. `sidebar` means one thing on a small element, another on a page's wrapper.
_SMALL, _LARGE, _WRAPPER, _NO_WRAPPER, _TAG_OF = range(5)
_IN_SHORT, _IN_LONG, _FIRST, _LAST, _SHAPE = range(8, 13)


class Tokens(NamedTuple):
    """Node `i` holds `ids[offsets[i]:offsets[i + 1]]`."""

    ids: Ids
    offsets: Offsets
    parents: Nodes


@kernel
def find_tokens(page: Page, rows: Rows, outline: Outline) -> Tokens:
    _, facts, elements = page.blocks
    count = len(elements)
    blocks = len(rows)
    deepest = facts[:, ELEMENT].copy()
    wordings = np.arange(count, count + blocks).astype(np.int32)
    parents = np.concatenate((outline.parents, deepest, wordings))
    ids = np.empty(count * (1 + 2 * _MOST_HINTS) + blocks * (_MOST_WORDS + 2 + _SHAPES), np.int32)
    offsets = np.zeros(len(parents) + 1, np.int64)
    has_text = outline.sizes > 0
    for element in deepest:
        has_text[element] = True
    _add_elements(ids, offsets, elements, has_text, outline.sizes, page.hints, page.hint_offsets)
    _add_wordings(ids, offsets[count:], page.words.hashes, page.words.offsets)
    _add_shapes(ids, offsets[count + blocks :], rows)
    return Tokens(ids[: offsets[-1]], offsets, parents)


@step
def _add(ids: Ids, at: int, kind: int, value: int) -> int:
    ids[np.uint64(at)] = slot_of(extend_hash(extend_hash(NO_WORD, kind), value), BUCKETS)
    return at + 1


@kernel
def _add_elements(
    ids: Ids,
    offsets: Offsets,
    elements: Table,
    has_text: NDArray[np.bool_],
    sizes: Values,
    hints: NDArray[np.uint32],
    hint_offsets: NDArray[np.int32],
) -> None:
    at = 0
    for element in range(len(elements)):
        if has_text[element]:
            share = sizes[element] / sizes[0]
            number = elements[element, HINTS]
            kind = _SMALL + (share >= _LEAST_LARGE) + (share >= _LEAST_WRAPPER)
            at = _add(ids, at, _TAG_OF + kind, elements[element, TAG])
            for hint in range(hint_offsets[number], min(hint_offsets[number + 1], hint_offsets[number] + _MOST_HINTS)):
                at = _add(ids, at, kind, hints[hint])
                if kind != _WRAPPER:
                    at = _add(ids, at, _NO_WRAPPER, hints[hint])
        offsets[element + 1] = at


@kernel
def _add_wordings(ids: Ids, offsets: Offsets, words: Hashes, word_offsets: Offsets) -> None:
    at = offsets[0]
    for block in range(len(word_offsets) - 1):
        start = word_offsets[block]
        end = word_offsets[block + 1]
        for word in range(start, min(end, start + _MOST_WORDS)):
            at = _add(ids, at, _IN_LONG if end - start > _SHORT_BLOCK else _IN_SHORT, words[word])
        if end > start:
            at = _add(ids, at, _FIRST, words[start])
            at = _add(ids, at, _LAST, words[end - 1])
        offsets[block + 1] = at


@kernel
def _add_shapes(ids: Ids, offsets: Offsets, rows: Rows) -> None:
    at = offsets[0]
    for block in range(len(rows)):
        row = rows[block]
        length = int(np.log2(row.length))
        shapes = (
            (length, int(4 * row.linked)),
            (length, int(row.holder)),
            (length, int(row.ending)),
            (int(np.log2(row.peer_length)), int(4 * row.near_linked)),
            (int(8 * row.position), 2 * (row.blocks_from_headline >= 0) + (row.copies > 1)),
            (int(10 * row.peers * row.peer_length / row.page_size), int(row.inline)),
        )
        for shape in range(_SHAPES):
            at = _add(ids, at, _SHAPE + shape, shapes[shape][0] << 8 | shapes[shape][1])
        offsets[block + 1] = at


@kernel
def weigh(tokens: Tokens, weights: Weights) -> Values:
    """For each node, the sum of its tokens' weights over the root of their number."""
    ids, offsets, _ = tokens
    scores = np.zeros(len(offsets) - 1)
    for node in range(len(scores)):
        total = 0.0
        for at in range(offsets[node], offsets[node + 1]):
            total += weights[np.uint64(ids[np.uint64(at)])]
        scores[node] = total / np.sqrt(max(offsets[node + 1] - offsets[node], 1))
    return scores

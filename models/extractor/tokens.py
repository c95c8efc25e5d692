"""A linear model's view of a page: a tree whose nodes are bags of hashed tokens.

The nodes are the elements (tag and hints), then each block's wording, then each block's shape. A block's score
is the sum of the nodes on its path: shape, wording, and every element that holds it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.extractor.ancestry import Nodes, sum_of_ancestors
from models.extractor.blocks import ELEMENT, HINTS, TAG
from models.extractor.features import Rows, _slot
from models.extractor.markup import step
from models.extractor.outline import Outline
from models.extractor.page import Page
from models.text import NO_WORD, Offsets, extend_hash, kernel

BUCKETS = 2**19
_WORDS = 12
_MOST_HINTS = 16


class Tokens(NamedTuple):
    ids: NDArray[np.int32]
    offsets: Offsets
    parents: Nodes


def tokenise(page: Page, rows: Rows, outline: Outline) -> Tokens:
    facts, elements = page.blocks.facts, page.blocks.elements
    return Tokens(
        *_tokenise(
            rows,
            facts,
            elements,
            outline.parents,
            outline.sizes,
            page.hints,
            page.hint_offsets,
            page.words.hashes,
            page.words.offsets,
        )
    )


@step
def _token(kind, value):
    return _slot(extend_hash(extend_hash(NO_WORD, kind), value), BUCKETS)


@kernel
def _tokenise(rows, facts, elements, element_parents, sizes, hints, hint_offsets, words, word_offsets):
    nodes = len(elements) + 2 * len(rows)
    ids, offsets, parents = (
        np.empty(nodes * (2 * _MOST_HINTS + 2), np.int32),
        np.zeros(nodes + 1, np.int64),
        np.empty(nodes, np.int32),
    )
    used = np.zeros(len(elements), np.bool_)
    for block in range(len(rows)):
        used[facts[block, ELEMENT]] = True
    count = 0
    for element in range(len(elements)):
        if used[element] or sizes[element]:
            share = sizes[element] / sizes[0]
            kind = 0 if share < 0.05 else 1 if share < 0.7 else 2
            ids[count] = _token(kind + 4, elements[element, TAG])
            count += 1
            start = hint_offsets[elements[element, HINTS]]
            for hint in range(start, min(hint_offsets[elements[element, HINTS] + 1], start + _MOST_HINTS)):
                ids[count] = _token(kind, hints[hint])
                ids[count + 1] = _token(3, hints[hint])
                count += 1 + (kind < 2)
        offsets[element + 1], parents[element] = count, element_parents[element]
    node = len(elements)
    for block in range(len(rows)):
        start, end = word_offsets[block], word_offsets[block + 1]
        for word in range(start, min(end, start + _WORDS)):
            ids[count] = _token(8 + (end - start > 6), words[word])
            count += 1
        if end > start:
            ids[count], ids[count + 1] = _token(10, words[start]), _token(11, words[end - 1])
            count += 2
        offsets[node + 1], parents[node] = count, facts[block, ELEMENT]
        node += 1
    for block in range(len(rows)):
        row = rows[block]
        length = int(np.log2(row.length))
        ids[count] = _token(12, length * 8 + int(row.linked * 4))
        ids[count + 1] = _token(13, length * 16 + int(row.holder))
        ids[count + 2] = _token(14, length * 16 + int(row.ending))
        ids[count + 3] = _token(15, int(row.near_linked * 4) * 32 + int(np.log2(row.peer_size)))
        ids[count + 4] = _token(16, int(row.position * 8) * 4 + int(row.to_title >= 0) * 2 + int(row.copies > 1))
        ids[count + 5] = _token(17, int(row.peers * row.peer_size / row.page_size * 10))
        count += 6
        offsets[node + 1], parents[node] = count, node - len(rows)
        node += 1
    return ids[:count], offsets, parents


@kernel
def weigh(ids, offsets, weights):
    """Each node's tokens' weights, summed and divided by the root of their number."""
    values = np.zeros(len(offsets) - 1)
    for node in range(len(values)):
        total = 0.0
        for at in range(offsets[node], offsets[node + 1]):
            total += weights[ids[at]]
        values[node] = total / np.sqrt(max(offsets[node + 1] - offsets[node], 1))
    return values


@kernel
def add_scores(rows, parents, values):
    """Fills in the `LINEAR` features, and returns a belief in each block."""
    sums = sum_of_ancestors(parents, values)
    elements = len(parents) - 2 * len(rows)
    worst, best = np.zeros(elements), np.zeros(elements)
    for element in range(1, elements):
        worst[element] = min(values[element], worst[parents[element]])
        best[element] = max(values[element], best[parents[element]])
    beliefs = np.empty(len(rows))
    mean = mass = 0.0
    for block in range(len(rows)):
        row, element = rows[block], parents[elements + block]
        row.markup, row.wording = sums[element], values[elements + block]
        row.worst_markup, row.best_markup = worst[element], best[element]
        beliefs[block] = 1 / (1 + np.exp(-max(sums[elements + len(rows) + block], -20)))
        mean += row.markup * beliefs[block] * row.length
        mass += beliefs[block] * row.length
    for block in range(len(rows)):
        rows[block].markup_lead = rows[block].markup - mean / mass
    return beliefs

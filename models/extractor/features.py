"""What the trees know of a block. Sizes are in characters, of which a Hangul or Han one counts as two."""

import numpy as np
from numpy.typing import NDArray

from models.extractor.blocks import BREAKS, ELEMENT, HOLDER, LINKED, STRESSED, TAG, TAGS_BEFORE, Table
from models.extractor.markup import step
from models.extractor.page import Page
from models.extractor.tags import NAMES, tag_ids
from models.text import DIGIT, NO_WORD, UPPER, Bytes, Hashes, extend_hash, kernel, read_character

OWN = "length linked stressed breaks tags_before holder inline capitals numbers stops commas ending title described copies earlier_copies"
LINEAR = "markup wording worst_markup best_markup markup_lead"
PLACE = "page_size page_blocks position after_title to_title depth peers peer_parents peer_size"
PLACE += " previous_size next_size previous_linked next_linked previous_holder next_holder previous_gap next_gap"
PLACE += " near_size near_blocks near_linked near_alike middle_size middle_blocks middle_linked middle_alike far_size far_linked"
CONTEXT = "belief previous following before after far_before far_after good_before page_good peer_belief peer_good"
CONTEXT += " near_belief near_good middle_belief middle_good far_belief far_good in_best best_fit best_shared in_densest densest_shared"
FEATURES = np.dtype([(name, np.float32) for name in f"{OWN} {LINEAR} {PLACE} {CONTEXT}".split()])
Rows = np.recarray  # of FEATURES, one for each block

_HOLDERS = "h1", "h2", "h3", "h4 h5 h6", "figcaption caption", "li", "dd dt", "tr", "pre", "blockquote", "p", "td th"
_HOLDER_RANK = np.full(len(NAMES), len(_HOLDERS))
for _rank, _names in enumerate(_HOLDERS):
    _HOLDER_RANK[list(tag_ids(_names))] = _rank

_ENDINGS = "…]>»›→", ":：", ")", "?？!！", "\"”’'」", ".。।؟"
_ENDING_RANK = np.zeros(0x10000, np.uint8)
for _rank, _marks in enumerate(_ENDINGS, 1):
    _ENDING_RANK[list(map(ord, _marks))] = _rank + (_rank > 1)
_ELLIPSIS, _UNMARKED = 1, 2
_STOP, _COMMA = b".,"
_SLOTS = 4096


def describe(page: Page) -> Rows:
    """The features that a block has by itself. The other fields are zero."""
    rows = np.zeros(len(page.blocks.facts), FEATURES)
    _measure_markup(rows, page.blocks.texts.offsets, page.blocks.facts, page.blocks.elements)
    _measure_text(rows, *page.blocks.texts, _ENDING_RANK)
    _measure_words(rows, *page.words, page.summary.hashes, page.summary.offsets[1])
    return rows


@kernel
def _measure_markup(rows: Rows, offsets, facts: Table, elements: Table) -> None:
    for block in range(len(rows)):
        row, size = rows[block], offsets[block + 1] - offsets[block]
        row.linked = facts[block, LINKED] / size
        row.stressed = facts[block, STRESSED] / size
        row.breaks = facts[block, BREAKS]
        row.tags_before = facts[block, TAGS_BEFORE]
        row.holder = _HOLDER_RANK[elements[facts[block, HOLDER], TAG]]
        row.inline = facts[block, ELEMENT] != facts[block, HOLDER]


@kernel
def _measure_text(rows: Rows, data: Bytes, offsets, ending_rank: Bytes) -> None:
    for block in range(len(rows)):
        row, text = rows[block], data[offsets[block] : offsets[block + 1] - 1]
        characters = stops = commas = 0
        for at in range(len(text)):
            characters += text[at] & 0xC0 != 0x80
            stops += text[at] == _STOP
            commas += text[at] == _COMMA
        row.length = (characters + len(text)) / 2
        row.stops, row.commas = stops, commas
        last = len(text) - 1
        while text[last] & 0xC0 == 0x80:
            last -= 1
        row.ending = ending_rank[min(read_character(text, last)[0], len(ending_rank) - 1)] or _UNMARKED
        if last and text[last] == _STOP and text[last - 1] == _STOP:
            row.ending = _ELLIPSIS


@kernel
def _measure_words(rows: Rows, hashes, lengths, classes, offsets, summary: Hashes, title_words: int) -> None:
    summarised = np.zeros(_SLOTS, np.uint8)
    for word in range(len(summary)):
        summarised[_slot(summary[word], _SLOTS)] |= 1 if word < title_words else 2
    seen = np.zeros(64 * len(rows) + 1, np.int32)
    slots = np.empty(len(rows), np.int64)
    for block in range(len(rows)):
        row, count = rows[block], max(offsets[block + 1] - offsets[block], 1)
        capitals = numbers = titled = described = 0
        state = NO_WORD
        for word in range(offsets[block], offsets[block + 1]):
            capitals += classes[word] & UPPER != 0
            numbers += classes[word] & DIGIT != 0
            found = summarised[_slot(hashes[word], _SLOTS)]
            titled += found & 1
            described += found >> 1
            if hashes[word] != NO_WORD:
                state = extend_hash(state, hashes[word])
        row.capitals, row.numbers = capitals / count, numbers / count
        row.title = min(titled, title_words) / max(count, title_words)
        row.described = described / (count + 3)
        slots[block] = _slot(state, len(seen))
        row.earlier_copies = seen[slots[block]]
        seen[slots[block]] += 1
    for block in range(len(rows)):
        rows[block].copies = seen[slots[block]]


@step
def _slot(value: np.uint64, slots: int) -> int:
    return np.int64((value * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) * np.uint64(slots) >> np.uint64(32))


def as_matrix(rows: Rows) -> NDArray[np.float32]:
    return rows.view(np.float32).reshape(len(rows), -1)

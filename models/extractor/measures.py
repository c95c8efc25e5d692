"""The features that a block has by itself."""

from collections.abc import Iterable

import numpy as np

from lpdata.models.extractor.blocks import BREAKS, ELEMENT, HOLDER, LINKED, STRESSED, TAG, TAGS_BEFORE, Table
from lpdata.models.extractor.features import RECORD, Rows
from lpdata.models.extractor.hashing import first_equal, slot_of
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.tags import NAMES, tag_ids
from lpdata.models.support.text import (
    DIGIT,
    NO_WORD,
    UPPER,
    Bytes,
    Hashes,
    Offsets,
    extend_hash,
    kernel,
    read_character,
)

H1 = 0  # their places in `_HOLDERS`
H3 = 2
# Both run from the least to the most like prose. `*` stands for all that is not listed.
_HOLDERS = (
    "h1",
    "h2",
    "h3",
    "h4 h5 h6",
    "figcaption caption",
    "li",
    "dd dt",
    "tr",
    "*",
    "td th",
    "pre",
    "blockquote",
    "p",
)
_ENDINGS = "…]>»›→", "*", ":：", ")", "?？!！", "\"”’'」", ".。।؟"

_STOP, _COMMA, _ELLIPSIS = map(ord, ".,…")
_IN_TITLE = 1
_IN_DESCRIPTION = 2
_SUMMARY_SLOTS = 8192


def _ranks(size: int, groups: Iterable[Iterable[int]], unlisted: int) -> Bytes:
    ranks = np.full(size, unlisted, np.uint8)
    for rank, group in enumerate(groups):
        ranks[list(group)] = rank
    return ranks


_HOLDER_RANKS = _ranks(len(NAMES), (tag_ids(names.strip("*")) for names in _HOLDERS), _HOLDERS.index("*"))
ENDING_RANKS = _ranks(0x10000, (map(ord, marks) for marks in _ENDINGS), _ENDINGS.index("*"))


@kernel
def measure(page: Page, ending_ranks: Bytes) -> Rows:
    texts, facts, elements = page.blocks
    rows = np.zeros(len(facts), RECORD)
    _measure_markup(rows, texts.offsets, facts, elements)
    _measure_characters(rows, texts.data, texts.offsets, ending_ranks)
    words = page.words
    title_end = page.summary.offsets[1]
    description_end = page.summary.offsets[2]
    _measure_words(rows, words.hashes, words.classes, words.offsets, page.summary.hashes[:description_end], title_end)
    return rows


@kernel
def _measure_markup(rows: Rows, offsets: Offsets, facts: Table, elements: Table) -> None:
    for block in range(len(rows)):
        row = rows[block]
        size = offsets[block + 1] - offsets[block]
        row.linked = facts[block, LINKED] / size
        row.stressed = facts[block, STRESSED] / size
        row.breaks = facts[block, BREAKS]
        row.tags_before = facts[block, TAGS_BEFORE]
        row.holder = _HOLDER_RANKS[elements[facts[block, HOLDER], TAG]]
        row.inline = facts[block, ELEMENT] != facts[block, HOLDER]


@kernel
def _measure_characters(rows: Rows, data: Bytes, offsets: Offsets, ending_ranks: Bytes) -> None:
    for block in range(len(rows)):
        row = rows[block]
        text = data[offsets[block] : offsets[block + 1] - 1]
        characters = stops = commas = last = 0
        for at in range(len(text)):
            starts_character = text[at] & 0xC0 != 0x80
            characters += starts_character
            last = max(last, at * starts_character)
            stops += text[at] == _STOP
            commas += text[at] == _COMMA
        row.length = (characters + len(text)) / 2
        row.stops = stops
        row.commas = commas
        ending, _ = read_character(text, last)
        if ending == _STOP and last and text[last - 1] == _STOP:
            ending = _ELLIPSIS
        row.ending = ending_ranks[min(ending, len(ending_ranks) - 1)]


@kernel
def _measure_words(rows: Rows, words: Hashes, classes: Bytes, offsets: Offsets, summary: Hashes, title: int) -> None:
    """The first `title` words of the summary are the title's."""
    summarised = np.zeros(_SUMMARY_SLOTS, np.uint8)
    for word in range(len(summary)):
        summarised[slot_of(summary[word], _SUMMARY_SLOTS)] |= _IN_TITLE if word < title else _IN_DESCRIPTION
    texts = np.empty(len(rows), np.uint64)
    for block in range(len(rows)):
        row = rows[block]
        count = max(offsets[block + 1] - offsets[block], 1)
        capitals = numbers = titled = described = 0
        text = NO_WORD
        for word in range(offsets[block], offsets[block + 1]):
            capitals += classes[word] & UPPER != 0
            numbers += classes[word] & DIGIT != 0
            found = summarised[slot_of(words[word], _SUMMARY_SLOTS)]
            titled += found & _IN_TITLE != 0
            described += found & _IN_DESCRIPTION != 0
            if words[word] != NO_WORD:
                text = extend_hash(text, words[word])
        row.capitals = capitals / count
        row.numbers = numbers / count
        row.title = min(titled, title) / max(count, title)
        row.described = described / (count + 3)
        texts[block] = text
    originals = first_equal(texts)
    for block in range(len(rows)):
        rows[block].earlier_copies = rows[originals[block]].copies
        rows[originals[block]].copies += 1
    for block in range(len(rows)):
        rows[block].copies = rows[originals[block]].copies

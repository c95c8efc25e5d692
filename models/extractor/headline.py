"""Find the block that is the page's headline."""

import numpy as np

from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.blocks import HEADING, LINKED, ROW, Table
from lpdata.models.extractor.hashing import slot_of
from lpdata.models.extractor.markup import step
from lpdata.models.extractor.page import Page
from lpdata.models.support.text import NO_WORD, Bytes, Hashes, Offsets, kernel

NO_HEADLINE = -1

_SLOTS = 8192
_MOST_WORDS = 80
_LEAST_IN_TITLE = 0.8  # of a block's words
_NEAR = 1000  # bytes between a headline and the main text, over which its claim halves
_MOST_TEXT_BEFORE = 0.5  # of the main text
_LEAST_CLAIM = 0.3
_RULED_OUT = 0.05  # a plain line this unlikely, just above the main heading, ends a trail of breadcrumbs


def find_headline(page: Page, probabilities: Values) -> int:
    """The headline repeats the title, is a heading, and stands just before the main text. Two of these are enough."""
    texts, facts, _ = page.blocks
    words = page.words
    summary = page.summary
    return _find(texts.offsets, facts, words.hashes, words.offsets, summary.hashes, summary.offsets, probabilities)


@kernel
def _find(
    offsets: Offsets,
    facts: Table,
    words: Hashes,
    word_offsets: Offsets,
    summary: Hashes,
    summary_offsets: Offsets,
    probabilities: Values,
) -> int:
    in_title = np.zeros(_SLOTS, np.uint8)
    title_words = _enter(in_title, summary[: summary_offsets[1]])
    _enter(in_title, summary[summary_offsets[2] :])
    likely = np.diff(offsets) * (probabilities > 0.5)
    total = likely.sum()
    start = offsets[np.argmax(likely * (facts[:, HEADING] == 0) >= min(likely.max(), 80))]
    best = NO_HEADLINE
    best_claim = _LEAST_CLAIM
    before = 0
    for block in range(len(facts)):
        if before > max(_MOST_TEXT_BEFORE * total, _NEAR) and facts[block, HEADING] != 1:
            continue
        own = words[word_offsets[block] : word_offsets[block + 1]]
        if len(own) <= _MOST_WORDS and not facts[block, ROW]:
            coverage = min(_count_title_words(in_title, own) / max(title_words, 1), 1.0)
            is_linked = 2 * facts[block, LINKED] > offsets[block + 1] - offsets[block]
            nearness = _NEAR / (_NEAR + max(start - offsets[block + 1], before))
            claim = _claim(facts[block, HEADING], coverage, nearness, is_linked)
            if claim > best_claim:
                best = block
                best_claim = claim
        before += likely[block]
    is_crumb = best != NO_HEADLINE and not facts[best, HEADING] and probabilities[best] < _RULED_OUT
    return best + (is_crumb and best + 1 < len(facts) and facts[best + 1, HEADING] == 1)


@step
def _claim(level: int, coverage: float, nearness: float, is_linked: bool) -> float:
    """`coverage` is the share of the title that the block repeats. A site's name covers little, and is often a link."""
    if level == 1:
        return (0.5 + coverage) * (0.5 + nearness / 2) * (0.55 if is_linked and coverage < 0.5 else 1.0)
    if level:
        return coverage * (0.4 + 0.8 * nearness) * (0.8 if is_linked else 1.0)
    return coverage * nearness * (0.4 if is_linked else 0.7)


@step
def _enter(in_title: Bytes, words: Hashes) -> int:
    count = 0
    for word in words:
        in_title[slot_of(word, _SLOTS)] = True
        count += word != NO_WORD
    return count


@step
def _count_title_words(in_title: Bytes, words: Hashes) -> int:
    """A block with many other words counts for nothing."""
    count = 0
    found = 0
    for word in words:
        count += word != NO_WORD
        found += word != NO_WORD and in_title[slot_of(word, _SLOTS)] != 0
    return found if found >= _LEAST_IN_TITLE * count else 0

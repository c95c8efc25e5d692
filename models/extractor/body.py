"""From the classifier's verdicts to the body of the page.

The classifier only says where the main text is. It is often wrong about a single row, clause or footnote, and a gap
there does harm, so the page's structure decides the rest.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes, Values, sum_of_descendants
from lpdata.models.extractor.blocks import (
    ELEMENT,
    HEADING,
    HINTS,
    HOLDER,
    ITEM,
    LINKED,
    LINKED_IN_PAGE,
    PARENT,
    ROW,
    Table,
)
from lpdata.models.extractor.commentary import find_commentary
from lpdata.models.extractor.cues import SOURCES, cues_in
from lpdata.models.extractor.growth import View, grow, text_of
from lpdata.models.extractor.hashing import first_equal
from lpdata.models.extractor.headline import NO_HEADLINE
from lpdata.models.extractor.lines import START_RAISED
from lpdata.models.extractor.markup import find, is_digit, step
from lpdata.models.extractor.metadata import Genres
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.roles import (
    COMMENTS,
    DIALOG,
    FURNITURE,
    JOURNAL_REFERENCES,
    NOTES,
    REFERENCES,
    Roles,
    inherit_roles,
)
from lpdata.models.extractor.seeds import Mask, choose_seeds, is_forum
from lpdata.models.support.text import NO_WORD, Bytes, Offsets, extend_hash, kernel

_OPEN_BRACKET = ord("[")
_LONGEST_MARK = 8  # bytes of a link to a footnote, or back from it
_LEAST_NOTE = 20  # bytes
_MOST_LINKS_IN_DATA = 0.3
_LEAST_OF_LINKED_TABLE = 0.3
_LEAST_COPY = 100  # bytes
_LONGEST_LAST_HEADING = 40  # bytes; a longer one may be a closing remark
_HASHED_BYTES = 24


def choose_body(page: Page, probabilities: Values, headline: int) -> NDArray[np.intp]:
    """The positions of the body's blocks, without the headline. The page must have a block."""
    texts, facts, elements = page.blocks
    return _choose(*texts, facts, elements, page.traits, page.roles, page.looks, page.genres, probabilities, headline)


@kernel
def _choose(
    text: Bytes,
    offsets: Offsets,
    facts: Table,
    elements: Table,
    traits: NDArray[Any],
    own_roles: Roles,
    looks: Nodes,
    genres: Genres,
    probabilities: Values,
    headline: int,
) -> NDArray[np.intp]:
    parents = elements[:, PARENT].copy()
    holders = facts[:, HOLDER].copy()
    deepest = facts[:, ELEMENT].copy()
    sizes = (offsets[1:] - offsets[:-1]).astype(np.float64)
    links = (facts[:, LINKED] - facts[:, LINKED_IN_PAGE]).astype(np.float64)
    likely = sum_of_descendants(parents, deepest, sizes * probabilities)
    roles = inherit_roles(own_roles, parents, likely, holders[headline] if headline != NO_HEADLINE else 0)[deepest]
    probabilities = probabilities.copy()
    view = View(text, offsets, facts, elements, traits, parents, holders, sizes, links, roles, probabilities)
    for block in np.flatnonzero(find_commentary(view)):
        roles[block] &= ~COMMENTS
        probabilities[block] = 1
    is_discussion = genres.is_discussion
    if not (is_discussion or genres.is_news):
        is_discussion = is_forum(probabilities, sizes, roles, looks[holders], facts[:, HEADING] != 0)
    if is_discussion:
        roles &= ~COMMENTS
    chosen = choose_seeds(probabilities, sizes, roles)
    is_shop = genres.is_product and not genres.is_article
    grow(view, chosen, headline, has_foreign_boxes=is_discussion or is_shop or genres.is_news)
    _add_footnotes(view, chosen)
    _add_references(view, chosen)
    _keep_tables_whole(view, chosen)
    _drop_second_copies(view, chosen)
    if headline != NO_HEADLINE:
        chosen[headline] = False
    return _trim(view, np.flatnonzero(chosen), headline)


@kernel
def _trim(view: View, blocks: NDArray[np.intp], headline: int) -> NDArray[np.intp]:
    """A body neither opens with its headline again nor ends in a heading that has nothing under it."""
    if len(blocks) and headline != NO_HEADLINE and _has_same_text(view, blocks[0], headline):
        blocks = blocks[1:]
    if len(blocks) > 1 and view.facts[blocks[-1], HEADING] and not view.facts[blocks[-2], HEADING]:
        blocks = blocks[: len(blocks) - (view.sizes[blocks[-1]] < _LONGEST_LAST_HEADING)]
    return blocks


@step
def _add_footnotes(view: View, chosen: Mask) -> None:
    """A footnote is known by its class names, or by opening with a mark after a text that has marks."""
    has_begun = False
    has_marks = False
    for block in range(len(chosen)):
        text = text_of(view, block)
        role = view.roles[block]
        has_short_link = 0 < view.facts[block, LINKED_IN_PAGE] <= _LONGEST_MARK
        if chosen[block]:
            has_begun = True
            has_marks = has_marks or has_short_link or find(text, START_RAISED, 1) < len(text)
        elif role & (COMMENTS | DIALOG):
            continue
        elif role & NOTES:
            chosen[block] = has_marks or (has_begun and not role & FURNITURE)
        elif has_marks and len(text) > _LEAST_NOTE and not role & REFERENCES:
            is_numbered = is_digit(text[0]) or text[0] == _OPEN_BRACKET or view.facts[block, ITEM] != 0
            chosen[block] = text[0] == START_RAISED or (has_short_link and is_numbered and not role & FURNITURE)


@step
def _add_references(view: View, chosen: Mask) -> None:
    """A list that follows the text under a heading such as `References` belongs to it, however much of it is links."""
    is_listing = False
    for block in range(2, len(chosen)):
        if not view.facts[block, ITEM] or view.roles[block] & (FURNITURE | COMMENTS | DIALOG | JOURNAL_REFERENCES):
            is_listing = False
        elif is_listing:
            chosen[block] = True
        elif chosen[block - 2] and view.sizes[block - 1] < _LONGEST_LAST_HEADING:
            is_listing = not view.facts[block - 1, ITEM] and cues_in(text_of(view, block - 1), 1) & SOURCES != 0
            chosen[block - 1] |= is_listing
            chosen[block] |= is_listing


@kernel
def _keep_tables_whole(view: View, chosen: Mask) -> None:
    """One row is enough to keep a table of data. A table of links needs more."""
    rows = np.flatnonzero(view.facts[:, ROW])
    kept = np.zeros(len(view.parents))
    sizes = np.zeros(len(view.parents))
    links = np.zeros(len(view.parents))
    for row in rows:
        table = view.parents[view.parents[view.facts[row, ROW]]]
        kept[table] += view.sizes[row] * chosen[row]
        sizes[table] += view.sizes[row]
        links[table] += view.links[row]
    for row in rows:
        table = view.parents[view.parents[view.facts[row, ROW]]]
        is_data = links[table] < _MOST_LINKS_IN_DATA * sizes[table]
        chosen[row] = kept[table] > (0 if is_data else _LEAST_OF_LINKED_TABLE * sizes[table])


@kernel
def _drop_second_copies(view: View, chosen: Mask) -> None:
    """A page may hold its text once for wide screens and again, at once, for narrow ones."""
    blocks = np.flatnonzero(chosen)
    hashes = np.empty(len(blocks), np.uint64)
    for at, block in enumerate(blocks):
        state = np.uint64(extend_hash(NO_WORD, view.sizes[block]))
        for byte in text_of(view, int(block))[:_HASHED_BYTES]:
            state = np.uint64(extend_hash(state, byte))
        hashes[at] = state
    originals = first_equal(hashes)
    at = 0
    while at < len(blocks):
        count = at - originals[at]
        same = 0
        while same < count and at + same < len(blocks) and _is_copy(view, blocks[at + same], blocks[at + same - count]):
            same += 1
        copy = blocks[at : at + same]
        if same and same == count and view.sizes[copy].sum() >= _LEAST_COPY:
            chosen[copy] = False
        at += max(same, 1)


@step
def _is_copy(view: View, block: int, original: int) -> bool:
    """Rows of one table, items of one list and paragraphs side by side are repeated on purpose."""
    are_siblings = view.parents[view.holders[block]] == view.parents[view.holders[original]]
    if are_siblings and (view.facts[block, ROW] or _look(view, block) == _look(view, original)):
        return False
    return _has_same_text(view, block, original)


@step
def _has_same_text(view: View, block: int, original: int) -> bool:
    if view.sizes[block] != view.sizes[original]:
        return False
    for offset in range(int(view.sizes[block])):
        if view.text[view.offsets[block] + offset] != view.text[view.offsets[original] + offset]:
            return False
    return True


@step
def _look(view: View, block: int) -> int:
    return int(view.traits[view.elements[view.holders[block], HINTS]].look)

"""From the classifier's verdicts to the body of the page.

The classifier only says where the main text is. It is often wrong about a single row, clause or footnote, and a gap
there does harm, so the page's structure decides the rest.
"""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Values, sum_of_descendants
from lpdata.models.extractor.appendices import add_annotations, add_footnotes, add_references
from lpdata.models.extractor.blocks import (
    ELEMENT,
    HEADING,
    HINTS,
    HOLDER,
    LINKED,
    LINKED_IN_PAGE,
    PARENT,
    ROW,
)
from lpdata.models.extractor.commentary import find_commentary
from lpdata.models.extractor.folios import drop_folios
from lpdata.models.extractor.growth import View, grow, text_of
from lpdata.models.extractor.hashing import first_equal
from lpdata.models.extractor.headline import NO_HEADLINE
from lpdata.models.extractor.markup import step
from lpdata.models.extractor.misnomers import clear_misnomers
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.promotions import drop_promotions
from lpdata.models.extractor.roles import (
    COMMENTS,
    inherit_roles,
)
from lpdata.models.extractor.seeds import Mask, choose_seeds, is_forum
from lpdata.models.extractor.subjects import add_subject
from lpdata.models.extractor.surrounds import drop_footer, drop_link_bars, drop_teaser_tables
from lpdata.models.support.text import NO_WORD, extend_hash, kernel

_MOST_LINKS_IN_DATA = 0.3
_LEAST_OF_LINKED_TABLE = 0.3
_LEAST_COPY = 100  # bytes
_LONGEST_LAST_HEADING = 40  # bytes; a longer one may be a closing remark
_HASHED_BYTES = 24


@kernel
def choose_body(page: Page, probabilities: Values, headline: int) -> NDArray[np.intp]:
    """The positions of the body's blocks, without the headline. The page must have a block."""
    (text, offsets), facts, elements = page.blocks
    genres = page.genres
    parents = elements[:, PARENT].copy()
    holders = facts[:, HOLDER].copy()
    deepest = facts[:, ELEMENT].copy()
    sizes = (offsets[1:] - offsets[:-1]).astype(np.float64)
    links = (facts[:, LINKED] - facts[:, LINKED_IN_PAGE]).astype(np.float64)
    likely = sum_of_descendants(parents, deepest, sizes * probabilities)
    roles = inherit_roles(page.roles, parents, likely, holders[headline] if headline != NO_HEADLINE else 0)[deepest]
    probabilities = probabilities.copy()
    view = View(text, offsets, facts, elements, page.traits, parents, holders, sizes, links, roles, probabilities)
    for block in np.flatnonzero(find_commentary(view)):
        roles[block] &= ~COMMENTS
        probabilities[block] = 1
    is_discussion = genres.is_discussion
    if not (is_discussion or genres.is_news):
        is_discussion = is_forum(probabilities, sizes, roles, page.looks[holders], facts[:, HEADING] != 0)
    if is_discussion:
        roles &= ~COMMENTS
    chosen = choose_seeds(probabilities, sizes, roles)
    clear_misnomers(view, chosen)
    is_shop = genres.is_product and not genres.is_article
    grow(view, chosen, headline, page.menu_bytes, has_foreign_boxes=is_discussion or is_shop or genres.is_news)
    drop_footer(view, chosen)
    drop_link_bars(view, chosen)
    add_subject(view, chosen, page.roles, headline)
    add_footnotes(view, chosen)
    add_references(view, chosen)
    add_annotations(view, chosen)
    drop_promotions(view, chosen)
    drop_folios(view, chosen)
    _keep_tables_whole(view, chosen)
    drop_teaser_tables(view, chosen)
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

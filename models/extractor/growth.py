"""Grow the classifier's seeds into a whole body.

The body is the smallest element that holds nearly all of the seeds. Inside it, a block's place decides how much doubt
it takes to leave it out: none is enough for a plain paragraph between two seeds, and a little for a box at the end.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes, Values, sum_of_descendants
from lpdata.models.extractor.blocks import HEADING, HINTS, ITEM, LINKED, LINKED_IN_PAGE, ROW, TAG, Table
from lpdata.models.extractor.cues import DIVISION, POINTS_AHEAD, cues_in
from lpdata.models.extractor.markup import COLON, SEMICOLON, STOP, peek, step
from lpdata.models.extractor.roles import ASIDE, CAPTION, COMMENTS, DIALOG, FURNITURE, MARGINAL, REFERENCES, Roles
from lpdata.models.extractor.seeds import Mask
from lpdata.models.extractor.tags import by_tag
from lpdata.models.support.text import Bytes, Offsets, inlined, kernel

_IS_BOX = by_tag({"div section article ul form center": True})  # if it has a class
_IS_LIST = by_tag({"ol ul dl li": True})
_SHUT_OUT = FURNITURE | COMMENTS | DIALOG | REFERENCES
_CLOSE_BRACKET = ord(")")
_FIGURE_LABELS = tuple(int.from_bytes(label.encode()) for label in ("Fig", "FIG", "Tab", "TAB", "그", "표"))

_MOST_SITE_ON_LONG_PAGE = 0.05  # the share of links and furniture
_MOST_SITE_ON_SHORT_PAGE = 0.02
_NO_SITE = 0.01
_SEEDS_IN_BODY = 0.95
_MOST_GROWTH_TO_HEADLINE = 0.3
_LEAST_DOCUMENT = 5000  # bytes
_MOST_LINKS_IN_DOCUMENT = 0.15
_SOLID = 0.5  # the share of an element's text that is seeds
_DENSE = 0.3
_MOSTLY_LINKED = 0.6
_LONGEST_TERM = 30  # bytes; a longer link in a list is the title of another page
_LEAST_PARAGRAPH = 80  # bytes
_LONGEST_LEAD_IN = 30  # words

# A block needs one of these probabilities to be kept.
_ALWAYS = 0.0
_UNLESS_RULED_OUT = 0.02
_IF_CONCEIVABLE = 0.05
_IF_POSSIBLE = 0.1
_IF_PLAUSIBLE = 0.2
_NEVER = 2.0


class View(NamedTuple):
    """A page as the rules see it. From `holders` on, each array has a value for each block."""

    text: Bytes
    offsets: Offsets
    facts: Table
    elements: Table
    traits: NDArray[Any]
    parents: Nodes
    holders: Nodes
    sizes: Values
    links: Values  # the text of links to other pages
    roles: Roles
    probabilities: Values


class _Body(NamedTuple):
    first: int  # seed
    last: int
    is_dense: bool  # it is one text, whose boxes belong to it
    is_document: bool  # also long, with few links
    is_inside: Mask  # for each element
    is_boxed: Mask  # it stands in a box of its own, without any seed
    is_solid: Mask  # the nearest element that has seeds consists mostly of them
    is_in_list: Mask  # that element is a list


@kernel
def grow(view: View, chosen: Mask, headline: int, menu_bytes: int, has_foreign_boxes: bool) -> None:
    """Adds to `chosen`. The boxes between the paragraphs of a forum, a shop or a news site are seldom text."""
    is_open = view.roles & _SHUT_OUT == 0
    furniture = menu_bytes + (view.sizes * (view.roles & FURNITURE != 0)).sum()
    size = (view.sizes * is_open).sum()
    site = ((view.links * is_open).sum() + furniture) / (size + furniture)
    most = _MOST_SITE_ON_LONG_PAGE if size > _LEAST_DOCUMENT else _MOST_SITE_ON_SHORT_PAGE
    if site < most and not (view.roles & COMMENTS).any():
        # A page with hardly any navigation is all document, as filings and judgments are.
        is_text = (2 * view.links < view.sizes) | (view.facts[:, ROW] != 0) | (view.probabilities > _IF_CONCEIVABLE)
        for block in range(chosen.argmax()):
            is_text[block] = not is_link(view, block)
        is_text |= site < _NO_SITE
        chosen |= is_open & is_text
    elif chosen.any():
        body = _find_body(view, chosen, is_open, headline, has_foreign_boxes)
        is_candidate = is_open & body.is_inside[view.holders]
        is_candidate[: min(body.first, headline) if headline >= 0 else body.first] = False
        _fill(view, body, chosen, is_candidate)


@kernel
def _find_body(view: View, chosen: Mask, is_open: Mask, headline: int, has_foreign_boxes: bool) -> _Body:
    parents = view.parents
    seeds = sum_of_descendants(parents, view.holders, view.sizes * chosen)
    sizes = sum_of_descendants(parents, view.holders, view.sizes * (is_open | chosen))
    links = sum_of_descendants(parents, view.holders, view.links * (is_open | chosen))
    root = np.flatnonzero(seeds >= _SEEDS_IN_BODY * seeds[0])[-1]
    if headline >= 0:
        wider = _common_ancestor(parents, root, view.holders[headline])
        if sizes[wider] < (1 + _MOST_GROWTH_TO_HEADLINE) * sizes[root]:
            root = wider
    is_inside = np.zeros(len(parents), np.bool_)
    is_boxed = np.zeros(len(parents), np.bool_)
    is_solid = seeds > _SOLID * sizes
    is_in_list = np.zeros(len(parents), np.bool_)
    for element in range(root, len(parents)):
        parent = parents[element]
        tag = view.elements[element, TAG]
        is_inside[element] = element == root or is_inside[parent]
        if seeds[element]:
            is_in_list[element] = _IS_LIST[tag]
        else:
            has_class = view.traits[view.elements[element, HINTS]].look != 0
            is_boxed[element] = is_boxed[parent] or (_IS_BOX[tag] and has_class)
            is_solid[element] = is_solid[parent]
            is_in_list[element] = is_in_list[parent]
    within = np.flatnonzero(chosen & is_inside[view.holders])
    is_dense = seeds[root] > _DENSE * sizes[root] and not has_foreign_boxes
    is_long = sizes[root] > _LEAST_DOCUMENT and links[root] < _MOST_LINKS_IN_DOCUMENT * sizes[root]
    is_document = is_dense and is_long
    return _Body(within[0], within[-1], is_dense, is_document, is_inside, is_boxed, is_solid, is_in_list)


@step
def _common_ancestor(parents: Nodes, one: int, other: int) -> int:
    while one != other:
        if one > other:
            one = parents[one]
        else:
            other = parents[other]
    return one


@step
def _fill(view: View, body: _Body, chosen: Mask, is_candidate: Mask) -> None:
    is_introduced = False  # by a kept line
    is_under_paragraph = False  # a kept one, with only kept entries since
    is_labelled = False  # as a numbered figure or table, whose caption belongs to the text
    for block in range(len(chosen)):
        is_caption = view.roles[block] & CAPTION != 0
        is_labelled = _has_figure_label(view, block) or (is_labelled and is_caption)
        if is_candidate[block] and not chosen[block]:
            is_beside = not body.first < block < body.last and not _is_plain(view, body, block)
            is_closing = is_under_paragraph and block > body.last and _closes_document(view, body, block)
            if is_closing or (is_introduced and _is_entry(view, block) and not is_beside):
                chosen[block] = True
            elif is_caption:
                chosen[block] = is_labelled
            elif body.first < block < body.last:
                chosen[block] = view.probabilities[block] >= _bar_inside(view, body, block)
            else:
                chosen[block] = view.probabilities[block] >= _bar_at_edge(view, body, block, chosen[block - 1])
        if not (chosen[block] and _is_entry(view, block)):
            is_introduced = chosen[block] and introduces_list(view, block)
            is_under_paragraph = chosen[block] and view.sizes[block] > _LEAST_PARAGRAPH
    for block in range(len(chosen) - 2, -1, -1):
        if is_candidate[block] and chosen[block + 1]:
            chosen[block] |= _is_heading(view, block)


@step
def introduces_list(view: View, block: int) -> bool:
    if block + 1 == len(view.sizes) or not _is_entry(view, block + 1):
        return _ending(view, block) == COLON
    return _ending(view, block) == COLON or cues_in(text_of(view, block), _LONGEST_LEAD_IN) & POINTS_AHEAD != 0


@step
def _closes_document(view: View, body: _Body, block: int) -> bool:
    """The classifier doubts the short items of a document's last list more than those of its other lists."""
    is_conceivable = view.probabilities[block] >= _IF_CONCEIVABLE
    return bool(body.is_document and is_conceivable and _is_term(view, block) and _may_be_text(view, block))


@step
def _is_heading(view: View, block: int) -> bool:
    """The link that opens a panel is its heading. Several such links in a row are a table of contents."""
    if _leads_within_page(view, block):
        is_alone = block > 0 and not _leads_within_page(view, block - 1) and not _leads_within_page(view, block + 1)
        return is_alone and not view.facts[block + 1, HEADING]
    if is_link(view, block):
        return cues_in(text_of(view, block), 1) & DIVISION != 0 and not is_link(view, block + 1)
    return bool(view.facts[block, HEADING] != 0)


@step
def _leads_within_page(view: View, block: int) -> bool:
    return bool(2 * view.facts[block, LINKED_IN_PAGE] > view.sizes[block])


@step
def _bar_inside(view: View, body: _Body, block: int) -> float:
    is_plain = _is_plain(view, body, block)
    is_embedded = is_plain and body.is_solid[view.holders[block]]
    if is_link(view, block):
        if _is_term(view, block) and (is_embedded or (is_plain and body.is_dense)):
            return _ALWAYS
        return _IF_POSSIBLE if is_embedded or body.is_document else _NEVER
    if is_embedded or (is_plain and body.is_document) or view.facts[block, ROW]:
        return _ALWAYS
    if body.is_document:
        return _UNLESS_RULED_OUT
    return _IF_POSSIBLE if body.is_dense and _may_be_text(view, block) else _NEVER


@step
def _bar_at_edge(view: View, body: _Body, block: int, follows_kept: bool) -> float:
    holder = view.holders[block]
    is_plain = _is_plain(view, body, block)
    if is_plain and body.is_solid[holder] and body.is_in_list[holder]:
        return _ALWAYS
    if is_link(view, block):
        return _NEVER
    if is_plain:
        if body.is_solid[holder] and view.facts[block, ROW]:
            return _ALWAYS
        is_substantial = view.sizes[block] > _LEAST_PARAGRAPH or _is_entry(view, block)
        if body.is_document or (body.is_solid[holder] and is_substantial):
            return _UNLESS_RULED_OUT if body.is_dense else _IF_PLAUSIBLE
    if block > body.last and body.is_dense and _may_be_text(view, block):
        return _IF_CONCEIVABLE if follows_kept and not body.is_boxed[holder] else _IF_PLAUSIBLE
    return _NEVER


@step
def _is_plain(view: View, body: _Body, block: int) -> bool:
    return not body.is_boxed[view.holders[block]] and not view.roles[block] & MARGINAL


@step
def _may_be_text(view: View, block: int) -> bool:
    return bool(view.roles[block] & ASIDE != 0 or not view.roles[block] & MARGINAL)


@step
def _is_entry(view: View, block: int) -> bool:
    return bool(view.facts[block, ITEM] != 0 or view.facts[block, ROW] != 0)


@step
def _is_term(view: View, block: int) -> bool:
    return bool(view.facts[block, ITEM] != 0 and view.sizes[block] <= _LONGEST_TERM)


@step
def is_link(view: View, block: int) -> bool:
    """A clause or a citation may be mostly links too, but its punctuation stands outside them."""
    linked = view.facts[block, LINKED]
    is_punctuated = linked < view.sizes[block] - 1 and _ending(view, block) in (STOP, SEMICOLON, _CLOSE_BRACKET)
    return bool(linked > _MOSTLY_LINKED * view.sizes[block] and not is_punctuated)


@inlined
def text_of(view: View, block: int) -> Bytes:
    return view.text[view.offsets[block] : view.offsets[block + 1]]


@step
def _ending(view: View, block: int) -> int:
    return int(view.text[view.offsets[block + 1] - 2])


@step
def _has_figure_label(view: View, block: int) -> bool:
    start = view.offsets[block]
    opening = peek(view.text, start) << 16 | peek(view.text, start + 1) << 8 | peek(view.text, start + 2)
    return opening in _FIGURE_LABELS

"""Turn the linear model's verdict on each block into evidence about the others."""

import numpy as np

from lpdata.models.extractor.ancestry import (
    Nodes,
    Values,
    common_ancestors,
    sum_by,
    sum_of_ancestors,
    sum_of_descendants,
)
from lpdata.models.extractor.blocks import ELEMENT, HEADING, LINKED_IN_PAGE, Table
from lpdata.models.extractor.features import Rows
from lpdata.models.extractor.hashing import first_equal
from lpdata.models.extractor.markup import step
from lpdata.models.extractor.metadata import Genres
from lpdata.models.extractor.outline import FAR, MIDDLE, NEAR, Outline
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.roles import (
    COMMENTS,
    DIALOG,
    FURNITURE,
    MARGINAL,
    REFERENCES,
    THREAD,
    Roles,
    inherit_roles,
)
from lpdata.models.extractor.tokens import Tokens, Weights, weigh
from lpdata.models.support.text import kernel

_NEAR_REACH = 100  # the length of text that halves the weight of what lies beyond it
_FAR_REACH = 800
_LEAST_OPENING = 80.0  # good text in the block that opens the main text
_LEAST_ODDS = -20.0  # so that every page has some good text to divide by


@kernel
def add_context(page: Page, rows: Rows, outline: Outline, tokens: Tokens, weights: Weights) -> None:
    """Fills in the remaining features."""
    scores = weigh(tokens, weights)
    good = _from_scores(rows, tokens.parents, scores, sum_of_ancestors(tokens.parents, scores))
    within = sum_of_descendants(outline.parents, outline.holders, good)
    _from_neighbours(rows, good, within[0])
    _from_groups(rows, outline.groups, outline.sizes, within)
    _from_peers(rows, outline.styles, sum_by(outline.styles, good), within[0])
    _from_best_element(rows, outline.parents, outline.holders, outline.sizes, within)
    direct = sum_by(outline.groups[:, NEAR].copy(), good)
    densest = int(direct.argmax())
    _from_densest_group(rows, outline.parents, outline.holders, outline.groups, outline.sizes, direct, densest)
    roles = inherit_roles(page.roles, outline.parents, within, 0)
    _from_roles(rows, page.blocks.facts, roles, good, len(page.hints) / len(outline.parents), page.genres)
    _from_looks(rows, first_equal(page.looks[outline.holders].astype(np.uint64)), good)
    _from_sections(rows, page.blocks.facts, good)


@kernel
def _from_scores(rows: Rows, parents: Nodes, scores: Values, sums: Values) -> Values:
    """Returns each block's good text."""
    elements = len(parents) - 2 * len(rows)
    worst = np.zeros(elements)
    best = np.zeros(elements)
    for element in range(1, elements):
        worst[element] = min(scores[element], worst[parents[element]])
        best[element] = max(scores[element], best[parents[element]])
    good = np.zeros(len(rows))
    total = markup = 0.0
    for block in range(len(rows)):
        row = rows[block]
        wording = elements + block
        shape = elements + len(rows) + block
        element = parents[wording]
        row.markup = sums[element]
        row.worst_markup = worst[element]
        row.best_markup = best[element]
        row.wording = scores[wording]
        row.belief = 1 / (1 + np.exp(-max(sums[shape], _LEAST_ODDS)))
        good[block] = row.belief * row.length
        total += good[block]
        markup += good[block] * row.markup
    for block in range(len(rows)):
        rows[block].markup_lead = rows[block].markup - markup / total
    return good


@kernel
def _from_neighbours(rows: Rows, good: Values, total: float) -> None:
    last = near = far = before = 0.0
    for block in range(len(rows)):
        row = rows[block]
        row.previous_belief = last
        row.belief_before = near
        row.belief_far_before = far
        row.page_belief = total / row.page_size
        row.page_good = total
        row.good_before = before / total
        last, near, far = _remember(row.belief, row.length, near, far)
        before += good[block]
    last = near = far = 0.0
    for block in range(len(rows) - 1, -1, -1):
        row = rows[block]
        row.next_belief = last
        row.belief_after = near
        row.belief_far_after = far
        last, near, far = _remember(row.belief, row.length, near, far)


@step
def _remember(belief: float, length: float, near: float, far: float) -> tuple[float, float, float]:
    near += (belief - near) * (length / (length + _NEAR_REACH))
    far += (belief - far) * (length / (length + _FAR_REACH))
    return belief, near, far


@kernel
def _from_groups(rows: Rows, groups: Table, sizes: Values, within: Values) -> None:
    for block in range(len(rows)):
        row = rows[block]
        near = groups[block, NEAR]
        middle = groups[block, MIDDLE]
        far = groups[block, FAR]
        row.near_belief = within[near] / sizes[near]
        row.near_good = within[near] / within[0]
        row.middle_belief = within[middle] / sizes[middle]
        row.middle_good = within[middle] / within[0]
        row.far_belief = within[far] / sizes[far]
        row.far_good = within[far] / within[0]


@kernel
def _from_peers(rows: Rows, styles: Nodes, good_by_style: Values, total: float) -> None:
    for block in range(len(rows)):
        row = rows[block]
        good = good_by_style[styles[block]]
        row.peer_belief = good / (row.peers * row.peer_length)
        row.peer_good = good / total


@kernel
def _from_best_element(rows: Rows, parents: Nodes, holders: Nodes, sizes: Values, within: Values) -> None:
    """The best element is the one whose whole text would earn the highest F1."""
    best = 0
    best_fit = 0.0
    for element in range(len(parents)):
        fit = 2 * within[element] / (sizes[element] + within[0])
        if fit >= best_fit:
            best = element
            best_fit = fit
    common = common_ancestors(parents, best)
    for block in range(len(rows)):
        row = rows[block]
        holder = holders[block]
        row.best_fit = best_fit
        row.nearness_to_best = sizes[best] / sizes[common[holder]]
        row.side_of_best = 0 if common[holder] == best else np.sign(holder - best)


@kernel
def _from_densest_group(
    rows: Rows, parents: Nodes, holders: Nodes, groups: Table, sizes: Values, direct: Values, densest: int
) -> None:
    """`direct` is the good text of the blocks whose nearest group an element is."""
    common = common_ancestors(parents, densest)
    for block in range(len(rows)):
        rows[block].density = direct[groups[block, NEAR]] / direct[densest]
        rows[block].nearness_to_densest = sizes[densest] / sizes[common[holders[block]]]


@kernel
def _from_roles(rows: Rows, facts: Table, roles: Roles, good: Values, hints: float, genres: Genres) -> None:
    in_comments = 0.0
    in_thread = 0.0
    for block in range(len(rows)):
        row = rows[block]
        role = roles[facts[block, ELEMENT]]
        row.furniture = role & (FURNITURE | DIALOG | REFERENCES) != 0
        row.marginal = role & MARGINAL != 0
        row.comment = role & COMMENTS != 0
        row.in_thread = role & THREAD != 0
        row.linked_in_page = min(facts[block, LINKED_IN_PAGE] / row.length, 1.0)
        in_comments += row.comment * row.length
        in_thread += row.in_thread * good[block]
    for block in range(len(rows)):
        row = rows[block]
        row.page_comments = in_comments / row.page_size
        row.page_thread = in_thread / row.page_good
        row.page_hints = hints
        row.is_article = genres.is_article
        row.is_product = genres.is_product
        row.is_discussion = genres.is_discussion


@kernel
def _from_looks(rows: Rows, looks: Nodes, good: Values) -> None:
    """A forum's replies look like its opening post, while readers' comments do not look like the article."""
    good_by_look = np.zeros(len(rows))
    size_by_look = np.zeros(len(rows))
    for block in range(len(rows)):
        good_by_look[looks[block]] += good[block]
        size_by_look[looks[block]] += rows[block].length
    opening = np.argmax(good >= min(good.max(), _LEAST_OPENING))
    for block in range(len(rows)):
        rows[block].like_opening = looks[block] == looks[opening]
        rows[block].look_belief = good_by_look[looks[block]] / size_by_look[looks[block]]


@kernel
def _from_sections(rows: Rows, facts: Table, good: Values) -> None:
    """A heading such as "Related posts" speaks for all that follows it, up to the next heading."""
    start = 0
    for end in range(1, len(rows) + 1):
        if end < len(rows) and not facts[end, HEADING]:
            continue
        size = 0.0
        for block in range(start, end):
            size += rows[block].length
        belief = good[start:end].sum() / size
        for block in range(start, end):
            rows[block].heading_wording = rows[start].wording
            rows[block].section_belief = belief
            rows[block].section_size = size
        start = end

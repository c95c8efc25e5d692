"""Where each block stands in the page: its neighbours, the groups that hold it, and its peers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes, Values, sum_by, sum_of_ancestors, sum_of_descendants
from lpdata.models.extractor.blocks import HINTS, HOLDER, PARENT, TAG, Table
from lpdata.models.extractor.features import Rows
from lpdata.models.extractor.hashing import first_equal
from lpdata.models.extractor.measures import H1, H3
from lpdata.models.extractor.page import Page
from lpdata.models.support.text import NO_WORD, Hashes, extend_hash, kernel

NEAR, MIDDLE, FAR = range(3)  # the columns of `Outline.groups`

_WIDER = 1.2  # an ancestor with less than this times its child's text is a mere wrapper


class Outline(NamedTuple):
    parents: Nodes  # of each element
    sizes: Values  # of the text in each element
    holders: Nodes  # of each block
    groups: Table  # of each block: its three nearest ancestors that are not wrappers
    styles: Nodes  # of each block; peers, which have the same path of tags and first hints, share a number


@kernel
def place(page: Page, rows: Rows) -> Outline:
    """Also fills in the features of place."""
    _, facts, elements = page.blocks
    parents = elements[:, PARENT].copy()
    holders = facts[:, HOLDER].copy()
    lengths = rows["length"].astype(np.float64)
    sizes = sum_of_descendants(parents, holders, lengths)
    links = sum_of_descendants(parents, holders, lengths * rows["linked"])
    counts = sum_of_descendants(parents, holders, np.ones(len(rows)))
    depths = sum_of_ancestors(parents, (sizes < sizes[parents]).astype(np.float64))
    styles = first_equal(_hash_paths(elements, page.hints, page.hint_offsets))
    groups = _find_groups(parents, holders, sizes, lengths)
    outline = Outline(parents, sizes, holders, groups, styles[holders])
    _place_in_page(rows, holders, depths)
    _place_among_neighbours(rows, parents, holders, depths)
    _place_in_groups(rows, outline.groups, sizes, links, counts, sum_by(styles, (sizes > 0).astype(np.float64))[styles])
    _place_among_peers(rows, outline.groups, outline.styles, len(elements))
    return outline


@kernel
def _hash_paths(elements: Table, hints: NDArray[np.uint32], hint_offsets: NDArray[np.int32]) -> Hashes:
    paths = np.zeros(len(elements), np.uint64)
    for element in range(1, len(elements)):
        path = extend_hash(paths[elements[element, PARENT]] ^ NO_WORD, elements[element, TAG])
        start = hint_offsets[elements[element, HINTS]]
        end = hint_offsets[elements[element, HINTS] + 1]
        paths[element] = extend_hash(path, hints[start]) if start < end else path
    return paths


@kernel
def _find_groups(parents: Nodes, holders: Nodes, sizes: Values, lengths: Values) -> Table:
    wider = np.zeros(len(parents), np.int32)
    for element in range(1, len(parents)):
        parent = parents[element]
        wider[element] = parent if sizes[parent] > _WIDER * sizes[element] else wider[parent]
    groups = np.empty((len(holders), 3), np.int32)
    for block in range(len(holders)):
        holder = holders[block]
        near = holder if sizes[holder] > _WIDER * lengths[block] else wider[holder]
        groups[block, NEAR] = near
        groups[block, MIDDLE] = wider[near]
        groups[block, FAR] = wider[wider[near]]
    return groups


@kernel
def _place_in_page(rows: Rows, holders: Nodes, depths: Values) -> None:
    total = strongest = start = 0.0
    headline = 0
    for block in range(len(rows)):
        row = rows[block]
        claim = row.title + (row.holder == H1) / 2 + (row.holder <= H3) / 4 - row.linked / 4
        if claim > strongest:
            headline = block
            start = total
            strongest = claim
        total += row.length
    before = 0.0
    for block in range(len(rows)):
        row = rows[block]
        row.page_size = total
        row.page_blocks = len(rows)
        row.depth = depths[holders[block]]
        row.position = before / total
        row.size_from_headline = before - start
        row.blocks_from_headline = block - headline
        before += row.length


@kernel
def _place_among_neighbours(rows: Rows, parents: Nodes, holders: Nodes, depths: Values) -> None:
    for block in range(1, len(rows)):
        row = rows[block]
        previous = rows[block - 1]
        row.previous_length = previous.length
        previous.next_length = row.length
        row.previous_linked = previous.linked
        previous.next_linked = row.linked
        row.previous_holder = previous.holder
        previous.next_holder = row.holder
        common = holders[block]
        while common > holders[block - 1]:
            common = parents[common]
        row.previous_distance = previous.next_distance = row.depth + previous.depth - 2 * depths[common]


@kernel
def _place_in_groups(rows: Rows, groups: Table, sizes: Values, links: Values, counts: Values, alike: Values) -> None:
    for block in range(len(rows)):
        row = rows[block]
        near = groups[block, NEAR]
        middle = groups[block, MIDDLE]
        far = groups[block, FAR]
        row.near_size = sizes[near]
        row.middle_size = sizes[middle]
        row.far_size = sizes[far]
        row.near_length = sizes[near] / counts[near]
        row.middle_length = sizes[middle] / counts[middle]
        row.near_linked = links[near] / sizes[near]
        row.middle_linked = links[middle] / sizes[middle]
        row.far_linked = links[far] / sizes[far]
        row.page_linked = links[0] / sizes[0]
        row.near_alike = alike[near]
        row.middle_alike = alike[middle]


@kernel
def _place_among_peers(rows: Rows, groups: Table, styles: Nodes, most: int) -> None:
    """An article's paragraphs share one group, while comments and teasers have a group each."""
    counts = np.zeros(most)
    sizes = np.zeros(most)
    changes = np.zeros(most)
    last_group = np.zeros(most)
    for block in range(len(rows)):
        style = styles[block]
        counts[style] += 1
        sizes[style] += rows[block].length
        changes[style] += last_group[style] != groups[block, NEAR]
        last_group[style] = groups[block, NEAR]
    for block in range(len(rows)):
        row = rows[block]
        style = styles[block]
        row.peers = counts[style]
        row.peer_length = sizes[style] / counts[style]
        row.peer_groups = changes[style]

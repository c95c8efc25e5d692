"""Where each block stands in the page: its neighbours, the groups that hold it, and its peers."""

from typing import NamedTuple

import numpy as np

from models.extractor.ancestry import Nodes, Values, sum_of_ancestors, sum_of_descendants
from models.extractor.blocks import HINTS, HOLDER, PARENT, TAG
from models.extractor.features import Rows, _slot
from models.extractor.page import Page
from models.text import NO_WORD, extend_hash, kernel


class Outline(NamedTuple):
    parents: Nodes  # of each element
    sizes: Values  # of the text in each element
    holders: Nodes  # of each block
    groups: Nodes  # of each block: three ancestors, near to far, each with clearly more text than the last
    styles: Nodes  # of each block; peers, which have the same path of tags and hints, share a number


def outline(page: Page, rows: Rows) -> Outline:
    """Also fills in the `PLACE` features."""
    facts, elements = page.blocks.facts, page.blocks.elements
    parents, holders = elements[:, PARENT].copy(), facts[:, HOLDER].copy()
    lengths = rows["length"].astype(np.float64)
    sizes = sum_of_descendants(parents, holders, lengths)
    links = sum_of_descendants(parents, holders, lengths * rows["linked"])
    counts = sum_of_descendants(parents, holders, np.ones(len(rows)))
    depths = sum_of_ancestors(parents, (sizes < sizes[parents]).astype(np.float64))
    styles, alike = _styles(elements, page.hints, page.hint_offsets, sizes)
    result = Outline(parents, sizes, holders, _groups(parents, holders, sizes, lengths), styles[holders])
    _place_in_sequence(rows, parents, holders, depths)
    _place_in_groups(rows, result.groups, result.styles, sizes, links, counts, alike)
    return result


@kernel
def _styles(elements, hints, hint_offsets, sizes):
    """A number for each element's path, and the most elements on its path that share one."""
    paths = np.zeros(len(elements), np.uint64)
    styles = np.zeros(len(elements), np.int32)
    alike = np.zeros(len(elements), np.int32)
    first = np.zeros(16 * len(elements), np.int32)
    for element in range(1, len(elements)):
        if sizes[element]:
            path = extend_hash(paths[elements[element, PARENT]] ^ NO_WORD, elements[element, TAG])
            start = hint_offsets[elements[element, HINTS]]
            if start < hint_offsets[elements[element, HINTS] + 1]:
                path = extend_hash(path, hints[start])
            paths[element] = path
            slot = _slot(path, len(first))
            first[slot] = first[slot] or element
            styles[element] = first[slot]
            alike[first[slot]] += 1
    for element in range(len(elements) - 1, -1, -1):
        alike[element] = alike[styles[element]]
    return styles, alike


@kernel
def _groups(parents, holders, sizes, lengths):
    wider = np.zeros(len(parents), np.int32)
    for element in range(1, len(parents)):
        parent = parents[element]
        wider[element] = parent if sizes[parent] > 1.2 * sizes[element] else wider[parent]
    groups = np.empty((len(holders), 3), np.int32)
    for block in range(len(holders)):
        holder = holders[block]
        groups[block, 0] = holder if sizes[holder] > 1.2 * lengths[block] else wider[holder]
        groups[block, 1] = wider[groups[block, 0]]
        groups[block, 2] = wider[groups[block, 1]]
    return groups


@kernel
def _place_in_sequence(rows, parents, holders, depths):
    total, headline, best = 0.0, 0, 0.0
    for block in range(len(rows)):
        row = rows[block]
        row.position = total
        total += row.length
        claim = row.title + (row.holder == 0) / 2 + (row.holder <= 2) / 4 - row.linked / 4
        if claim > best:
            headline, best = block, claim
    start = rows[headline].position
    for block in range(len(rows)):
        row = rows[block]
        row.page_size, row.page_blocks, row.depth = total, len(rows), depths[holders[block]]
        row.after_title, row.to_title = row.position - start, block - headline
        row.position /= total
        if block:
            previous = rows[block - 1]
            row.previous_size, previous.next_size = previous.length, row.length
            row.previous_linked, previous.next_linked = previous.linked, row.linked
            row.previous_holder, previous.next_holder = previous.holder, row.holder
            common = holders[block]
            while common > holders[block - 1]:
                common = parents[common]
            row.previous_gap = previous.next_gap = row.depth + previous.depth - 2 * depths[common]


@kernel
def _place_in_groups(rows, groups, styles, sizes, links, counts, alike):
    peers = np.zeros((len(sizes), 4))
    for block in range(len(rows)):
        style = styles[block]
        peers[style, 0] += 1
        peers[style, 1] += rows[block].length
        peers[style, 2] += peers[style, 3] != groups[block, 0]
        peers[style, 3] = groups[block, 0]
    for block in range(len(rows)):
        row, style = rows[block], styles[block]
        near, middle, far = groups[block, 0], groups[block, 1], groups[block, 2]
        row.peers, row.peer_size, row.peer_parents = peers[style, 0], peers[style, 1] / peers[style, 0], peers[style, 2]
        row.near_size, row.middle_size, row.far_size = sizes[near], sizes[middle], sizes[far]
        row.near_blocks, row.middle_blocks = sizes[near] / counts[near], sizes[middle] / counts[middle]
        row.near_linked, row.middle_linked = links[near] / sizes[near], links[middle] / sizes[middle]
        row.far_linked = links[far] / sizes[far]
        row.near_alike, row.middle_alike = alike[near], alike[middle]

"""What belongs to the body although it stands after it: footnotes, references and annotations."""

import numpy as np

from lpdata.models.extractor.blocks import (
    ELEMENT,
    END,
    ITEM,
    LINKED_IN_PAGE,
    START,
    TAG,
)
from lpdata.models.extractor.cues import SOURCES, cues_in
from lpdata.models.extractor.growth import View, is_link, text_of
from lpdata.models.extractor.lines import START_RAISED
from lpdata.models.extractor.markup import find, is_digit, step
from lpdata.models.extractor.roles import (
    COMMENTS,
    DIALOG,
    FURNITURE,
    JOURNAL_REFERENCES,
    NOTES,
    REFERENCES,
)
from lpdata.models.extractor.seeds import Mask
from lpdata.models.extractor.tags import tag_ids
from lpdata.models.support.text import kernel

(_ASIDE,) = tag_ids("aside")
_OPEN_BRACKET = ord("[")
_LONGEST_MARK = 8  # bytes of a link to a footnote, or back from it
_LEAST_NOTE = 20  # bytes
_LONGEST_HEADING = 40  # bytes
_LEAST_PROBABILITY_OF_ANNOTATIONS = 0.005
_MOST_LEFT_OUT = 0.3  # of the body's size
_HEADER_BYTES = 100


@step
def add_footnotes(view: View, chosen: Mask) -> None:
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
def add_references(view: View, chosen: Mask) -> None:
    """A list that follows the text under a heading such as `References` belongs to it, however much of it is links."""
    is_listing = False
    for block in range(2, len(chosen)):
        if not view.facts[block, ITEM] or view.roles[block] & (FURNITURE | COMMENTS | DIALOG | JOURNAL_REFERENCES):
            is_listing = False
        elif is_listing:
            chosen[block] = True
        elif chosen[block - 2] and view.sizes[block - 1] < _LONGEST_HEADING:
            is_listing = not view.facts[block - 1, ITEM] and cues_in(text_of(view, block - 1), 1) & SOURCES != 0
            chosen[block - 1] |= is_listing
            chosen[block] |= is_listing


@kernel
def add_annotations(view: View, chosen: Mask) -> None:
    """A statute's history stands in an `aside` straight after its text, in an element that holds little else."""
    if chosen[-1] or not chosen.any():
        return
    aside = view.facts[np.flatnonzero(chosen)[-1] + 1, ELEMENT]
    while aside and view.elements[aside, TAG] != _ASIDE:
        aside = view.parents[aside]
    if not aside:
        return
    is_note = _blocks_of(view, aside)
    is_beside = _blocks_of(view, view.parents[aside]) & ~is_note
    size = view.sizes[is_note].sum()
    is_possible = (view.probabilities * view.sizes)[is_note].sum() >= _LEAST_PROBABILITY_OF_ANNOTATIONS * size
    in_links = 0.0
    for block in np.flatnonzero(is_note):
        in_links += view.sizes[block] * is_link(view, int(block))
    is_text = 2 * in_links < size
    left_out = view.sizes[is_beside & ~chosen].sum()
    is_alone = left_out <= _MOST_LEFT_OUT * view.sizes[is_beside & chosen].sum() + _HEADER_BYTES
    if is_possible and is_text and is_alone and not (view.roles[is_note] & (FURNITURE | COMMENTS | DIALOG)).any():
        chosen |= is_note


@kernel
def _blocks_of(view: View, element: int) -> Mask:
    starts = view.offsets[:-1]
    return (starts >= view.elements[element, START]) & (starts < view.elements[element, END])

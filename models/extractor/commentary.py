"""Tell a document's own commentary, such as an agency's answers to the public, from its readers' comments."""

import numpy as np

from lpdata.models.extractor.blocks import HEADING
from lpdata.models.extractor.cues import COMMENT, RESPONSE, cues_in
from lpdata.models.extractor.growth import View, text_of
from lpdata.models.extractor.markup import is_digit, is_letter, step
from lpdata.models.extractor.roles import BLOG_COMMENTS, COMMENTS, DIALOG, FURNITURE, MARGINAL
from lpdata.models.extractor.seeds import Mask
from lpdata.models.support.text import kernel

_OF_READERS = BLOG_COMMENTS | DIALOG | FURNITURE | MARGINAL
_EXCHANGE = COMMENT | RESPONSE
_LABEL_WORDS = 2  # as in `Agency response`
_LONGEST_LABEL = 20  # bytes
_LEAST_PARAGRAPH = 80  # bytes


@kernel
def find_commentary(view: View) -> Mask:
    """The blocks that are named as comments but bear no signature, and either get a response or interrupt the text."""
    is_commentary = np.zeros(len(view.roles), np.bool_)
    start = 0
    while start < len(view.roles):
        end = start
        while end < len(view.roles) and view.roles[end] & COMMENTS:
            end += 1
        if end > start and _is_unsigned_prose(view, start, end):
            is_commentary[start:end] = _is_exchange(view, start, end) or _interrupts_text(view, start, end)
        start = end + 1
    return is_commentary


@step
def _is_unsigned_prose(view: View, start: int, end: int) -> bool:
    """An author, a date or a link to reply has a class that says so, or a short line that is no sentence."""
    has_prose = False
    for block in range(start, end):
        text = text_of(view, block)
        if view.roles[block] & _OF_READERS or 2 * view.links[block] > len(text):
            return False
        is_label = len(text) <= _LONGEST_LABEL and cues_in(text, _LABEL_WORDS) & _EXCHANGE != 0
        if view.facts[block, HEADING] or is_label:
            continue
        last = text[-2]
        if len(text) < _LEAST_PARAGRAPH and (is_letter(last) or is_digit(last) or last >= 0x80):
            return False
        has_prose |= len(text) >= _LEAST_PARAGRAPH
    return has_prose


@step
def _is_exchange(view: View, start: int, end: int) -> bool:
    """The response may stand just after the element that holds the comment."""
    cues = 0
    for block in range(start, min(end + 1, len(view.roles))):
        cues |= cues_in(text_of(view, block), _LABEL_WORDS)
    return cues & _EXCHANGE == _EXCHANGE


@step
def _interrupts_text(view: View, start: int, end: int) -> bool:
    """Whether paragraphs of one element stand on both sides. A heading may come before either."""
    before = start - 1 - (start > 0 and view.facts[start - 1, HEADING] != 0)
    after = end + (end < len(view.roles) and view.facts[end, HEADING] != 0)
    if before < 0 or after >= len(view.roles):
        return False
    are_siblings = view.parents[view.holders[before]] == view.parents[view.holders[after]]
    return bool(are_siblings and _is_paragraph(view, before) and _is_paragraph(view, after))


@step
def _is_paragraph(view: View, block: int) -> bool:
    is_likely = view.probabilities[block] > 0.5 and not view.roles[block] & COMMENTS
    return bool(is_likely and view.sizes[block] >= _LEAST_PARAGRAPH)

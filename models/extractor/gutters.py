"""Leave out the numbers that a listing or a bill prints beside its lines. They would read as part of the text."""

import re
from itertools import pairwise

from lpdata.models.extractor.markup import BLANK, NEWLINE, OPEN, find, is_digit, peek, read_integer, skip_blanks, step
from lpdata.models.extractor.serialised import next_tag
from lpdata.models.extractor.tags import KINDS, VOID, tag_ids
from lpdata.models.support.text import Bytes

(_PRE,) = tag_ids("pre")
_DEEPEST_GUTTER = 5  # elements; this bounds how often nested cells are read
_MOST_TAGS_BEFORE_LISTING = 4
_NUMBERED_LINE = re.compile(r"^[ \t]*(\d{1,3})(?:[ \t]+(.*)|$)", re.MULTILINE)
_FEWEST_LINES = 5
_FEWEST_WORDS = 5  # in an average line
_FEWEST_OPENINGS = 3  # with fewer, the numbers count a unit, as in "1 tablet" and "2 tablets"
_OPENING = 3  # characters
_LEAST_RUNNING_ON = 0.3  # the share of lines that start in the middle of a sentence


@step
def is_gutter(html: Bytes, at: int, is_named: bool, is_data_cell: bool) -> bool:
    """After a start tag: whether the element holds only numbers, and is named as a gutter or counts a listing.

    One number in a cell of data is not fused with anything, and may be the line of a tax form.
    """
    depth = 0
    numbers = 0
    last = 0
    is_counting = True
    while depth >= 0 and at < len(html):
        start = find(html, OPEN, at)
        for place in range(at, start):
            if peek(html, place) > BLANK and not is_digit(peek(html, place)):
                return False
            if is_digit(peek(html, place)) and not is_digit(peek(html, place - 1)):
                number = read_integer(html, place)
                is_counting &= not numbers or number == last + 1
                last = number
                numbers += 1
        tag, is_closing, _, at = next_tag(html, start)
        if not KINDS[tag] & VOID:
            depth += -1 if is_closing else 1
        if depth > _DEEPEST_GUTTER:
            return False
    return numbers > is_data_cell and (is_named or (is_counting and _starts_listing(html, at)))


@step
def _starts_listing(html: Bytes, at: int) -> bool:
    for _ in range(_MOST_TAGS_BEFORE_LISTING):
        at = skip_blanks(html, at)
        if peek(html, at) != OPEN:
            break
        tag, is_closing, _, at = next_tag(html, at)
        if is_closing or tag == _PRE:
            return not is_closing
    return False


@step
def may_number_lines(listing: Bytes) -> bool:
    """This quick look spares most listings `without_line_numbers`."""
    numbered = 0
    at = 0
    while at < len(listing):
        at = skip_blanks(listing, at)
        numbered += is_digit(peek(listing, at))
        at = find(listing, NEWLINE, at)
    return numbered >= _FEWEST_LINES


def without_line_numbers(listing: str) -> str:
    """Only numbers that count lines of running prose go. Those before rows of figures or whole clauses stay."""
    lines = list(_NUMBERED_LINE.finditer(listing))
    counting = {line for pair in pairwise(lines) if int(pair[1][1]) == int(pair[0][1]) + 1 for line in pair}
    texts = [line[2] for line in counting if line[2]]
    words = sum(word.isalpha() for text in texts for word in text.split())
    running_on = sum(text[0].islower() for text in texts)
    if len(texts) < _FEWEST_LINES or words < _FEWEST_WORDS * len(texts) or running_on < _LEAST_RUNNING_ON * len(texts):
        return listing
    if len({text[:_OPENING] for text in texts}) < _FEWEST_OPENINGS:
        return listing
    starts = {line.start() for line in counting}
    return _NUMBERED_LINE.sub(lambda line: (line[2] or "") if line.start() in starts else line[0], listing)

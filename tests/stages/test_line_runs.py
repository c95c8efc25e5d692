"""The kernels that find a page's opening and closing runs, against plain Python."""

from itertools import chain, pairwise, takewhile
from typing import NamedTuple

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lpdata.stages.lines.runs import count_pages, edge_runs, first_headings
from lpdata.stages.lines.table import DIGITS, DIVIDED, PROSE


class Line(NamedTuple):
    size: int
    traits: int
    opens: bool
    closes: bool
    recurs: bool


TRAITS = st.sampled_from([0, 0, PROSE, PROSE, DIGITS, DIGITS, DIVIDED, DIGITS | DIVIDED, DIGITS | PROSE])
LINES = st.builds(Line, st.sampled_from([1, 24, 47, 48, 49]), TRAITS, st.booleans(), st.booleans(), st.booleans())
PAGES = st.lists(st.lists(LINES, max_size=20), max_size=10)


def columns(pages, *names):
    kinds = {"size": np.int64, "traits": np.uint8}
    arrays = [
        np.array([getattr(line, name) for page in pages for line in page], kinds.get(name, bool)) for name in names
    ]
    return *arrays, np.cumsum([0, *map(len, pages)])


def run_from_edge(lines, is_member, may_stray, ends_at_prose):
    marks = []
    for strays in range(3):
        group = list(takewhile(is_member, lines[len(marks) :]))
        if strays and ends_at_prose and any(line.traits & PROSE for line in group):
            break
        marks += [not strays or sum(line.size for line in group) >= 48] * len(group)
        if len(marks) == len(lines) or not may_stray(lines[len(marks)]):
            break
        marks.append(False)
    return marks + [False] * (len(lines) - len(marks))


def opening(page):
    return run_from_edge(page, lambda line: line.opens, lambda line: not line.traits & PROSE, ends_at_prose=True)


def closing(page):
    marks = run_from_edge(page[::-1], lambda line: line.closes, lambda line: line.traits == DIGITS, ends_at_prose=False)
    return marks[::-1]


def spared_headings(page):
    """`opens` and `closes` stand for being in the opening and in the closing run."""

    def is_heading(line, below):
        is_label = line.recurs and line.size <= 48 and not line.traits & (PROSE | DIVIDED)
        return is_label and below.traits & PROSE and not below.opens and not below.closes

    headings = [at for at in range(len(page) - 1) if is_heading(page[at], page[at + 1])]
    spared = {at for at, following in pairwise(headings) if page[at].opens and not page[following].opens}
    return [at in spared for at in range(len(page))]


@given(PAGES)
def test_edge_runs(pages):
    head, tail = edge_runs(*columns(pages, "opens", "closes", "size", "traits"))
    assert head.tolist() == [mark for page in pages for mark in opening(page)]
    assert tail.tolist() == [mark for page in pages for mark in closing(page)]


SECTIONS = st.builds(
    lambda opens: [Line(9, 0, opens, False, True), Line(200, PROSE, False, False, False)], st.booleans()
)


@given(st.lists(st.lists(SECTIONS | st.lists(LINES, max_size=2)).map(lambda parts: list(chain(*parts)))))
def test_first_headings(pages):
    found = first_headings(*columns(pages, "opens", "closes", "recurs", "size", "traits"))
    assert found.tolist() == [mark for page in pages for mark in spared_headings(page)]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), min_size=3).map(sorted))
def test_counts_of_pages(lines):
    pages, ids, counted = map(np.array, zip(*lines, strict=True))
    expected = [len({page for page, own, counts in lines if counts and own == wanted}) for wanted in range(4)]
    assert count_pages(ids, pages, counted)[:4].tolist() == expected

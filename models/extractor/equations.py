"""Equations that a page lays out as a table, with each numerator in the first row and its denominator in the last."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lpdata.models.extractor.fractions import write_fraction
from lpdata.models.extractor.tables import Cell

_BAR = re.compile(r"[-_—–─━ ]{3,}")
_JOINS_FRACTION = re.compile(r"[=＝×] ?\Z|\A[=＝×]| x\Z|\Ax ")


def as_equation(rows: Sequence[Sequence[Cell]]) -> str | None:
    """The table as one line, if a cell such as `Dose =` or `× 100` stands midway beside its fractions."""
    if len(rows) not in (2, 3):
        return None
    first = rows[0][0][3]
    last = rows[-1][0][3]
    columns = defaultdict(list)
    for row in rows:
        for text, left, _, top, bottom in row:
            if not (_BAR.fullmatch(text) and first < top < last):
                columns[left].append((text, top == first, bottom > last))
    terms = []
    is_joined = False
    for _, column in sorted(columns.items()):
        match column:
            case [(numerator, True, False), (denominator, False, True)]:
                terms.append(write_fraction(numerator, denominator))
            case [(text, is_at_top, is_at_bottom)] if is_at_top == is_at_bottom:
                terms.append(text)
                is_joined = is_joined or _JOINS_FRACTION.search(text) is not None
            case _:
                return None
    return " ".join(terms) if is_joined and any(len(column) == 2 for column in columns.values()) else None

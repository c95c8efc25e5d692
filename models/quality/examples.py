"""The pages that the student reads, and what is known about each."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

import pyarrow as pa

from lpdata.models.support.datasets import read_table


class Role(StrEnum):
    """Each is also the name of an option of `lpdata train quality`."""

    SAMPLE = "sample"  # Only the teacher labels it.
    GRADED = "graded"  # It has a grade for how much it teaches.
    JUNK = "junk"
    KEEP = "keep"  # It is not junk.
    FARM = "farm"
    HONEST = "honest"  # It is neither junk nor from a farm.
    PRIMARY = "primary"  # It is honest, and a primary source or a specialist's analysis.


def read_examples(role: Role, paths: Iterable[Path]) -> list[pa.Table]:
    """Each path becomes a group. Grades are compared within a group, so each may have its own scale."""
    required = ["text", "score"] if role == Role.GRADED else ["text"]
    return [as_examples(role, str(path), read_table([path], required, ["url"])) for path in paths]


def as_examples(role: Role, group: str, pages: pa.Table, weight: float = 1.0) -> pa.Table:
    return pa.table(
        {
            "text": pages["text"],
            "url": pages["url"],
            "grade": pages["score"] if role == Role.GRADED else pa.nulls(len(pages), pa.float64()),
            "role": pa.repeat(role.value, len(pages)),
            "group": pa.repeat(group, len(pages)),
            "weight": pa.repeat(float(weight), len(pages)),
        }
    )

"""The pages that the student reads, and what is known about each."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from lpdata.models.support.datasets import read_table

SAMPLE, GRADED, JUNK, KEEP = "sample", "graded", "junk", "keep"


def read_examples(role: str, paths: Iterable[Path]) -> list[pa.Table]:
    """A table for each path: grades are compared within a path, so each may have its own scale."""
    required = ["text", "score"] if role == GRADED else ["text"]
    return [as_examples(role, str(path), read_table([path], required, ["url"])) for path in paths]


def as_examples(role: str, group: str, pages: pa.Table, weight: float = 1.0) -> pa.Table:
    return pa.table(
        {
            "text": pages["text"],
            "url": pages["url"],
            "grade": pages["score"] if role == GRADED else pa.nulls(len(pages), pa.float64()),
            "role": pa.repeat(role, len(pages)),
            "group": pa.repeat(group, len(pages)),
            "weight": pa.repeat(weight, len(pages)),
        }
    )

"""A random sample of a stream, in memory that grows only with the sample."""

from collections.abc import Iterable

from xxhash import xxh3_64_intdigest

from lpdata.models.support.formats import Row


def sample_rows(rows: Iterable[Row], size: int, seed: int) -> list[Row]:
    """Choose the distinct texts with the lowest hashes, so that a larger sample starts with the smaller one."""
    chosen: dict[int, Row] = {}
    for row in rows:
        chosen.setdefault(xxh3_64_intdigest(row["text"].encode(), seed), row)
        if len(chosen) == 2 * size:
            chosen = {rank: chosen[rank] for rank in sorted(chosen)[:size]}
    return [chosen[rank] for rank in sorted(chosen)[:size]]

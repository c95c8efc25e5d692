"""Group small files, so that ten thousand of them are not ten thousand tasks and working files."""

from collections.abc import Iterator, Sequence

import xxhash

from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.storage import is_http

Bundle = Sequence[Shard]

FEW_FILES = 16  # so few are not worth grouping
_SMALL_BYTES = 2 << 20
_USUAL_WEIGHT = 8 << 20
_MOST_WEIGHT = 3 * _USUAL_WEIGHT
_OPENING_WEIGHT = 16 << 10  # opening a file costs about as much as processing this many bytes


def bundle(shards: Sequence[Shard]) -> list[Bundle]:
    """The bundles do not depend on the order of the shards, and a new file changes only the bundle that it joins."""
    small = sorted(filter(_is_small, shards), key=lambda shard: shard.name)
    if len(small) <= FEW_FILES:
        return [[shard] for shard in shards]
    return [*([shard] for shard in shards if not _is_small(shard)), *_runs(small)]


def _is_small(shard: Shard) -> bool:
    """A web server may give no size, and then a file of any size seems empty."""
    return shard.size is not None and shard.size < _SMALL_BYTES and not is_http(shard.address)


def _runs(shards: Sequence[Shard]) -> Iterator[Bundle]:
    """A file ends its run with a chance in proportion to its weight, and the hash of its name casts the lot."""
    run: list[Shard] = []
    run_weight = 0
    for shard in shards:
        weight = (shard.size or 0) + _OPENING_WEIGHT
        run.append(shard)
        run_weight += weight
        if xxhash.xxh3_64_intdigest(shard.name.encode()) % _USUAL_WEIGHT < weight or run_weight >= _MOST_WEIGHT:
            yield run
            run = []
            run_weight = 0
    if run:
        yield run

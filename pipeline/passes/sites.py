"""Bring each site's pages to one task. A giant site is split into groups, so that no task grows with it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.passes.work import Finished, Piece, Workspace
from lpdata.pipeline.records.batches import BATCH_BYTES, is_null, join, rebatch, with_columns
from lpdata.pipeline.records.ids import hash_texts, id_numbers, range_of
from lpdata.pipeline.spark import Engine, Phase, addressed
from lpdata.pipeline.spark.tally import Tally

SITE_BOUND = "largest site"  # summed over the shards, so no site can be larger
_SIZES = pa.schema([("site", pa.string()), ("text_bytes", pa.int64())])
_GROUP_MARK = "#"  # never part of a site's name


def site_sizes(documents: pa.RecordBatch) -> dict[str, int]:
    sums = pa.table(documents.select(_SIZES.names)).drop_null().group_by("site", use_threads=False)
    sites, sizes = sums.aggregate([("text_bytes", "sum")]).select(["site", "text_bytes_sum"]).columns
    return dict(zip(sites.to_pylist(), sizes.to_pylist(), strict=True))


def find_giants(extracted: Finished, group_bytes: float, tasks: int, engine: Engine) -> dict[str, int]:
    """Give the number of groups for each site that needs several. Sites are measured only if one might."""
    if extracted.tally.sizes[SITE_BOUND] <= group_bytes:
        return {}
    census = _Census(extracted.workspace, extracted.split(tasks), tasks, group_bytes)
    measured = engine.run(
        Phase("measure sites", len(census.pieces), census.send, _SIZES), Phase("find giant sites", tasks, census.add_up)
    )
    return {site: math.ceil(size / group_bytes) for site, size in measured.sizes.items()}


def to_site_groups(documents: pa.RecordBatch, giants: Mapping[str, int], tasks: int) -> pa.RecordBatch:
    """Give each row its `site_group`, and address it to that group's task. Rows without a site are spread by id."""
    sites = documents["site"]
    captures = id_numbers(documents["id"])[:, 1]
    if giants:
        named = pc.dictionary_encode(sites)
        groups = pa.array([giants.get(site) for site in named.dictionary.to_pylist()], pa.uint64()).take(named.indices)
        group = pa.array(range_of(captures, groups.fill_null(1).to_numpy()), mask=is_null(groups))
        sites = pc.coalesce(pc.binary_join_element_wise(sites, group.cast(pa.string()), _GROUP_MARK), sites)
    hashes = np.where(is_null(sites), captures, hash_texts(sites))
    return addressed(with_columns(documents, {"site_group": sites}), range_of(hashes, tasks))


def whole_groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Cut rows that are sorted by `site_group` into batches that split no group."""
    held: list[pa.RecordBatch] = []
    for batch in rebatch(batches, BATCH_BYTES // 4):
        last = batch["site_group"][-1]
        cut = pc.index(batch["site_group"], last).as_py() if last.is_valid else len(batch)
        continues = cut == 0 and held and held[-1]["site_group"][-1] == last
        if continues or sum(part.nbytes for part in held) + batch.nbytes < BATCH_BYTES:
            held.append(batch)
            continue
        if held or cut:
            yield join([*held, batch.slice(0, cut)])
        held = [batch.slice(cut)] if cut < len(batch) else []
    if held:
        yield join(held)


@dataclass(frozen=True)
class _Census:
    workspace: Workspace
    pieces: Sequence[Sequence[Piece]]
    tasks: int
    group_bytes: float

    def send(self, number: int, _: Iterator[pa.RecordBatch], __: Tally) -> Iterator[pa.RecordBatch]:
        for documents in self.workspace.read(self.pieces[number], _SIZES.names):
            sizes = site_sizes(documents)
            rows = pa.record_batch([list(sizes), list(sizes.values())], _SIZES)
            yield addressed(rows, range_of(hash_texts(rows["site"]), self.tasks))

    def add_up(self, _: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> None:
        sizes: Counter[str] = Counter()
        for batch in batches:
            sizes.update(site_sizes(batch))
        tally.sizes.update({site: size for site, size in sizes.items() if size > self.group_bytes})

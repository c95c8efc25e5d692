"""Once a page has opted out, delete the text that its earlier captures left in working files and reports."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.index import OPTED_OUT
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.sorted_files import numbers_of, read_whole
from lpdata.pipeline.publishing.leftovers import dumps_with_work, forget_examples, purge_work
from lpdata.pipeline.publishing.publication import Change, Writer
from lpdata.pipeline.records.batches import equals, join, no_rows, starts_run
from lpdata.pipeline.records.ids import address_numbers
from lpdata.pipeline.records.schema import DOCUMENT, subset
from lpdata.stages.base import Mask
from lpdata.stages.optout import OptOut
from lpdata.stages.removed import REMOVED, REMOVED_COPY
from lpdata.stages.verdicts import OPTED_OUT_LATER

_MOST_LISTED = 1_000_000
_COLUMNS = subset(DOCUMENT, ["id", "fetched_at"])
_OTHER_RULES = {f"{OptOut.name}/{rule}" for rule in (REMOVED, REMOVED_COPY, OPTED_OUT_LATER)}
_ANY_TIME = np.iinfo(np.int64).max


def erase_opted_out(change: Change, writer: Writer, new: Summary) -> None:
    """The new dump's opt-outs apply to every dump, and every dump's to the new one."""
    corpus = writer.corpus
    others = [dump for dump in change.dumps.values() if dump.dump != new.dump]
    everywhere = dumps_with_work(corpus)
    for sources, targets in ([new], everywhere), (others, [new.dump]):
        count = sum(map(_count_opt_outs, sources))
        if count > _MOST_LISTED:
            # So many reach into nearly every shard of another crawl. The new dump keeps its work unless it was hit.
            is_hit = f"{OptOut.name}/{OPTED_OUT_LATER}" in new.dropped
            for dump in (name for name in targets if is_hit or name != new.dump):
                corpus.storage.delete_folder(corpus.address(layout.work(dump)))
        elif count:
            captures = (rows for dump in sources for rows in _all_captures(dump, change))
            purge_work(writer, targets, _OptOuts.of(captures).bar)
    forget_opted_out(change)


def forget_opted_out(change: Change) -> None:
    """Take the pages that have opted out from the examples of every report."""
    if any(map(_count_opt_outs, change.dumps.values())):
        forget_examples(change, change.dumps, _at_examples(change).bar)


@dataclass(frozen=True)
class _OptOuts:
    addresses: Hashes  # sorted
    times: NDArray[np.int64]  # of each address's last opt-out

    @classmethod
    def of(cls, captures: Iterable[pa.RecordBatch]) -> "_OptOuts":
        found = (rows.filter(equals(rows["state"], OPTED_OUT)).select(_COLUMNS.names) for rows in captures)
        opt_outs = join([no_rows(_COLUMNS), *found])
        addresses = address_numbers(opt_outs["id"])
        times = opt_outs["fetched_at"].cast(pa.int64()).fill_null(_ANY_TIME).to_numpy()
        order = np.lexsort((-times, addresses))
        last = order[starts_run(addresses[order])]
        return cls(addresses[last], times[last])

    def bar(self, records: pa.RecordBatch) -> Mask:
        if not len(self.addresses):
            return np.zeros(len(records), bool)
        addresses = address_numbers(records["id"].fill_null("0" * 32))
        at = np.searchsorted(self.addresses[:-1], addresses)
        times = records["fetched_at"].cast(pa.int64()).fill_null(0).to_numpy()
        return (self.addresses[at] == addresses) & (times <= self.times[at])


def _count_opt_outs(dump: Summary) -> int:
    own = (
        count for rule, count in dump.dropped.items() if rule.startswith(f"{OptOut.name}/") and rule not in _OTHER_RULES
    )
    return sum(own)


def _all_captures(dump: Summary, change: Change) -> Iterable[pa.RecordBatch]:
    if _count_opt_outs(dump):
        for path in dump.files_of("captures"):
            yield from read_whole(change.corpus.storage, change.address(path), [*_COLUMNS.names, "state"])


def _at_examples(change: Change) -> _OptOuts:
    """Look up only the addresses that a report quotes."""
    examples = (one for dump in change.dumps for own in change.insights(dump).examples() for one in own)
    wanted = numbers_of(example.id for example in examples if example.id)

    def captures(dump: Summary) -> Iterable[pa.RecordBatch]:
        files = {
            change.address(path).removeprefix(change.corpus.address("")): file
            for path, file in dump.files_of("captures").items()
        }
        with change.corpus.lookup(files) as lookup:
            yield from (rows for _, rows in lookup.rows(wanted))

    return _OptOuts.of(rows for dump in change.dumps.values() if _count_opt_outs(dump) for rows in captures(dump))

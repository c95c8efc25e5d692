"""What a run stages beside its dump's files."""

from collections.abc import Collection
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import DROPPED_EXAMPLES, Insights
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.takedowns import RemovalRecord
from lpdata.pipeline.publishing.leftovers import forget_examples, purge_work
from lpdata.pipeline.publishing.publication import Change, Writer
from lpdata.pipeline.records.batches import is_null
from lpdata.stages.base import Mask
from lpdata.stages.support.removals import Removals


def stage_insights(change: Change, dump: str, insights: Insights) -> None:
    """Only pages that reached the corpus stand for those that passed a rule."""
    for rule, examples in insights.passed.items():
        insights.passed[rule] = [one for one in examples if one.id in insights.confirmed][:DROPPED_EXAMPLES]
    insights.confirmed = set()
    change.set_insights(dump, insights)


def stage_takedowns(
    change: Change, writer: Writer, dump: Summary, record: RemovalRecord, copies: Collection[str]
) -> None:
    """Pass 1 knows nothing of takedowns, so that they never make it out of date. Delete what it stored of them."""
    entries = change.corpus.removed()
    if not entries:
        return
    is_barred = partial(_is_taken_down, Removals(entries), pa.array(copies, pa.string()))
    purge_work(writer, [dump.dump], is_barred)
    forget_examples(change, [dump.dump], is_barred)
    change.set_file(layout.REMOVAL_RECORD, record.model_dump_json().encode())


def _is_taken_down(removals: Removals, copy_ids: pa.Array, records: pa.RecordBatch) -> Mask:
    return ~is_null(removals.naming(records)) | ~is_null(pc.index_in(records["id"], copy_ids))

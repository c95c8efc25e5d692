"""Name the stored documents that give way to other captures, so that they can be retired."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.passes.choice.mirrors import MIRRORS
from lpdata.pipeline.passes.choice.ranges import CHOSEN, VERDICT, Ranges
from lpdata.pipeline.passes.work import Finished
from lpdata.pipeline.publishing.publication import Change
from lpdata.pipeline.publishing.retirement import RETIREMENTS, Retirements, bytes_to_rewrite
from lpdata.pipeline.records.batches import conform, equals, with_columns
from lpdata.pipeline.spark import Batches
from lpdata.stages.verdicts import IN_OTHER_DUMP, OPTED_OUT_LATER, REPLACED, Duplicates, LaterOptOut, Versions

_STAGES = {OPTED_OUT_LATER: LaterOptOut.name, REPLACED: Versions.name, IN_OTHER_DUMP: Duplicates.name}


def superseded(chosen: Finished, change: Change, min_similarity: float) -> Retirements:
    """These are the documents that the new dump's captures replace, opt out of, or show to be outdated mirrors."""
    ranges = {step: Ranges.of(chosen, step) for step in (CHOSEN, MIRRORS)}
    counts = chosen.tally.retired
    find = partial(_superseded_in, ranges, change.new_dump, min_similarity)
    return Retirements(find, ranges[CHOSEN].count, list(counts), bytes_to_rewrite(counts, change))


def _as_retirements(stored: pa.RecordBatch, min_similarity: float) -> pa.RecordBatch:
    """The captures must have their verdicts. The copies of a text stay out only if its revision is like it."""
    verdicts = stored["verdict"]
    is_rewritten = equals(pc.less(stored["similarity"], min_similarity), True)
    columns = {
        "id": pc.coalesce(stored["stored_id"], stored["id"]),
        "capture_id": stored["id"],
        "stage": pa.array(_STAGES.values()).take(pc.index_in(verdicts, pa.array(list(_STAGES)))),
        "rule": verdicts,
        "replaced_dump": pc.if_else(pc.equal(stored["replaced_dump"], stored["dump"]), None, stored["replaced_dump"]),
        "frees_copies": equals(verdicts, OPTED_OUT_LATER) | is_rewritten,
    }
    return conform(with_columns(stored, columns), RETIREMENTS)


def _superseded_in(ranges: dict[str, Ranges], new_dump: str | None, min_similarity: float, number: int) -> Batches:
    for step, link in (CHOSEN, "replaced_dump"), (MIRRORS, "duplicate_dump"):
        if not ranges[step].count:
            continue
        for captures in ranges[step].read(step, number, ["id", "stored_id", "dump", *VERDICT.names]):
            stored = captures.filter(captures["dump"].is_valid())
            yield _as_retirements(with_columns(stored, {link: stored[link].fill_null(new_dump)}), min_similarity)

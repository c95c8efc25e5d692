"""Bring the captures of each address together, from this dump and from the others, and let them succeed each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus.index import KEPT, NOT_KEPT, OPTED_OUT
from lpdata.pipeline.passes.choice.ranges import CANDIDATES, Ranges, numbered
from lpdata.pipeline.passes.choice.ranking import NO_REVISION, RANKED_BY, rank
from lpdata.pipeline.passes.choice.succession import Numbers, in_order, succession
from lpdata.pipeline.passes.history import History
from lpdata.pipeline.passes.work import Piece, Workspace
from lpdata.pipeline.records.batches import conform, count_values, equals, is_null, join, rebatch, with_columns
from lpdata.pipeline.records.ids import address_numbers, range_of
from lpdata.pipeline.records.schema import TEXT_MARKS
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.minhash import similarity
from lpdata.stages.optout import OptOut
from lpdata.stages.verdicts import IN_OTHER_DUMP, OPTED_OUT_LATER, REPLACED

STEP = "versions"

_DESCRIPTION = ["id", "fetched_at", "words", "text_hash", *TEXT_MARKS.names, "signature", "bands"]


@dataclass(frozen=True)
class VersionChoice:
    source: Workspace
    files: Sequence[Piece]
    history: History
    ranges: Ranges
    replaces: bool
    honours_opt_outs: bool

    def phases(self) -> list[Phase]:
        return [
            Phase("send captures", len(self.files), self._send, CANDIDATES, sorted_by=["id", "place"]),
            Phase("choose among versions", self.ranges.count, self._choose),
        ]

    def _send(self, number: int, _: Batches, __: Tally) -> Batches:
        batches = self.source.read([self.files[number]], [*_DESCRIPTION, *RANKED_BY, "stage", "removed_by"])
        for documents, places in numbered(batches, number):
            opts_out = equals(documents["stage"], OptOut.name) & is_null(documents["removed_by"])
            columns = {"place": places, "rank": rank(documents), "state": pc.if_else(opts_out, OPTED_OUT, NOT_KEPT)}
            captures = with_columns(documents, columns).filter(opts_out | is_null(documents["stage"]))
            yield addressed(captures, range_of(address_numbers(captures["id"]), self.ranges.count))

    def _choose(self, number: int, batches: Batches, tally: Tally) -> None:
        tally.add(self.ranges.commit(STEP, number, CANDIDATES, partial(self._judged, batches)))

    def _judged(self, batches: Batches, tally: Tally) -> Batches:
        with self.history.reading() as history:
            for own in whole_addresses(batches):
                with tally.timing("versions"):
                    stored = [conform(rows, CANDIDATES) for rows in history.captures_at(address_numbers(own["id"]))]
                    captures = join([own, *stored])
                    if not self.honours_opt_outs:
                        captures = captures.filter(~equals(captures["state"], OPTED_OUT))
                    judged = with_succession(captures, self.replaces, tally)
                    is_own = is_null(judged["dump"])
                    is_retired = equals(judged["state"], KEPT) & ~is_null(judged["verdict"])
                    tally.retired.update(count_values(judged["dump"].filter(is_retired)))
                    judged = judged.filter(is_own | is_retired).sort_by([("id", "ascending"), ("place", "ascending")])
                yield judged


def with_succession(captures: pa.RecordBatch, replaces: bool, tally: Tally) -> pa.RecordBatch:
    """Give a verdict to each of the `CANDIDATES` that gives way to another capture of its address."""
    captures = in_order(captures)
    barred_by, revised_by, same_as = succession(captures, replaces)
    successors = np.where(barred_by >= 0, barred_by, revised_by if replaces else -1)
    originals = np.where(is_null(captures["dump"]) & (successors < 0), same_as, -1)
    verdicts = np.select([barred_by >= 0, successors >= 0, originals >= 0], [0, 1, 2], -1)
    ranks = captures["rank"].fill_null(0).to_numpy(zero_copy_only=False, writable=True)
    texts = _texts_at_addresses(captures)
    outdated = _last_revised(texts, revised_by)
    is_revision = outdated >= 0
    ranks[is_revision] &= ~NO_REVISION
    # Another dump may have dropped a revision as a near-copy, not knowing of the capture that it revises.
    is_nowhere = ~np.isin(texts, texts[is_null(captures["dump"]) | equals(captures["state"], KEPT)])
    is_overlooked = is_revision & ~equals(captures["is_revision"], True) & is_nowhere & (successors < 0)
    tally.overlooked.update(count_values(captures["dump"].filter(is_overlooked)))
    ids = pc.coalesce(captures["stored_id"], captures["id"])
    columns = {
        "rank": ranks,
        "is_revision": is_revision,
        "outdated_hash": _take(captures["final_hash"], outdated),
        "outdated_signature": _take(captures["signature"], outdated),
        "verdict": _take(pa.array([OPTED_OUT_LATER, REPLACED, IN_OTHER_DUMP]), verdicts),
        "similarity": _similarities(captures["signature"], np.where(successors >= 0, revised_by, -1), originals),
        "duplicate_of": _take(ids, originals),
        "duplicate_dump": _take(captures["dump"], originals),
        "replaced_by": _take(ids, successors),
        "replaced_dump": _take(captures["dump"], successors),
    }
    return with_columns(captures, columns)


def _texts_at_addresses(captures: pa.RecordBatch) -> Hashes:
    """Captures get the same number if they have the same address and the same text."""
    return address_numbers(captures["id"]) ^ captures["final_hash"].fill_null(0).to_numpy().view(np.uint64)


def _last_revised(texts: Hashes, revised_by: Numbers) -> Numbers:
    """Find the position of the newest capture that each one's text revises, or -1."""
    revised = np.flatnonzero(revised_by >= 0)
    at = pc.index_in(texts, pa.array(texts[revised_by[revised]]))
    return np.append(revised, -1)[at.fill_null(-1).to_numpy()]


def _similarities(signatures: pa.Array, revised_by: Numbers, originals: Numbers) -> pa.Array:
    """Say how alike each capture is to its revision, or to the stored capture that it repeats."""
    is_revised = revised_by >= 0
    values = np.ones(len(signatures), np.float32)
    values[is_revised] = similarity(signatures.filter(is_revised), signatures.take(revised_by[is_revised]))
    return pa.array(values, mask=~is_revised & (originals < 0))


def _take(values: pa.Array, positions: Numbers) -> pa.Array:
    return values.take(pa.array(positions, mask=positions < 0))


def whole_addresses(batches: Iterable[pa.RecordBatch]) -> Batches:
    """Cut rows that are sorted by id into batches that split no address."""
    held: list[pa.RecordBatch] = []
    for batch in rebatch(batches):
        addresses = address_numbers(batch["id"])
        cut = int(np.searchsorted(addresses, addresses[-1]))
        if cut:
            yield join([*held, batch[:cut]])
            held = []
        held.append(batch[cut:])
    if held:
        yield join(held)

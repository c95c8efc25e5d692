"""The rules by which captures of one address succeed each other. They do not depend on the order of the runs.

- A capture that opts out bars every capture that is not later than it.
- A text is as recent as the last capture that had it.
- A more recent text replaces an older one if it is a revision of it: alike, whole and not much shorter.
- A capture whose text is in the corpus already is unchanged.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.text import Bytes, Offsets, inlined, kernel
from lpdata.pipeline.corpus.index import KEPT, OPTED_OUT
from lpdata.pipeline.records.batches import equals, is_null, starts_run
from lpdata.pipeline.records.ids import address_numbers
from lpdata.stages.base import Mask
from lpdata.stages.minhash import as_matrix, pair_similarity

Numbers = NDArray[np.int64]

_UNDATED = -1
_LEAST_LENGTH = 0.6  # of the older text; anything shorter may be a stub or a teaser
_LEAST_OVERLAP = 0.45  # of the shorter text's shingles
_LEAST_SIMILARITY = 0.12  # five standard errors above what the signatures of unrelated texts give
_MOST_RIVALS = 2048  # so that an address with very many rows takes linear time


class Succession(NamedTuple):
    """Each array gives, for each capture, the position of another one, or -1."""

    barred_by: Numbers
    revised_by: Numbers
    same_as: Numbers  # a capture that is kept in another dump


class _Texts(NamedTuple):
    raw_hashes: Numbers
    final_hashes: Numbers
    words: Numbers
    is_cut: Mask
    signatures: Bytes


def in_order(captures: pa.RecordBatch) -> pa.RecordBatch:
    """Sort captures by address, and then from the newest to the oldest."""
    keys = {
        "address": address_numbers(captures["id"]),
        "date": -_dates(captures),
        "id": captures["id"],
        "dump": captures["dump"],
    }
    order = [(name, "ascending") for name in keys]
    return captures.take(pc.sort_indices(pa.record_batch(keys), order))


def succession(captures: pa.RecordBatch, replaces: bool) -> Succession:
    """The captures must be `in_order`. One without a signature takes part only in opt-outs."""
    bounds = np.append(np.flatnonzero(starts_run(address_numbers(captures["id"]))), len(captures))
    dates = _dates(captures)
    opts_out = equals(captures["state"], OPTED_OUT)
    barred_by = _find_bars(bounds, dates, opts_out)
    takes_part = ~is_null(captures["signature"]) & (barred_by < 0) & ~opts_out
    texts = _texts_of(captures)
    recency = _find_recency(bounds, takes_part, dates, texts)
    revised_by = _find_revisions(bounds, takes_part, recency, texts)
    stays = equals(captures["state"], KEPT) & ((revised_by < 0) | (not replaces))
    return Succession(barred_by, revised_by, _find_same(bounds, takes_part, stays, texts))


def _dates(captures: pa.RecordBatch) -> Numbers:
    return _numbers(captures["fetched_at"], _UNDATED)


def _numbers(column: pa.Array, missing: int = 0) -> Numbers:
    return column.cast(pa.int64()).fill_null(missing).to_numpy(zero_copy_only=False, writable=True)


def _texts_of(captures: pa.RecordBatch) -> _Texts:
    present = as_matrix(captures["signature"].drop_null())
    signatures = np.zeros((len(captures), present.shape[1]), np.uint8)
    signatures[~is_null(captures["signature"])] = present
    hashes = _numbers(captures["text_hash"]), _numbers(captures["final_hash"])
    return _Texts(*hashes, _numbers(captures["words"]), equals(captures["truncated"], True), signatures)


@kernel
def _find_bars(bounds: Offsets, dates: Numbers, opts_out: Mask) -> Numbers:
    barred_by = np.full(len(dates), -1)
    for address in range(len(bounds) - 1):
        captures = range(bounds[address], bounds[address + 1])
        for newest in captures:
            if opts_out[newest]:
                for capture in captures:
                    if not opts_out[capture] and (dates[capture] <= dates[newest] or dates[newest] == _UNDATED):
                        barred_by[capture] = newest
                break
    return barred_by


@kernel
def _find_recency(bounds: Offsets, takes_part: Mask, dates: Numbers, texts: _Texts) -> Numbers:
    recency = dates.copy()
    for address in range(len(bounds) - 1):
        start = bounds[address]
        for capture in range(start, bounds[address + 1]):
            for rival in range(start, min(capture, start + _MOST_RIVALS)):
                if takes_part[rival] and _is_same(texts, capture, rival):
                    recency[capture] = max(recency[capture], dates[rival])
    return recency


@kernel
def _find_revisions(bounds: Offsets, takes_part: Mask, recency: Numbers, texts: _Texts) -> Numbers:
    """The most recent revision wins."""
    revised_by = np.full(len(recency), -1)
    for address in range(len(bounds) - 1):
        start = bounds[address]
        stop = bounds[address + 1]
        for capture in range(start, stop):
            if not takes_part[capture] or recency[capture] == _UNDATED:
                continue
            latest = recency[capture]
            for rival in range(start, min(stop, start + _MOST_RIVALS)):
                if takes_part[rival] and recency[rival] > latest and _is_revision(texts, rival, capture):
                    revised_by[capture] = rival
                    latest = recency[rival]
    return revised_by


@kernel
def _find_same(bounds: Offsets, takes_part: Mask, stays: Mask, texts: _Texts) -> Numbers:
    same_as = np.full(len(stays), -1)
    for address in range(len(bounds) - 1):
        start = bounds[address]
        stop = bounds[address + 1]
        for capture in range(start, stop):
            for rival in range(start, min(stop, start + _MOST_RIVALS)):
                if stays[rival] and takes_part[rival] and takes_part[capture] and _is_same(texts, capture, rival):
                    same_as[capture] = rival
                    break
    return same_as


@inlined
def _is_same(texts: _Texts, one: int, other: int) -> bool:
    return texts.raw_hashes[one] == texts.raw_hashes[other] or texts.final_hashes[one] == texts.final_hashes[other]


@inlined
def _is_revision(texts: _Texts, newer: int, older: int) -> bool:
    if texts.is_cut[newer] or texts.words[newer] < _LEAST_LENGTH * texts.words[older] or _is_same(texts, newer, older):
        return False
    similarity = pair_similarity(texts.signatures[newer], texts.signatures[older])
    shared_words = similarity / (1 + similarity) * (texts.words[newer] + texts.words[older])
    return similarity >= _LEAST_SIMILARITY and shared_words >= _LEAST_OVERLAP * min(
        texts.words[newer], texts.words[older]
    )

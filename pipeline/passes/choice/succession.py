"""The rules by which captures of one address succeed each other. They do not depend on the order of the runs.

- A capture that opts out bars every capture that is not later than it.
- A text is as recent as the last capture that had it.
- A more recent text replaces an older one if it is a revision of it: alike, not much shorter, and not its opening.
- Of several different rows of one date, it replaces only one that it is clearly most like.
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
_LONGEST_TEASER = 0.9  # of the older text, for one that lacks its ending and has little of its own
_NEARLY_ALL = 0.85  # of a text's words
_LEAST_OVERLAP = 0.45  # of the shorter text's shingles
_LEAST_SIMILARITY = 0.12  # five standard errors above what the signatures of unrelated texts give
_MOST_OVERLAP_OF_PARTS = 0.7  # rows of one date that share more are drafts of one text, and not parts of a document
_CLEAR_LEAD = 0.1  # in similarity
_MOST_RIVALS = 2048  # so that an address with very many rows takes linear time


class Succession(NamedTuple):
    """Each array gives, for each capture, the position of another one, or -1."""

    barred_by: Numbers
    revised_by: Numbers
    same_as: Numbers  # a capture that is kept in another dump


class _Texts(NamedTuple):
    raw_hashes: Numbers
    final_hashes: Numbers
    ending_hashes: Numbers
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
    revised_by = _find_revisions(bounds, takes_part, dates, recency, texts)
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
    hashes = [_numbers(captures[name]) for name in ("text_hash", "final_hash", "ending_hash")]
    return _Texts(
        hashes[0], hashes[1], hashes[2], _numbers(captures["words"]), equals(captures["truncated"], True), signatures
    )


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
def _find_revisions(bounds: Offsets, takes_part: Mask, dates: Numbers, recency: Numbers, texts: _Texts) -> Numbers:
    """The most recent revision wins."""
    revised_by = np.full(len(recency), -1)
    for address in range(len(bounds) - 1):
        start = bounds[address]
        stop = bounds[address + 1]
        for capture in range(start, stop):
            if not takes_part[capture] or recency[capture] == _UNDATED:
                continue
            latest = recency[capture]
            last = min(stop, start + _MOST_RIVALS)
            for rival in range(start, last):
                is_newer = takes_part[rival] and recency[rival] > latest
                if not (is_newer and _is_revision(texts, rival, capture)):
                    continue
                if not _fits_another_part(texts, rival, capture, takes_part, dates, start, last):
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
    new_words = texts.words[newer]
    old_words = texts.words[older]
    if texts.is_cut[newer] or new_words < _LEAST_LENGTH * old_words or _is_same(texts, newer, older):
        return False
    shared_words = _shared_words(texts, newer, older)
    stops_early = new_words < _LONGEST_TEASER * old_words and texts.ending_hashes[newer] != texts.ending_hashes[older]
    if stops_early and shared_words >= _NEARLY_ALL * new_words:
        return False
    is_alike = _similarity(texts, newer, older) >= _LEAST_SIMILARITY
    return is_alike and shared_words >= _LEAST_OVERLAP * min(new_words, old_words)


@kernel
def _fits_another_part(
    texts: _Texts, newer: int, older: int, takes_part: Mask, dates: Numbers, start: int, stop: int
) -> bool:
    """The sections of a statute can share an address, a date and a preamble. A new section revises none of them."""
    if _shared_words(texts, newer, older) >= _NEARLY_ALL * texts.words[older]:
        return False
    similarity = _similarity(texts, newer, older)
    for other in range(start, stop):
        if takes_part[other] and dates[other] == dates[older]:
            shorter = min(texts.words[other], texts.words[older])
            is_another_part = _shared_words(texts, other, older) < _MOST_OVERLAP_OF_PARTS * shorter
            if is_another_part and similarity < _similarity(texts, newer, other) + _CLEAR_LEAD:
                return True
    return False


@inlined
def _similarity(texts: _Texts, one: int, other: int) -> float:
    return pair_similarity(texts.signatures[one], texts.signatures[other])


@kernel
def _shared_words(texts: _Texts, one: int, other: int) -> float:
    similarity = _similarity(texts, one, other)
    return similarity / (1 + similarity) * (texts.words[one] + texts.words[other])

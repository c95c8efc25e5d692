"""A record's id has 16 hex digits that its address decides, and 16 that its address, date and text decide.

Files are sorted by id, so every capture of an address is found in one place. Ids are stored, and must never change.
"""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from lpdata.models.support.text import Hashes, Utf8
from lpdata.stages.pii import mask_urls
from lpdata.stages.support.sites import page_names
from lpdata.stages.support.sites.parts import rewrite

ADDRESS_DIGITS = 16

_TRACKING = r"utm_\w+=|fbclid=|gclid=|msclkid=|igshid=|mc_[ce]id="


def id_prefix(url: str) -> str:
    """The ids of all captures of the page begin with this."""
    return id_prefixes(pa.array([url.encode(errors="replace")], pa.string()))[0].as_py()


def id_prefixes(urls: pa.Array) -> pa.StringArray:
    return pa.array([f"{number:016x}" for number in hash_texts(_addresses(urls)).tolist()], pa.string())


def make_ids(
    urls: pa.Array, times: pa.Array, text_hashes: Hashes, source_ids: pa.Array | None = None
) -> pa.StringArray:
    """A record without a URL has its source id for an address, or failing that its text."""
    names = _addresses(urls)
    if source_ids is not None:
        names = pc.coalesce(names, pc.binary_join_element_wise("id:", source_ids, ""))
    addresses = np.where(names.is_valid().to_numpy(zero_copy_only=False), hash_texts(names), text_hashes)

    def one_id(address: int, url: str | None, time: int | None, text_hash: int) -> str:
        return f"{address:016x}" + xxh3_64_hexdigest(f"{url} {time} {text_hash}".encode())

    microseconds = times.cast(pa.int64()).to_pylist()
    return pa.array(map(one_id, addresses.tolist(), urls.to_pylist(), microseconds, text_hashes.tolist()), pa.string())


def _addresses(urls: pa.Array) -> pa.StringArray:
    """Parameters that only track the reader make no other address."""

    def untracked(name: str) -> str:
        path, _, query = name.partition("?")
        kept = "&".join(pair for pair in query.split("&") if not re.match(_TRACKING, pair))
        return f"{path}?{kept}" if kept else path.rstrip("/")

    names = page_names(urls)
    is_tracked = pc.match_substring_regex(names, f"[?&](?:{_TRACKING})").fill_null(False)
    return rewrite(names, is_tracked, untracked)


def mask_source_ids(source_ids: pa.Array) -> pa.Array:
    """Mask an id that holds an e-mail address or a password. A hash of the whole keeps it apart from the others."""
    masked = mask_urls(source_ids)
    if masked.equals(source_ids):
        return source_ids
    hashes = pa.array([f"{number:016x}" for number in hash_texts(source_ids).tolist()])
    return pc.if_else(pc.equal(masked, source_ids), source_ids, pc.binary_join_element_wise(masked, hashes, "~"))


def hash_texts(texts: pa.Array) -> Hashes:
    data, offsets = Utf8.of(texts)
    view = data.data
    return np.fromiter((xxh3_64_intdigest(view[start:end]) for start, end in pairwise(offsets.tolist())), np.uint64)


def id_numbers(ids: pa.Array) -> Hashes:
    """Read the two halves of each id as a row of two numbers."""
    if not len(ids):
        return np.empty((0, 2), np.uint64)
    digits = pc.binary_join(pa.ListArray.from_arrays([0, len(ids)], ids), "")[0].as_py()
    return np.frombuffer(bytes.fromhex(digits), ">u8").astype(np.uint64).reshape(-1, 2)


def address_numbers(ids: pa.Array) -> Hashes:
    """Read the first half of each id as a number."""
    return id_numbers(ids)[:, 0]


def range_of(hashes: Hashes, ranges: int | NDArray[np.uint64]) -> NDArray[np.int32]:
    """Divide the 64-bit numbers into so many equal ranges, and say in which one each hash lies."""
    half = np.uint64(32)
    return ((hashes >> half) * np.uint64(ranges) >> half).astype(np.int32)

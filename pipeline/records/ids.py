"""A record's id: 16 hex digits that its address decides, then 16 that its address, date and text decide.

Files are sorted by id, so every capture of an address is found in one place. Ids are stored: never change them.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from lpdata.models.support.text import Hashes, Utf8
from lpdata.stages.support.sites import page_name


def id_prefix(url: str) -> str:
    return xxh3_64_hexdigest(page_name(url).encode(errors="replace"))


def make_ids(urls: pa.Array, times: pa.Array, text_hashes: Hashes) -> pa.StringArray:
    def one(url: str | None, time: int | None, text_hash: int) -> str:
        capture = xxh3_64_hexdigest(f"{url} {time} {text_hash}".encode())
        return (id_prefix(url) if url else f"{text_hash:016x}") + capture

    return pa.array(map(one, urls.to_pylist(), times.cast(pa.int64()).to_pylist(), text_hashes.tolist()), pa.string())


def hash_texts(texts: pa.Array) -> Hashes:
    data, offsets = Utf8.of(texts)
    view = data.data
    return np.fromiter((xxh3_64_intdigest(view[start:end]) for start, end in pairwise(offsets.tolist())), np.uint64)


def id_numbers(ids: pa.Array) -> Hashes:
    """The two halves of each id, as a row of two numbers."""
    if not len(ids):
        return np.empty((0, 2), np.uint64)
    digits = pc.binary_join(pa.ListArray.from_arrays([0, len(ids)], ids), "")[0].as_py()
    return np.frombuffer(bytes.fromhex(digits), ">u8").astype(np.uint64).reshape(-1, 2)


def range_of(hashes: Hashes, ranges: int | NDArray[np.uint64]) -> NDArray[np.int32]:
    """Which of so many equal ranges of the 64-bit numbers each hash lies in."""
    half = np.uint64(32)
    return ((hashes >> half) * np.uint64(ranges) >> half).astype(np.int32)

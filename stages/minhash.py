"""MinHash signatures and LSH band keys. They are stored in the index: a change to any hash needs a new `_VERSION`."""

from typing import Any, ClassVar, Literal

import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray
from pydantic import Field

from lpdata.models.support.text import Bytes, Hashes, Offsets, Utf8, inlined, kernel, mix, split_words
from lpdata.stages.base import Outcome, Settings, Stage
from lpdata.stages.support.shingles import GOLDEN_RATIO, Shingles

Minima = NDArray[np.uint32]

_VERSION = 1
_CHANCE_AGREEMENT = 1 / 16  # of 4 bits
_HIGH_HALF = np.uint64(32)


class MinHashSettings(Settings):
    bands: int = Field(default=14, ge=1, le=128)
    """The defaults are FineWeb's. With them, two documents share a band with probability 0.9996 at similarity 0.9, 0.92
    at 0.8 and 0.05 at 0.5."""

    rows: int = Field(default=8, ge=1, le=32)

    shingle_words: int = Field(default=5, ge=1, le=64)

    min_similarity: float = Field(default=0.8, ge=0, le=1)
    """Sharing a band is not enough: the signatures must agree too, which spares pages that only share a template."""

    scope: Literal["corpus", "dump"] = "corpus"
    """With `corpus`, copies of what other dumps published are dropped too. With `dump`, each dump stands by itself."""

    @property
    def scheme(self) -> dict[str, int]:
        """Hashes made under different schemes cannot be compared."""
        return {"version": _VERSION, "bands": self.bands, "rows": self.rows, "shingle_words": self.shingle_words}


class MinHash(Stage[MinHashSettings]):
    """This stage sets `bands`, a little-endian 64-bit key for each band, and `signature`, 4 bits of each MinHash.

    It drops nothing itself: finding the documents that share a band takes the whole dump.
    """

    name = "minhash"
    depends_on: ClassVar = {"bands", "rows", "shingle_words"}
    compares_documents = True
    working_columns: ClassVar = {"bands": pa.binary(), "signature": pa.binary()}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome(columns=hash_columns(documents["text"], self.settings))


def hash_columns(texts: pa.Array, settings: MinHashSettings) -> dict[str, pa.BinaryArray]:
    """Compute each text's `bands` and `signature`."""
    permutations = settings.bands * settings.rows
    permutations += permutations % 2  # a signature has whole bytes
    minima = _minima(*_shingles(texts, settings.shingle_words), permutations)
    keys, signatures = _summarise(minima, settings.bands, settings.rows)
    return {"bands": _binary(keys.astype("<u8", copy=False)), "signature": _binary(signatures)}


def similarity(a: pa.Array, b: pa.Array) -> NDArray[np.float64]:
    """Estimate the Jaccard similarity of each pair of documents from their signatures."""
    return _similarities(as_matrix(a), as_matrix(b))


@inlined
def pair_similarity(a: Bytes, b: Bytes) -> float:
    agreeing = 0
    for at in range(len(a)):
        difference = a[at] ^ b[at]
        agreeing += (difference < 16) + (difference & 15 == 0)
    agreement = agreeing / (2 * len(a))
    return max((agreement - _CHANCE_AGREEMENT) / (1 - _CHANCE_AGREEMENT), 0.0)


def as_matrix(values: pa.Array) -> Bytes:
    """View binary values of one length as the rows of a matrix."""
    data, offsets = Utf8.of(values.cast(pa.binary()))
    width = offsets[1] - offsets[0] if len(values) else 0
    return data[offsets[0] : offsets[-1]].reshape(len(values), width)


@kernel
def _similarities(a: Bytes, b: Bytes) -> NDArray[np.float64]:
    similarities = np.empty(len(a))
    for pair in range(len(a)):
        similarities[pair] = pair_similarity(a[pair], b[pair])
    return similarities


def _shingles(texts: pa.Array, size: int) -> tuple[Minima, Offsets]:
    """A text with too few words for a shingle gets one of its exact bytes, so short texts stay apart."""
    hashes, offsets = Shingles.of(split_words(texts), size)
    is_short = np.diff(offsets) == 0
    exact = [xxhash.xxh3_64_intdigest((text or "").encode()) for text in texts.filter(is_short).to_pylist()]
    hashes = np.insert(hashes, offsets[:-1][is_short], np.array(exact, np.uint64))
    return hashes.astype(np.uint32), offsets + np.concatenate([[0], is_short.cumsum()])


def _binary(matrix: NDArray[Any]) -> pa.BinaryArray:
    row = pa.binary(matrix.shape[1] * matrix.itemsize)
    return pa.Array.from_buffers(row, len(matrix), [None, pa.py_buffer(matrix.ravel())]).cast(pa.binary())


@kernel
def _minima(shingles: Minima, offsets: Offsets, permutations: int) -> Minima:
    """Find the least shingle of each text under each permutation `a * x + b`. In 32 bits, the loop vectorises."""
    minima = np.empty((len(offsets) - 1, permutations), np.uint32)
    for text in range(len(offsets) - 1):
        own = shingles[offsets[text] : offsets[text + 1]]
        for permutation in range(permutations):
            seed = mix(np.uint64(permutation + 1) * GOLDEN_RATIO)
            a = np.uint32(seed | np.uint64(1))
            b = np.uint32(seed >> _HIGH_HALF)
            least = np.uint32(0xFFFFFFFF)
            for at in range(len(own)):
                least = min(least, np.uint32(a * own[at] + b))
            minima[text, permutation] = least
    return minima


@kernel
def _summarise(minima: Minima, bands: int, rows: int) -> tuple[Hashes, Bytes]:
    texts, permutations = minima.shape
    keys = np.empty((texts, bands), np.uint64)
    signatures = np.empty((texts, permutations // 2), np.uint8)
    for text in range(texts):
        for band in range(bands):
            key = np.uint64(band + 1) * GOLDEN_RATIO
            for row in range(rows):
                key = mix(key ^ np.uint64(minima[text, band * rows + row]))
            keys[text, band] = key
        for pair in range(permutations // 2):
            high = mix(np.uint64(minima[text, 2 * pair]))
            low = mix(np.uint64(minima[text, 2 * pair + 1]))
            signatures[text, pair] = high & np.uint64(0xF0) | low & np.uint64(0x0F)
    return keys, signatures

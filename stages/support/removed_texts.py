"""Recognise copies of the texts that were taken down. Only their MinHashes are kept, from which no text can be read."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.text import Bytes, Hashes, kernel
from lpdata.stages.minhash import MinHashSettings, as_matrix, hash_columns, pair_similarity

SCHEME = MinHashSettings(bands=14, rows=8, shingle_words=5)
"""The hashes are stored, so they keep these settings whatever a run's are."""

_BAND_BYTES = 8 * SCHEME.bands
_LEAST_SIMILARITY = 0.8  # as in deduplication: what that would let both stay is another document


def sketch(texts: pa.Array) -> list[str]:
    return sketch_hashes(**hash_columns(texts, SCHEME))


def sketch_hashes(bands: pa.Array, signature: pa.Array) -> list[str]:
    """Write each text's bands and signature in hex digits."""
    return [row.tobytes().hex() for row in np.hstack([as_matrix(bands), as_matrix(signature)])]


class RemovedTexts:
    def __init__(self, sketches: Mapping[str, Sequence[str]]) -> None:
        """The sketches come by the entry of `removed.txt` that named their texts."""
        pairs = sorted((entry, digits) for entry, own in sketches.items() for digits in own)
        self._entries = pa.array([entry for entry, _ in pairs], pa.string())
        rows = as_matrix(pa.array([bytes.fromhex(digits) for _, digits in pairs], pa.binary()))
        self._signatures = rows[:, _BAND_BYTES:].copy()
        bands = rows[:, :_BAND_BYTES].copy().view("<u8")
        self._owners = np.argsort(bands, axis=None, kind="stable") // SCHEME.bands
        self.bands = np.sort(bands, axis=None)

    def __len__(self) -> int:
        return len(self._entries)

    def naming(self, texts: pa.Array) -> pa.StringArray:
        """Give each text an entry whose text it copies, or null."""
        if not len(self) or texts.null_count == len(texts):
            return pa.nulls(len(texts), pa.string())
        hashes = hash_columns(texts, SCHEME)
        bands = as_matrix(hashes["bands"]).copy().view("<u8")
        found = _find_originals(as_matrix(hashes["signature"]), bands, self._signatures, self.bands, self._owners)
        return self._entries.take(pa.array(found, mask=(found < 0) | texts.is_null().to_numpy(zero_copy_only=False)))


@kernel
def _find_originals(
    signatures: Bytes, bands: Hashes, removed: Bytes, removed_bands: Hashes, owners: NDArray[np.intp]
) -> NDArray[np.int64]:
    found = np.full(len(signatures), -1)
    for text in range(len(signatures)):
        for band in bands[text]:
            at = np.searchsorted(removed_bands, band)
            while found[text] < 0 and at < len(removed_bands) and removed_bands[at] == band:
                if pair_similarity(signatures[text], removed[owners[at]]) >= _LEAST_SIMILARITY:
                    found[text] = owners[at]
                at += 1
    return found

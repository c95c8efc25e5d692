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
_LEAST_SIMILARITY = 0.7  # lower than for deduplication, so that no copy comes back by a close call


def sketch(texts: pa.Array) -> list[str]:
    """Write each text's bands and signature in hex digits."""
    columns = hash_columns(texts, SCHEME)
    return [row.tobytes().hex() for row in np.hstack([as_matrix(columns["bands"]), as_matrix(columns["signature"])])]


class RemovedTexts:
    def __init__(self, sketches: Mapping[str, Sequence[str]]) -> None:
        """The sketches come by the entry of `removed.txt` that named their texts."""
        pairs = sorted((entry, digits) for entry, own in sketches.items() for digits in own)
        self._entries = pa.array([entry for entry, _ in pairs], pa.string())
        rows = as_matrix(pa.array([bytes.fromhex(digits) for _, digits in pairs], pa.binary()))
        self.bands = rows[:, :_BAND_BYTES].copy().view("<u8")
        self._signatures = rows[:, _BAND_BYTES:].copy()
        keys = _short_keys(self._signatures)
        self._owners = np.argsort(keys, axis=None, kind="stable") // max(keys.shape[1], 1)
        self._keys = np.sort(keys, axis=None)

    def __len__(self) -> int:
        return len(self._entries)

    def naming(self, texts: pa.Array) -> pa.StringArray:
        """Give each text an entry whose text it copies, or null."""
        if not len(self) or not len(texts):
            return pa.nulls(len(texts), pa.string())
        signatures = as_matrix(hash_columns(texts, SCHEME)["signature"])
        found = _find_originals(signatures, _short_keys(signatures), self._signatures, self._keys, self._owners)
        return self._entries.take(pa.array(found, mask=(found < 0) | texts.is_null().to_numpy(zero_copy_only=False)))


def _short_keys(signatures: Bytes) -> Hashes:
    """Four MinHashes make a key, so two texts of similarity 0.7 share one with probability 0.9995."""
    pairs = signatures.copy().view("<u2").astype(np.uint64)
    return pairs | np.arange(pairs.shape[1], dtype=np.uint64) << np.uint64(16)


@kernel
def _find_originals(
    signatures: Bytes, keys: Hashes, removed: Bytes, removed_keys: Hashes, owners: NDArray[np.intp]
) -> NDArray[np.int64]:
    found = np.full(len(signatures), -1)
    for text in range(len(signatures)):
        for key in keys[text]:
            at = np.searchsorted(removed_keys, key)
            while found[text] < 0 and at < len(removed_keys) and removed_keys[at] == key:
                if pair_similarity(signatures[text], removed[owners[at]]) >= _LEAST_SIMILARITY:
                    found[text] = owners[at]
                at += 1
    return found

"""A model's training text is summed up in a few hundred themes, from which an added domain learns what it is not."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize

from lpdata.models.domain.features import Features, Matrix
from lpdata.models.support.errors import InputError

FILE = "themes.npz"
MOST_THEMES = 300
FEWEST_TEXTS = 10  # a theme holds at least this many on average
WORDS_PER_THEME = 500


@dataclass(frozen=True)
class Themes:
    """A theme is the mean of many similar texts' word shares, so it holds no text of its own."""

    tokens: list[str]
    stop_words: list[str]
    scales: Matrix
    words: NDArray[np.int32]  # the places in `tokens` of each theme's most telling words
    shares: Matrix  # of those words
    rest: Matrix  # each token's mean share outside them
    sizes: NDArray[np.int64]
    is_claimed: NDArray[np.bool_]  # most texts of such a theme have a domain already

    @classmethod
    def of(cls, features: Features, has_domain: NDArray[np.bool_]) -> "Themes":
        places = normalize((features.shares * features.scales) @ features.topics)
        count = min(MOST_THEMES, 1 + len(places) // FEWEST_TEXTS)
        clusters = MiniBatchKMeans(count, n_init=1, random_state=0).fit_predict(places)
        _, theme_of, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
        averaging = sparse.csr_array((1 / sizes[theme_of], (theme_of, np.arange(len(places)))), dtype=np.float32)
        means = (averaging @ features.shares).toarray()
        words = np.sort(np.argsort(-means * features.scales, axis=1)[:, :WORDS_PER_THEME]).astype(np.int32)
        shares = np.take_along_axis(means, words, axis=1)
        np.put_along_axis(means, words, 0, axis=1)
        rest = np.average(means, axis=0, weights=sizes).astype(np.float32)
        is_claimed = averaging @ has_domain.astype(np.float32) > 0.5
        return cls(features.tokens, features.stop_words, features.scales, words, shares, rest, sizes, is_claimed)

    def with_tokens(self, tokens: list[str]) -> "Themes":
        """Add tokens that no theme holds. They count as the rarest."""
        scales = np.pad(self.scales, (0, len(tokens)), constant_values=self.scales.max())
        return replace(self, tokens=self.tokens + tokens, scales=scales, rest=np.pad(self.rest, (0, len(tokens))))

    def matrix(self) -> Matrix:
        """Give a row for each theme, with each token's share."""
        matrix = np.tile(self.rest, (len(self.sizes), 1))
        np.put_along_axis(matrix, self.words, self.shares, axis=1)
        return matrix

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / FILE,
            tokens=np.bytes_(" ".join(self.tokens).encode()),
            stop_words=np.bytes_(" ".join(self.stop_words).encode()),
            scales=self.scales.astype(np.float16),
            words=self.words,
            shares=np.sqrt(self.shares).astype(np.float16),  # the shares themselves are too small for this type
            rest=np.sqrt(self.rest).astype(np.float16),
            sizes=self.sizes,
            is_claimed=self.is_claimed,
        )

    @classmethod
    def load(cls, folder: Path) -> "Themes":
        if not (folder / FILE).is_file():
            raise InputError(
                f"{folder} has no {FILE}; to add a domain beside it, make it anew with `lpdata train domain`"
            )
        with np.load(folder / FILE) as saved:
            return cls(
                tokens=saved["tokens"].item().decode().split(),
                stop_words=saved["stop_words"].item().decode().split(),
                scales=saved["scales"].astype(np.float32),
                words=saved["words"],
                shares=saved["shares"].astype(np.float32) ** 2,
                rest=saved["rest"].astype(np.float32) ** 2,
                sizes=saved["sizes"],
                is_claimed=saved["is_claimed"],
            )

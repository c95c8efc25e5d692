"""Score texts with a fitted mixture, in NumPy alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import read_description, write_description
from lpdata.models.support.text import split_words
from lpdata.models.uniblock.blocks import Blocks, Floats

KIND = "uniblock"
WEIGHTS = "mixture.npz"

LENGTHS: dict[str, Callable[[pa.Array], NDArray[Any]]] = {
    "characters": lambda texts: pc.utf8_length(texts).fill_null(0).to_numpy(),
    "words": lambda texts: np.diff(split_words(texts).offsets),
}


class Mixture(NamedTuple):
    means: Floats
    whiteners: Floats  # the Cholesky factor of each component's precision
    peaks: Floats  # each component's weighted log density at its mean

    def log_likelihood(self, points: Floats) -> Floats:
        # This uses einsum because a BLAS product rounds differently with the size of the batch.
        densities = [
            peak - 0.5 * np.square(np.einsum("nd,de->ne", points - mean, whitener)).sum(axis=1)
            for mean, whitener, peak in zip(*self, strict=True)
        ]
        return np.logaddexp.reduce(densities)


def features(blocks: Blocks, lengths: Sequence[str], texts: pa.Array) -> tuple[Floats, Floats]:
    """Return the mixture's input, and the share of each text that lies outside `blocks`."""
    shares = blocks.shares(texts)
    return np.column_stack([shares[:, :-1], *(LENGTHS[name](texts) for name in lengths)]), shares[:, -1]


@dataclass(frozen=True)
class UniblockModel:
    blocks: Blocks
    lengths: Sequence[str]
    mixture: Mixture
    tolerance: float  # the least standard deviation of any share
    min_score: float  # the threshold that training suggests
    training_minimum: float

    def predict(self, texts: pa.Array) -> Floats:
        """Return each text's log-likelihood. Unknown blocks cost as much as one whose share was always zero."""
        points, unknown = features(self.blocks, self.lengths, texts)
        return self.mixture.log_likelihood(points) - 0.5 * np.square(unknown / self.tolerance)

    def save(self, folder: Path, figures: dict[str, Any]) -> None:
        write_description(
            folder,
            KIND,
            min_score=self.min_score,
            training_minimum=self.training_minimum,
            tolerance=self.tolerance,
            lengths=self.lengths,
            figures=figures,
            blocks=self.blocks.ranges,
        )
        np.savez_compressed(folder / WEIGHTS, **self.mixture._asdict())

    @classmethod
    def load(cls, folder: Path) -> "UniblockModel":
        description = read_description(folder, KIND)
        try:
            with np.load(folder / WEIGHTS) as weights:
                mixture = Mixture(**weights)
        except (OSError, ValueError, EOFError, BadZipFile) as error:
            raise InputError(f"{folder / WEIGHTS} cannot be read ({error}); copy or train the model again") from error
        return cls(
            blocks=Blocks(description["blocks"]),
            lengths=description["lengths"],
            mixture=mixture,
            tolerance=description["tolerance"],
            min_score=description["min_score"],
            training_minimum=description["training_minimum"],
        )

"""The block classifier: a linear model over tokens, then a network that weighs its verdicts in their context."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor import features
from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.context import add_context
from lpdata.models.extractor.main_text import MainText, write_main_text
from lpdata.models.extractor.measures import ENDING_RANKS, measure
from lpdata.models.extractor.network import Network, predict
from lpdata.models.extractor.outline import Outline, place
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.tokens import Tokens, Weights, find_tokens
from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import read_description, write_description
from lpdata.models.support.text import Bytes, kernel

KIND = "extractor"

_WEIGHTS_FILE = "weights.npz"
_FURNITURE = features.NAMES.index("furniture")
_BELIEF = features.NAMES.index("belief")
_RULED_OUT = 0.02


class Evidence:
    """What a page shows before any model is asked. The page must have a block."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._rows, self._outline, self.tokens = _gather(page, ENDING_RANKS)

    def features(self, weights: Weights) -> features.Matrix:
        """A row for each block, valid until the next call."""
        add_context(self._page, self._rows, self._outline, self.tokens, weights)
        return features.as_matrix(self._rows)


@kernel
def _gather(page: Page, ending_ranks: Bytes) -> tuple[features.Rows, Outline, Tokens]:
    rows = measure(page, ending_ranks)
    outline = place(page, rows)
    return rows, outline, find_tokens(page, rows, outline)


@kernel
def _predict(page: Page, weights: Weights, network: Network, ending_ranks: Bytes) -> Values:
    """This is one kernel, because a call from Python costs as much as a small step does."""
    rows, outline, tokens = _gather(page, ending_ranks)
    add_context(page, rows, outline, tokens, weights)
    matrix = features.as_matrix(rows)
    asked = _open_questions(matrix)
    probabilities = np.zeros(len(rows))
    probabilities[asked] = predict(network, matrix[asked])
    return probabilities


@kernel
def _open_questions(rows: features.Matrix) -> NDArray[np.intp]:
    """The network is spared the furniture that the linear model rules out, unless the page has nothing else."""
    is_open = (rows[:, _FURNITURE] == 0) | (rows[:, _BELIEF] > _RULED_OUT)
    return np.flatnonzero(is_open | (not is_open.any()))


@dataclass(frozen=True)
class Extractor:
    weights: Weights
    network: Network

    def predict(self, page: Page) -> Values:
        """The probability that each block is main text."""
        return _predict(page, self.weights, self.network, ENDING_RANKS) if len(page.blocks.facts) else np.zeros(0)

    def main_text(self, page: Page) -> MainText:
        return write_main_text(page, self.predict(page))

    def save(self, folder: Path, **figures: Any) -> None:
        write_description(folder, KIND, **figures, features=features.NAMES)
        np.savez_compressed(folder / _WEIGHTS_FILE, weights=self.weights.astype(np.float16), **self.network._asdict())

    @classmethod
    def load(cls, folder: Path) -> "Extractor":
        names = tuple(read_description(folder, KIND).get("features", ()))
        if not names or names != features.NAMES[: len(names)]:
            raise InputError(f"The model in {folder} was fitted on other features. Run `lpdata train {KIND}` again.")
        try:
            with np.load(folder / _WEIGHTS_FILE) as saved:
                return cls(saved["weights"].astype(np.float32), Network(*(saved[name] for name in Network._fields)))
        except (OSError, EOFError, ValueError, BadZipFile) as error:
            raise InputError(
                f"{folder / _WEIGHTS_FILE} cannot be read ({error}). Copy the model again, or train it again."
            ) from error

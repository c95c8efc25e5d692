"""The block classifier: a linear model over tokens, then rounds of trees that each see the last one's beliefs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.errors import InputError
from models.extractor.ancestry import Values
from models.extractor.context import add_context
from models.extractor.features import FEATURES, as_matrix, describe
from models.extractor.outline import outline
from models.extractor.page import Page
from models.extractor.tokens import add_scores, tokenise, weigh
from models.extractor.trees import Trees
from models.folder import read_description, write_description

KIND = "extractor"
_THRESHOLD = 0.45


@dataclass(frozen=True)
class Extractor:
    weights: NDArray[np.float32]
    rounds: Sequence[Trees]

    def predict(self, page: Page) -> Values:
        """The belief that each block is main text. The page must have a block."""
        rows = describe(page)
        shape = outline(page, rows)
        tokens = tokenise(page, rows, shape)
        beliefs = add_scores(rows, tokens.parents, weigh(tokens.ids, tokens.offsets, self.weights))
        for trees in self.rounds:
            add_context(rows, shape, beliefs)
            beliefs = trees.predict(as_matrix(rows))
        return beliefs

    def main_text(self, page: Page) -> str:
        return chosen_text(page, self.predict(page)) if len(page.blocks.facts) else ""

    def save(self, folder: Path, **figures: Any) -> None:
        write_description(folder, KIND, features=FEATURES.names, rounds=len(self.rounds), **figures)
        trees = {f"{name}{i}": array for i, each in enumerate(self.rounds) for name, array in each._asdict().items()}
        np.savez_compressed(folder / "weights.npz", weights=self.weights.astype(np.float16), **trees)

    @classmethod
    def load(cls, folder: Path) -> "Extractor":
        description = read_description(folder, KIND)
        if tuple(description["features"]) != FEATURES.names:
            raise InputError(f"{folder} was fitted on other features; run `lpdata train extractor` again")
        with np.load(folder / "weights.npz") as saved:
            rounds = [Trees(*(saved[f"{name}{i}"] for name in Trees._fields)) for i in range(description["rounds"])]
            return cls(saved["weights"].astype(np.float32), rounds)


def chosen_text(page: Page, beliefs: Values) -> str:
    """The blocks that are likely main text, a line each. An unsure page gives its likeliest."""
    data, offsets = page.blocks.texts
    chosen = beliefs >= min(_THRESHOLD, beliefs.max() / 2)
    return data[np.repeat(chosen, np.diff(offsets))][:-1].tobytes().decode()

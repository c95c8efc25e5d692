"""Fit the block classifier on pages with reference text, and measure it on sites that it has not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from models.datasets import read_rows
from models.errors import InputError
from models.extractor.context import add_context
from models.extractor.examples import Example, read_examples
from models.extractor.features import as_matrix
from models.extractor.labels import word_f1
from models.extractor.linear import fit_weights
from models.extractor.model import Extractor, chosen_text
from models.extractor.refusal import Limits
from models.extractor.tokens import add_scores, weigh
from models.extractor.trees import Trees

Model = TypeVar("Model")

_ROUNDS = ((32, 0.25), (48, 0.15))  # trees, and their learning rate
_SAMPLED_BLOCKS = 120_000


def train(files: Iterable[Path], folder: Path, limits: Limits) -> dict[str, Any]:
    """Each page has `html`, `gold` and perhaps `url` and `kind`. Returns the held-out figures."""
    examples, unusable = read_examples(read_rows(files, ["html", "gold"], ["url", "kind"]), limits)
    if len({example.fold for example in examples}) < 2:
        raise InputError(f"only {len(examples)} pages match their gold text, from too few sites to hold any out")
    weights = _cross_fit(examples, _fit_weights, _apply_weights)
    rounds = []
    for count, rate in _ROUNDS:
        for example in examples:
            add_context(example.rows, example.outline, example.beliefs)
        rounds.append(_cross_fit(examples, partial(_fit_trees, count=count, rate=rate), _apply_trees))
    figures = {"pages": len(examples), "unusable": unusable, "word_f1": _word_f1_by_kind(examples)}
    Extractor(weights, rounds).save(folder, held_out=figures)
    return figures


def _cross_fit(
    examples: Sequence[Example], fit: Callable[[Sequence[Example]], Model], apply: Callable[[Model, Example], None]
) -> Model:
    """Each page gets its beliefs from a model of other sites, so the next round learns how far to trust them."""
    for fold in {example.fold for example in examples}:
        model = fit([example for example in examples if example.fold != fold])
        for example in examples:
            if example.fold == fold:
                apply(model, example)
    return fit(examples)


def _fit_weights(examples: Sequence[Example]) -> NDArray[np.float32]:
    return fit_weights(*zip(*((e.tokens, e.site, e.labels, e.stakes) for e in examples), strict=True))


def _apply_weights(weights: NDArray[np.float32], example: Example) -> None:
    ids, offsets, parents = example.tokens
    example.beliefs = add_scores(example.rows, parents, weigh(ids, offsets, weights))


def _fit_trees(examples: Sequence[Example], count: int, rate: float) -> Trees:
    """On a sample of the blocks, drawn in proportion to their stakes."""
    stakes = np.concatenate([example.stakes for example in examples])
    chances = np.minimum(stakes / stakes.sum() * _SAMPLED_BLOCKS, 1)
    drawn = np.random.default_rng(0).random(len(stakes)) < chances
    rows = np.concatenate([as_matrix(example.rows) for example in examples])[drawn]
    labels = np.concatenate([example.labels for example in examples])[drawn] > 0.5
    return Trees.fit(rows, labels, stakes[drawn] / chances[drawn], count, rate)


def _apply_trees(trees: Trees, example: Example) -> None:
    example.beliefs = trees.predict(as_matrix(example.rows))


def _word_f1_by_kind(examples: Sequence[Example]) -> dict[str, float]:
    scores = defaultdict(list)
    for example in examples:
        scores[example.kind].append(word_f1(chosen_text(example.page, example.beliefs), example.gold))
    return {kind: round(fmean(values), 3) for kind, values in sorted(scores.items())}

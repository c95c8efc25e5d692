"""Fit the mixture to clean text, choose a threshold, and say how much of a corpus the clean text covers."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import digamma
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import BayesianGaussianMixture

from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import folds
from lpdata.models.uniblock.blocks import Blocks, Floats
from lpdata.models.uniblock.model import Mixture, UniblockModel, features

FEWEST_TEXTS = 30
CLEAN_SHARE_LOST = 0.001
LEAST_MARGIN = 12.5  # below the median score: five standard deviations in one share

_ROWS = 20_000  # a row has a share for each of Unicode's 340 blocks


@dataclass(frozen=True)
class Recipe:
    """The defaults suit whole documents; `PAPER` is the published recipe for sentences."""

    components: int = 20
    tolerance: float = 0.02
    stray_share: float = 0.02  # a block that never passes this share of a text gets no column
    pseudo_blocks: Sequence[str] = (
        "0030..0039; ASCII digits",
        "0021..002F 003A..0040 005B..0060 007B..007E; ASCII punctuation",
        "0009..000D 0020 00A0 2000..200A 202F 3000; White space",
    )
    lengths: Sequence[str] = ()


PAPER = Recipe(tolerance=0.001, stray_share=0.0, pseudo_blocks=())


def train(clean: pa.Table, recipe: Recipe) -> tuple[UniblockModel, dict[str, Any]]:
    """Fit a model to all the clean texts. Its threshold and figures come from a fifth that is held out by site."""
    texts = clean["text"].combine_chunks()
    needed = max(FEWEST_TEXTS, 2 * recipe.components)
    if len(texts) < needed:
        raise InputError(f"uniblock needs at least {needed} clean texts, and was given {len(texts)}; add more")
    held_out = folds(clean) == 0
    if not 0.1 < held_out.mean() < 0.5:  # too few sites to split by
        held_out = np.arange(len(texts)) % 5 == 0
    scores = fit(texts.filter(~held_out), recipe).predict(texts.filter(held_out))
    margin = max(LEAST_MARGIN, np.median(scores) - np.quantile(scores, CLEAN_SHARE_LOST))
    model = fit(texts, recipe, margin)
    return model, {
        "texts": len(texts),
        "held_out": len(scores),
        "held_out_kept": round(float(np.mean(scores >= np.median(scores) - margin)), 4),
    }


def fit(texts: pa.Array, recipe: Recipe, margin: float = LEAST_MARGIN) -> UniblockModel:
    """`min_score` is set `margin` below the texts' median score."""
    unicode = Blocks.of_unicode(recipe.pseudo_blocks)
    largest = np.max([shares.max(axis=0) for shares in _shares(unicode, texts)], axis=0)
    common = [name for name, share in zip(unicode.ranges, largest, strict=True) if share > recipe.stray_share]
    blocks = unicode.only(common)
    points, _ = features(blocks, recipe.lengths, texts)
    model = UniblockModel(blocks, recipe.lengths, _fit_mixture(points, recipe), recipe.tolerance, np.nan, np.nan)
    scores = model.predict(texts)
    return replace(model, min_score=round(float(np.median(scores) - margin), 1), training_minimum=float(scores.min()))


def coverage(model: UniblockModel, corpus: pa.Array) -> dict[str, Any]:
    """Report the share of `corpus` that the model keeps, and the blocks that the rest has most in excess."""
    kept = model.predict(corpus) >= model.min_score
    unicode = Blocks(Blocks.of_unicode().ranges | model.blocks.ranges)
    names = np.array(list(unicode.ranges))
    usual = sum(shares.sum(axis=0) for shares in _shares(unicode, corpus.filter(kept))) / max(kept.sum(), 1)
    causes = np.zeros(len(names), np.int64)
    for shares in _shares(unicode, corpus.filter(~kept)):
        causes += np.bincount((shares - usual).argmax(axis=1), minlength=len(names))
    return {
        "texts": len(corpus),
        "kept": round(float(kept.mean()), 4),
        "with_unknown_blocks": round(float(np.mean(model.blocks.shares(corpus)[:, -1] > 0)), 4),
        "dropped_by_block": {
            str(names[block]): int(causes[block]) for block in np.argsort(-causes, stable=True)[:10] if causes[block]
        },
    }


def _shares(blocks: Blocks, texts: pa.Array) -> Iterator[Floats]:
    return (blocks.shares(texts[start : start + _ROWS])[:, :-1] for start in range(0, len(texts), _ROWS))


def _fit_mixture(points: Floats, recipe: Recipe) -> Mixture:
    estimator = BayesianGaussianMixture(
        n_components=recipe.components, tol=0.01, max_iter=200, reg_covar=recipe.tolerance**2, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the recipe stops at 200 rounds
        try:
            estimator.fit(points)
        except ValueError as error:
            raise InputError(
                f"the clean texts are too few or too alike for {recipe.components} components; "
                "add more varied text, or lower --components"
            ) from error
    peaks = _expected_log_weights(estimator) + _expected_log_densities_at_means(estimator)
    return Mixture(estimator.means_, estimator.precisions_cholesky_, peaks)


def _expected_log_weights(estimator: BayesianGaussianMixture) -> Floats:
    """In a Dirichlet process, each component takes a Beta-distributed share of what the earlier ones have left."""
    taken, left = estimator.weight_concentration_
    log_share_taken = digamma(taken) - digamma(taken + left)
    log_share_left = digamma(left) - digamma(taken + left)
    return log_share_taken + np.cumsum(log_share_left) - log_share_left


def _expected_log_densities_at_means(estimator: BayesianGaussianMixture) -> Floats:
    """The expectation is over each component's Gaussian-Wishart posterior, as in `score_samples`."""
    size = estimator.n_features_in_
    freedom = estimator.degrees_of_freedom_
    diagonals = np.diagonal(estimator.precisions_cholesky_, axis1=1, axis2=2)
    log_scale = 2 * np.log(diagonals).sum(axis=1) - size * np.log(freedom)
    log_precision = digamma((freedom[:, None] - np.arange(size)) / 2).sum(axis=1) + size * np.log(2) + log_scale
    return (log_precision - size * np.log(2 * np.pi) - size / estimator.mean_precision_) / 2

"""Fit the block classifier on pages with reference text, and measure it on sites that it has not seen."""

from collections.abc import Iterable, Sequence
from itertools import compress, cycle
from multiprocessing.pool import ThreadPool
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.extractor.examples import Example, read_examples
from lpdata.models.extractor.features import Matrix
from lpdata.models.extractor.labels import word_f1
from lpdata.models.extractor.linear import fit_weights
from lpdata.models.extractor.main_text import write_main_text
from lpdata.models.extractor.model import Extractor
from lpdata.models.extractor.network import Network, predict
from lpdata.models.extractor.refusal import Limits
from lpdata.models.support.datasets import read_rows
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import folds

_LEAST_SITES = 10
_LINKS_LEFT = (0, 3, 0, 10)


def train(files: Iterable[Path], folder: Path, limits: Limits) -> dict[str, Any]:
    """Each row has `html`, `gold` and perhaps `url` and `kind`. Returns the held-out figures."""
    pages, unusable = read_examples(read_rows(files, ["html", "gold"], ["url", "kind"]), limits)
    model, scores = fit(pages)
    figures = {
        "pages": len(pages),
        "sites": len({page.site for page in pages}),
        "unusable": unusable,
        "word_f1": _means([page.kind for page in pages], scores),
    }
    model.save(folder, held_out=figures)
    return figures


def _means(kinds: Sequence[str], scores: Sequence[float]) -> dict[str, float]:
    return {kind: round(fmean(compress(scores, np.equal(kinds, kind))), 3) for kind in sorted(set(kinds))}


def fit(pages: Sequence[Example]) -> tuple[Extractor, list[float]]:
    """The model, and each page's word F1 while its site was held out."""
    sites = len({page.site for page in pages})
    if sites < _LEAST_SITES:
        raise InputError(
            f"The pages that hold their gold text come from {sites} sites, and training needs {_LEAST_SITES}. "
            "Add pages from other sites."
        )
    bare = [page.bare() for page in pages]
    examples = [*pages, *bare, *(page.trimmed(links) for page, links in zip(bare, cycle(_LINKS_LEFT)))]
    fold_of = folds(pa.table({"text": [example.site for example in examples]}))
    rows = _held_out_features(examples, fold_of)
    networks = {
        fold: _fit_network(list(compress(examples, fold_of != fold)), list(compress(rows, fold_of != fold)))
        for fold in np.unique(fold_of)
    }
    scores = [
        word_f1(write_main_text(page.page, predict(networks[fold], features)).text, page.gold)
        for page, features, fold in zip(pages, rows, fold_of, strict=False)
    ]
    return Extractor(fit_weights(examples), _fit_network(examples, rows)), scores


def _held_out_features(examples: Sequence[Example], fold_of: NDArray[np.int64]) -> list[Matrix]:
    """Each page is scored by weights from other sites, so that the network learns how far to trust them."""
    numbers = np.unique(fold_of)
    with ThreadPool() as threads:
        fitted = threads.map(fit_weights, [list(compress(examples, fold_of != fold)) for fold in numbers])
    weights = dict(zip(numbers, fitted, strict=True))
    return [example.evidence.features(weights[fold]) for example, fold in zip(examples, fold_of, strict=True)]


def _fit_network(examples: Sequence[Example], rows: Sequence[Matrix]) -> Network:
    labels = np.concatenate([example.labels for example in examples]) > 0.5
    if labels.all():
        raise InputError(
            "The gold texts leave out almost nothing, so there is no boilerplate to learn from. "
            "Add pages that have menus and footers."
        )
    return Network.fit(np.concatenate(rows), labels, np.concatenate([example.stakes for example in examples]))

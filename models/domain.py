"""Domain classification: a fastText classifier over the words of an excerpt."""

import re
from pathlib import Path
from typing import Any

import pyarrow as pa

from models.classifier import Classifier, Training
from models.errors import InputError
from models.holdout import folds, label_figures
from models.preparation import Preparation

KIND = "domain"
OTHER = "other"

PREPARATION = Preparation(size=3000, windows=3, digits=False, damped=True)
TRAINING = Training(dimensions=4, epochs=10, learning_rate=1.0, min_count=8)


def train(examples: pa.Table, folder: Path) -> dict[str, Any]:
    """Measure on a fifth of the rows (`text`, `label`, `url`), then fit on all and save. Returns the figures."""
    for label in examples["label"].unique().to_pylist():
        if not re.fullmatch(r"[\w-]+", label):
            raise InputError(f"the label {label!r} will name a folder, so it may hold only letters, digits, _ and -")
    held_out = folds(examples) == 0
    tested = examples.filter(held_out)
    found, _ = fit(examples.filter(~held_out)).best(tested["text"].combine_chunks(), OTHER)
    figures = label_figures(tested["label"].to_pylist(), found.to_pylist())
    fit(examples).save(folder, KIND, held_out=figures)
    return figures


def fit(examples: pa.Table) -> Classifier:
    return Classifier.fit(examples["text"].combine_chunks(), examples["label"].to_pylist(), PREPARATION, TRAINING)

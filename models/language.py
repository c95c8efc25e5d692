"""Language identification: a fastText classifier over the character n-grams of a short excerpt."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from models.classifier import Classifier, Training
from models.errors import InputError
from models.holdout import folds, label_figures
from models.preparation import Preparation

KIND = "language"
UNKNOWN = "und"
ENGLISH = "en"

PREPARATION = Preparation(size=450, windows=3, digits=False)
TRAINING = Training(dimensions=16, epochs=8, learning_rate=0.8, min_count=40, character_ngrams=(2, 4), buckets=110_000)
OUTSIDE_PREPARATION = Preparation(size=1200, windows=3, signs=True, pairs=False, digits=False)

MIXED_SHARE = 0.3  # of the examples, which get a second copy with borrowed words
MOST_BORROWED_BY_ENGLISH, MOST_BORROWED_BY_LATIN_SCRIPT, MOST_BORROWED_BY_OTHER_SCRIPT = 0.1, 0.3, 0.7


def load(path: Path) -> Classifier:
    """A folder written by `train`, or any fastText classifier: its file, or a folder that holds just one."""
    if (path / "model.json").exists():
        return Classifier.load(path, KIND)
    files = [path] if path.is_file() else [*path.glob("model.bin")] or [*path.glob("*.bin"), *path.glob("*.ftz")]
    if len(files) != 1:
        raise InputError(f"{path} is neither a fastText model nor a folder with exactly one .bin or .ftz file")
    return Classifier.load_file(files[0], OUTSIDE_PREPARATION)


def train(examples: pa.Table, folder: Path) -> dict[str, Any]:
    """Measure on a fifth of the rows (`text`, `label`, `url`), then fit on all and save. Returns the figures."""
    held_out = folds(examples) == 0
    tested = examples.filter(held_out)
    found, _ = fit(examples.filter(~held_out)).best(tested["text"].combine_chunks(), UNKNOWN)
    figures = label_figures(tested["label"].to_pylist(), found.to_pylist())
    fit(examples).save(folder, KIND, held_out=figures)
    return figures


def fit(examples: pa.Table) -> Classifier:
    texts, labels = examples["text"].to_pylist(), examples["label"].to_pylist()
    for text, label in list(_with_borrowed_words(texts, labels)):
        texts.append(text)
        labels.append(label)
    return Classifier.fit(pa.array(texts, pa.string()), labels, PREPARATION, TRAINING)


def _with_borrowed_words(texts: Sequence[str], labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Web pages in every language are full of English terms, which corpora of clean sentences lack."""
    english = [text for text, label in zip(texts, labels, strict=True) if label == ENGLISH]
    terms = [word for text in english for word in text.split()[:100] if len(word) > 3]
    chance = random.Random(0)
    for text, label in zip(texts, labels, strict=True):
        if terms and chance.random() < MIXED_SHARE:
            loans = chance.choice(texts).split() if label == ENGLISH else terms
            share = chance.uniform(0, _most_borrowed(text, label))
            words = text.split(maxsplit=100)[:100]
            yield " ".join(chance.choice(loans) if chance.random() < share else word for word in words), label


def _most_borrowed(text: str, label: str) -> float:
    if label == ENGLISH:
        return MOST_BORROWED_BY_ENGLISH
    mostly_ascii = 2 * len(text.encode("ascii", "ignore")) > len(text)
    return MOST_BORROWED_BY_LATIN_SCRIPT if mostly_ascii else MOST_BORROWED_BY_OTHER_SCRIPT

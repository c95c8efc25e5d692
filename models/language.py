"""The language model is a fastText classifier over the character n-grams of a short excerpt."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.classifier import Classifier, Probabilities, Training
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import folds, label_figures
from lpdata.models.support.preparation import Preparation

KIND = "language"
UNKNOWN = "und"
ENGLISH = "en"

PREPARATION = Preparation(size=900, windows=5, digits=False)
TRAINING = Training(dimensions=16, epochs=8, learning_rate=0.8, min_count=40, character_ngrams=(2, 4), buckets=110_000)
OUTSIDE_PREPARATION = Preparation(size=1200, windows=3, signs=True, pairs=False, digits=False)

SECOND_LOOK = 3000  # A doubtful text is read again, in this many bytes.
LONGEST_SHORT_WORD = 7
FEWEST_SHORT_WORDS = 6
LEAST_SHARE_OF_NAMES = 0.4  # This is a share of the different words.
CLEAR_LANGUAGE = 0.65
SENTENCE_END = r"[^\d.][.:](\s|$)|[다요음함]\n"

MIXED_SHARE = 0.3  # of the examples, which get a second copy with borrowed words
MOST_BORROWED_BY_ENGLISH = 0.25
MOST_BORROWED_BY_LATIN_SCRIPT = 0.3
MOST_BORROWED_BY_OTHER_SCRIPT = 0.75
MOST_WORDS = 100  # of an example, that its copies use
FRAGMENT_WORDS = 2, 8


def load(path: Path) -> Classifier:
    """Load a folder written by `train`, or any fastText classifier: its file, or a folder that holds just one."""
    if (path / "model.json").exists():
        return Classifier.load(path, KIND)
    files = _fasttext_files(path)
    if len(files) != 1:
        raise InputError(
            f"{path} is neither a fastText model nor a folder with exactly one .bin or .ftz file; name one"
        )
    return Classifier.load_file(files[0], OUTSIDE_PREPARATION)


def second_look(model: Classifier, texts: pa.Array) -> tuple[pa.StringArray, Probabilities]:
    """Identify each text by its short words, since names such as those of drugs are long and belong to no language.

    The score is 0 unless names explain the doubt: the text has a sentence, and many long words of no clear language.
    """
    excerpts = replace(model.preparation, size=SECOND_LOOK).apply(texts).to_pylist()
    vocabularies = [dict.fromkeys(excerpt.split()) for excerpt in excerpts]
    short = [[word for word in words if len(word) <= LONGEST_SHORT_WORD] for words in vocabularies]
    long = [[word for word in words if len(word) > LONGEST_SHORT_WORD] for words in vocabularies]
    labels, scores = model.best(_joined(short), UNKNOWN)
    _, long_scores = model.best(_joined(long), UNKNOWN)
    short_counts = np.array([len(words) for words in short])
    long_counts = np.array([len(words) for words in long])
    has_names = (long_scores < CLEAR_LANGUAGE) & (long_counts >= LEAST_SHARE_OF_NAMES * (short_counts + long_counts))
    has_stop = pc.match_substring_regex(texts, SENTENCE_END).fill_null(False).to_numpy(zero_copy_only=False)
    has_sentence = has_stop & (short_counts >= FEWEST_SHORT_WORDS)
    return labels, scores * (has_names & has_sentence)


def _joined(texts: Sequence[list[str]]) -> pa.StringArray:
    return pa.array([" ".join(words) for words in texts], pa.string())


def _fasttext_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if (path / "model.bin").is_file():
        return [path / "model.bin"]
    return [*path.glob("*.bin"), *path.glob("*.ftz")]


def train(examples: pa.Table, folder: Path) -> dict[str, Any]:
    """Fit on all rows (`text`, `label`, `url`) and save. The figures are those on a fifth of them, held out by site."""
    model = _fit(examples)
    figures = {}
    held_out = folds(examples) == 0
    fitted = examples.filter(~held_out)
    tested = examples.filter(held_out)
    if len(tested) and len(fitted["label"].unique()) > 1:
        found, _ = _fit(fitted).best(tested["text"].combine_chunks(), UNKNOWN)
        figures = label_figures(tested["label"].to_pylist(), found.to_pylist())
    model.save(folder, KIND, held_out=figures)
    return figures


def _fit(examples: pa.Table) -> Classifier:
    texts = examples["text"].to_pylist()
    labels = examples["label"].to_pylist()
    openings = [text.split(maxsplit=MOST_WORDS)[:MOST_WORDS] for text in texts]
    for text, label in list(_variants(openings, labels)):
        texts.append(text)
        labels.append(label)
    return Classifier.fit(pa.array(texts, pa.string()), labels, PREPARATION, TRAINING)


def _variants(texts: Sequence[list[str]], labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Web pages in every language are full of English terms, which corpora of clean sentences lack.

    Fragments of English keep those terms English where nothing else surrounds them.
    """
    english = [words for words, label in zip(texts, labels, strict=True) if label == ENGLISH]
    if not english:
        return
    chance = random.Random(0)
    for words, label in zip(texts, labels, strict=True):
        if label == ENGLISH:
            start = chance.randrange(len(words))
            yield " ".join(words[start : start + chance.randint(*FRAGMENT_WORDS)]), label
        if chance.random() < MIXED_SHARE:
            share = chance.uniform(0, _most_borrowed(" ".join(words), label))
            lenders = chance.choices(texts if label == ENGLISH else english, k=int(len(words) * share / (1 - share)))
            mixed = words + [chance.choice(lender) for lender in lenders]
            yield " ".join(chance.sample(mixed, len(mixed))), label


def _most_borrowed(text: str, label: str) -> float:
    if label == ENGLISH:
        return MOST_BORROWED_BY_ENGLISH
    mostly_ascii = 2 * len(text.encode("ascii", "ignore")) > len(text)
    return MOST_BORROWED_BY_LATIN_SCRIPT if mostly_ascii else MOST_BORROWED_BY_OTHER_SCRIPT

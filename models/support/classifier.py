"""This is the one wrapper of fastText. It holds a supervised model, together with the way that it reads text."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import read_description, write_description
from lpdata.models.support.preparation import PAD, Preparation
from lpdata.models.support.text import Utf8
from lpdata.models.support.word_table import Logits, WordTable

LABEL_PREFIX = "__label__"
WEIGHTS = "model.bin"
ATTEMPTS = 4
END_OF_LINE = "</s>"
FLOOR = 1e-5  # fastText adds this to each probability

Probabilities = NDArray[np.float32]


@dataclass(frozen=True)
class Training:
    """These are fastText's own settings. A model takes about `4 * dimensions * (words + buckets)` bytes."""

    dimensions: int = 8
    epochs: int = 10
    learning_rate: float = 0.5
    min_count: int = 3
    word_ngrams: int = 1
    character_ngrams: tuple[int, int] = (0, 0)  # shortest and longest
    buckets: int = 0  # rows that the n-grams of both kinds share


class Classifier:
    def __init__(self, model: Any, preparation: Preparation, is_final: bool = False) -> None:
        """The weights of a model that `is_final` will not change, so predictions may use a copy of them."""
        self.model = model
        self._is_final = is_final
        self.preparation = preparation
        names = sorted(model.get_labels())
        self.labels = [name.removeprefix(LABEL_PREFIX) for name in names]
        self._columns = {name: column for column, name in enumerate(names)}

    @classmethod
    def fit(cls, texts: pa.Array, labels: Sequence[str], preparation: Preparation, training: Training) -> "Classifier":
        """Train on one thread, in a seeded order, so that the same examples always give the same weights."""
        check_labels(set(labels))
        lines = preparation.apply(texts).to_pylist()
        order = np.random.default_rng(0).permutation(len(lines))
        return cls(_train([f"{LABEL_PREFIX}{labels[row]} {lines[row]}" for row in order], training), preparation)

    @classmethod
    def linear(
        cls, labels: Sequence[str], weights: Mapping[str, ArrayLike], bias: ArrayLike, preparation: Preparation
    ) -> "Classifier":
        """Build the model whose logits are `bias` plus the mean of the `weights` of a text's known tokens.

        Padding and fastText's end-of-line token count as known, with weights of zero.
        """
        lines = [f"{LABEL_PREFIX}{label} {PAD}" for label in labels] + [" ".join(weights)]
        model = _train(lines, Training(dimensions=len(labels), epochs=1, learning_rate=0, min_count=1))
        zero = np.zeros(len(labels))
        inputs = np.array([weights.get(token, zero) for token in model.get_words()]) + bias
        order = [labels.index(name.removeprefix(LABEL_PREFIX)) for name in model.get_labels()]
        model.set_matrices(inputs, np.eye(len(labels))[order])
        return cls(model, preparation)

    @cached_property
    def reads_words_alone(self) -> bool:
        """Such a model has no n-grams, so its logits are the mean of those of a text's known words."""
        arguments = self.model.f.getArgs()
        has_ngrams = arguments.wordNgrams > 1 or arguments.maxn > 0
        return arguments.loss.name == "softmax" and not has_ngrams and not self.model.is_quantized()

    def word_logits(self) -> tuple[list[str], Logits]:
        """List the words of a model that `reads_words_alone`, and their logits, with a column for each of `labels`."""
        outputs = self.model.get_output_matrix()[np.argsort(self.model.get_labels())]
        return self.model.get_words(on_unicode_error="replace"), self.model.get_input_matrix() @ outputs.T

    def logits(self, texts: pa.Array, size: int | None = None) -> NDArray[np.float64]:
        """Compute what fastText would for a model that `reads_words_alone`, in a third of its time.

        With `size`, only that many bytes from the start of each text are read.
        """
        preparation = self.preparation.opening(size) if size else self.preparation
        sums, counts = self._table.sums(preparation.tokens(texts), preparation.damped)
        blank_sum, blank_count = self._blank
        return (sums + blank_sum) / np.maximum(counts + blank_count, 1)[:, None]

    @cached_property
    def _table(self) -> WordTable:
        return WordTable.of(*self.word_logits())

    @cached_property
    def _blank(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Every line holds the padding and fastText's end-of-line token, whatever its text."""
        line = pa.array([f"{self.preparation.blank}{END_OF_LINE} "])
        return self._table.sums(Utf8.of(line), damped=False)

    def predict(self, texts: pa.Array) -> Probabilities:
        """Give a row of probabilities for each text, with a column for each of `labels`."""
        if self._is_final and self.reads_words_alone:
            return np.minimum(softmax(self.logits(texts)) + FLOOR, 1)
        probabilities = np.zeros((len(texts), len(self.labels)), np.float32)
        ranked = self.model.predict(self.preparation.apply(texts).to_pylist(), k=len(self.labels))
        for row, (names, values) in enumerate(zip(*ranked, strict=True)):
            probabilities[row, [self._columns[name] for name in names]] = values
        return np.minimum(probabilities, 1)

    def best(self, texts: pa.Array, unknown: str) -> tuple[pa.StringArray, Probabilities]:
        """Give each text's likeliest label and its probability. A text without a token gets `unknown` and 0."""
        lines = self.preparation.apply(texts).to_pylist()
        labels = [unknown] * len(lines)
        scores = np.zeros(len(lines), np.float32)
        for row, (line, names, values) in enumerate(zip(lines, *self.model.predict(lines), strict=True)):
            if names and line != self.preparation.blank:
                labels[row] = names[0].removeprefix(LABEL_PREFIX)
                scores[row] = values[0]
        return pa.array(labels, pa.string()), np.minimum(scores, 1)

    def save(self, folder: Path, kind: str, **fields: Any) -> None:
        """The `fields`, such as held-out figures, go into `model.json`."""
        write_description(folder, kind, labels=self.labels, preparation=asdict(self.preparation), **fields)
        self.model.save_model(str(folder / WEIGHTS))

    @classmethod
    def load(cls, folder: Path, kind: str) -> "Classifier":
        preparation = Preparation(**read_description(folder, kind)["preparation"])
        return cls.load_file(folder / WEIGHTS, preparation)

    @classmethod
    def load_file(cls, file: Path, preparation: Preparation) -> "Classifier":
        """Load any supervised fastText model, plain or quantised."""
        try:
            model = fasttext.load_model(str(file))
        except ValueError as error:
            raise InputError(f"{file} is not a fastText model: {error}") from error
        if model.f.getArgs().model.name != "supervised":
            raise InputError(f"{file} holds fastText word vectors, not a classifier; name a supervised model instead")
        return cls(model, preparation, is_final=True)


def softmax(logits: NDArray[np.float64]) -> Probabilities:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return (powers / powers.sum(axis=1, keepdims=True)).astype(np.float32)


def check_labels(names: set[str]) -> None:
    if len(names) < 2:
        raise InputError(f"training needs at least two different labels, but the files hold only {sorted(names)}")
    if unusable := sorted(name for name in names if name.split() != [name]):
        raise InputError(f"the label {unusable[0]!r} is empty or holds white space; write it as one word")


def _train(lines: Sequence[str], training: Training) -> Any:
    """Training that diverges starts again at half the learning rate."""
    with tempfile.TemporaryDirectory() as scratch:
        examples = Path(scratch, "examples.txt")
        with examples.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        for attempt in range(ATTEMPTS):
            try:
                model = fasttext.train_supervised(
                    str(examples),
                    dim=training.dimensions,
                    epoch=training.epochs,
                    lr=training.learning_rate / 2**attempt,
                    minCount=min(training.min_count, len(lines)),  # or the end-of-line token would be lost
                    wordNgrams=training.word_ngrams,
                    minn=training.character_ngrams[0],
                    maxn=training.character_ngrams[1],
                    bucket=training.buckets,
                    thread=1,
                    verbose=0,
                )
            except RuntimeError as error:
                if "NaN" not in str(error):
                    raise
            else:
                if np.isfinite(model.get_input_matrix()).all() and np.isfinite(model.get_output_matrix()).all():
                    return model
    raise InputError(f"training diverged at every learning rate from {training.learning_rate} down; check the labels")

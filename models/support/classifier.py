"""The one fastText wrapper: a supervised model, together with the way that it reads text."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import read_description, write_description
from lpdata.models.support.preparation import PAD, Preparation

LABEL_PREFIX = "__label__"
WEIGHTS = "model.bin"
ATTEMPTS = 4

Probabilities = NDArray[np.float32]


@dataclass(frozen=True)
class Training:
    """fastText's own settings. A model takes about `4 * dimensions * (words + buckets)` bytes."""

    dimensions: int = 8
    epochs: int = 10
    learning_rate: float = 0.5
    min_count: int = 3
    word_ngrams: int = 1
    character_ngrams: tuple[int, int] = (0, 0)  # shortest and longest
    buckets: int = 0  # rows that the n-grams of both kinds share


class Classifier:
    def __init__(self, model: Any, preparation: Preparation) -> None:
        self.model = model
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
        """The model whose logits are `bias` plus the mean of the `weights` of a text's known tokens.

        Padding and fastText's end-of-line token count as known, with weights of zero.
        """
        lines = [f"{LABEL_PREFIX}{label} {PAD}" for label in labels] + [" ".join(weights)]
        model = _train(lines, Training(dimensions=len(labels), epochs=1, learning_rate=0, min_count=1))
        zero = np.zeros(len(labels))
        inputs = np.array([weights.get(token, zero) for token in model.get_words()]) + bias
        order = [labels.index(name.removeprefix(LABEL_PREFIX)) for name in model.get_labels()]
        model.set_matrices(inputs, np.eye(len(labels))[order])
        return cls(model, preparation)

    def predict(self, texts: pa.Array) -> Probabilities:
        """A row for each text, and a column for each of `labels`."""
        probabilities = np.zeros((len(texts), len(self.labels)), np.float32)
        ranked = self.model.predict(self.preparation.apply(texts).to_pylist(), k=len(self.labels))
        for row, (names, values) in enumerate(zip(*ranked, strict=True)):
            probabilities[row, [self._columns[name] for name in names]] = values
        return np.minimum(probabilities, 1)  # fastText adds 0.00001 to each

    def best(self, texts: pa.Array, unknown: str) -> tuple[pa.StringArray, Probabilities]:
        """Each text's likeliest label and its probability; `unknown` and 0 for a text without a token."""
        lines = self.preparation.apply(texts).to_pylist()
        labels, scores = [unknown] * len(lines), np.zeros(len(lines), np.float32)
        for row, (line, names, values) in enumerate(zip(lines, *self.model.predict(lines), strict=True)):
            if names and line != self.preparation.blank:
                labels[row], scores[row] = names[0].removeprefix(LABEL_PREFIX), values[0]
        return pa.array(labels, pa.string()), np.minimum(scores, 1)

    def save(self, folder: Path, kind: str, **fields: Any) -> None:
        """`fields`, such as held-out figures, go into `model.json`."""
        write_description(folder, kind, labels=self.labels, preparation=asdict(self.preparation), **fields)
        self.model.save_model(str(folder / WEIGHTS))

    @classmethod
    def load(cls, folder: Path, kind: str) -> "Classifier":
        preparation = Preparation(**read_description(folder, kind)["preparation"])
        return cls.load_file(folder / WEIGHTS, preparation)

    @classmethod
    def load_file(cls, file: Path, preparation: Preparation) -> "Classifier":
        """Any supervised fastText model, plain or quantised."""
        try:
            model = fasttext.load_model(str(file))
        except ValueError as error:
            raise InputError(f"{file} is not a fastText model: {error}") from error
        if model.f.getArgs().model.name != "supervised":
            raise InputError(f"{file} holds fastText word vectors, not a classifier")
        return cls(model, preparation)


def check_labels(names: set[str]) -> None:
    if len(names) < 2:
        raise InputError(f"training needs at least two different labels, and the files hold {sorted(names)}")
    if unusable := sorted(name for name in names if name.split() != [name]):
        raise InputError(f"the label {unusable[0]!r} is empty or holds white space")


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
    raise InputError(f"training diverged at every learning rate from {training.learning_rate} down")

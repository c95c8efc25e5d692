"""The fitted model is one fastText classifier. It says what a text is worth, and whether it is spam or farm copy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.quality.excerpt import excerpts
from lpdata.models.support.classifier import Classifier
from lpdata.models.support.folder import read_description

Floats = NDArray[np.float64]
Odds = dict[str, Floats]
"""These are the log-odds of each label against `PLAIN`. Each label answers a question of its own."""

KIND = "quality"
PLAIN = "plain"
GOOD = "good"  # The text teaches.
JUNK = "junk"  # It is spam or word salad.
FARM = "farm"  # It is written as content farms write.
PRIMARY = "primary"  # It is a primary source or a specialist's analysis.

JUNK_DRAG = 0.05  # This sends blatant spam to the bottom, and is too little to reorder the rest.


class Pull(NamedTuple):
    """A label that is likely moves the odds of `GOOD` most of the way to a level of its own."""

    level: float
    halfway: float  # At these log-odds of the label, the pull has half its strength.

    def strength(self, odds: Floats) -> Floats:
        return 0.85 * probability(1.5 * (odds - self.halfway))


# A judgment teaches little and a farm's article reads like a lesson, so teaching alone would rank them wrongly.
PRIMARY_PULL = Pull(level=1.5, halfway=1.0)
FARM_PULL = Pull(level=-0.8, halfway=2.5)


class Verdict(NamedTuple):
    """Each is a number from 0 to 1 for each text."""

    score: Floats
    junk: Floats
    farm: Floats  # It is NaN if the model has not been shown any farms.

    @classmethod
    def of(cls, odds: Odds) -> "Verdict":
        worth = odds[GOOD]
        if PRIMARY in odds:
            worth = worth + PRIMARY_PULL.strength(odds[PRIMARY]) * np.maximum(PRIMARY_PULL.level - worth, 0)
        if FARM in odds:
            worth = worth - FARM_PULL.strength(odds[FARM]) * np.maximum(worth - FARM_PULL.level, 0)
        worth = worth - np.logaddexp(0, odds[JUNK] + np.log(JUNK_DRAG))
        farm = probability(odds[FARM]) if FARM in odds else np.full(len(worth), np.nan)
        return cls(probability(worth), probability(odds[JUNK]), farm)


@dataclass(frozen=True)
class QualityModel:
    """A model from lpdata 0.1 has no thresholds, and leaves the choice of an excerpt to its classifier."""

    classifier: Classifier
    excerpt: int | None  # About this many bytes of each text are read.
    max_junk: float | None = None
    max_farm: float | None = None

    def predict(self, texts: pa.Array) -> Verdict:
        return Verdict.of(self.odds(texts))

    def odds(self, texts: pa.Array) -> Odds:
        logits = self.classifier.logits(excerpts(texts, self.excerpt) if self.excerpt else texts)
        return against_plain(self.classifier.labels, logits)

    def save(self, folder: Path, **fields: Any) -> None:
        self.classifier.save(
            folder, KIND, excerpt=self.excerpt, max_junk=self.max_junk, max_farm=self.max_farm, **fields
        )

    @classmethod
    def load(cls, folder: Path) -> "QualityModel":
        description = read_description(folder, KIND)
        fields = {name: description.get(name) for name in ("excerpt", "max_junk", "max_farm")}
        return cls(Classifier.load(folder, KIND), **fields)


def against_plain(labels: list[str], logits: NDArray[Any]) -> Odds:
    plain = logits[:, labels.index(PLAIN)]
    return {label: column - plain for label, column in zip(labels, logits.T, strict=True) if label != PLAIN}


def probability(odds: Floats) -> Floats:
    """This is the logistic function, written so that it cannot overflow."""
    return np.exp(-np.logaddexp(0, -odds))

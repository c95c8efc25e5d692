"""The fitted model is one fastText classifier. It says what a text is worth, and whether it is spam or farm copy."""

from dataclasses import dataclass, field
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

# The more a text is like a primary source, the less it is junk. Being unlike one, as shops are, is no fault.
PRIMARY_BENEFIT = 0.7
PRIMARY_BENEFIT_FROM = -1.5


class Pull(NamedTuple):
    """A label that is likely moves the odds of `GOOD` most of the way to a level of its own."""

    level: float
    halfway: float  # At these log-odds of the label, the pull has half its strength.

    def strength(self, odds: Floats) -> Floats:
        return 0.85 * probability(1.5 * (odds - self.halfway))


class Pulls(NamedTuple):
    """A judgment teaches little and a farm's article reads like a lesson, so teaching alone would rank them wrongly."""

    primary: Pull = Pull(level=1.5, halfway=1.0)
    farm: Pull = Pull(level=-0.8, halfway=2.5)


class Verdict(NamedTuple):
    """Each is a number from 0 to 1 for each text."""

    score: Floats
    junk: Floats
    farm: Floats  # It is NaN if the model has not been shown any farms.

    @classmethod
    def of(cls, odds: Odds, pulls: Pulls) -> "Verdict":
        worth = odds[GOOD]
        junk = odds[JUNK]
        if PRIMARY in odds:
            worth = worth + pulls.primary.strength(odds[PRIMARY]) * np.maximum(pulls.primary.level - worth, 0)
            junk = junk - PRIMARY_BENEFIT * np.maximum(odds[PRIMARY] - PRIMARY_BENEFIT_FROM, 0)
        if FARM in odds:
            worth = worth - pulls.farm.strength(odds[FARM]) * np.maximum(worth - pulls.farm.level, 0)
        worth = worth - np.logaddexp(0, junk + np.log(JUNK_DRAG))
        farm = probability(odds[FARM]) if FARM in odds else np.full(len(worth), np.nan)
        return cls(probability(worth), probability(junk), farm)


@dataclass(frozen=True)
class QualityModel:
    """A model from lpdata 0.1 has no thresholds, and leaves the choice of an excerpt to its classifier."""

    classifier: Classifier
    excerpt: int | None  # About this many bytes of each text are read.
    max_junk: float | None = None
    max_farm: float | None = None
    pulls: Pulls = field(default_factory=Pulls)

    def predict(self, texts: pa.Array) -> Verdict:
        return Verdict.of(self.odds(texts), self.pulls)

    def odds(self, texts: pa.Array) -> Odds:
        logits = self.classifier.logits(excerpts(texts, self.excerpt) if self.excerpt else texts)
        return against_plain(self.classifier.labels, logits)

    def save(self, folder: Path, **fields: Any) -> None:
        self.classifier.save(
            folder,
            KIND,
            excerpt=self.excerpt,
            max_junk=self.max_junk,
            max_farm=self.max_farm,
            pulls=self.pulls,
            **fields,
        )

    @classmethod
    def load(cls, folder: Path) -> "QualityModel":
        description = read_description(folder, KIND)
        fields = {name: description.get(name) for name in ("excerpt", "max_junk", "max_farm")}
        pulls = Pulls(*(Pull(*pull) for pull in description.get("pulls", ())))
        return cls(Classifier.load(folder, KIND), **fields, pulls=pulls)


def against_plain(labels: list[str], logits: NDArray[Any]) -> Odds:
    plain = logits[:, labels.index(PLAIN)]
    return {label: column - plain for label, column in zip(labels, logits.T, strict=True) if label != PLAIN}


def probability(odds: Floats) -> Floats:
    """This is the logistic function, written so that it cannot overflow."""
    return np.exp(-np.logaddexp(0, -odds))

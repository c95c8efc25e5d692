"""The fitted model: one fastText classifier that says how informative a text is, and whether it is junk."""

from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from lpdata.models.support.classifier import Classifier, Probabilities

KIND = "quality"
LABELS = GOOD, JUNK, PLAIN = ("good", "junk", "plain")
JUNK_DRAG = 0.05  # enough to send blatant spam to the bottom, too little to reorder the rest


class Verdict(NamedTuple):
    """Each from 0 to 1. They are separate because an annual report is neither a textbook nor spam."""

    score: Probabilities  # good rather than plain
    junk: Probabilities  # junk rather than plain


class QualityModel:
    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier

    def predict(self, texts: pa.Array) -> Verdict:
        good, junk, plain = self.classifier.predict(texts).T
        return Verdict(good / (good + plain + JUNK_DRAG * junk), junk / (junk + plain))

    def save(self, folder: Path, **fields: Any) -> None:
        self.classifier.save(folder, KIND, **fields)

    @classmethod
    def load(cls, folder: Path) -> "QualityModel":
        return cls(Classifier.load(folder, KIND))

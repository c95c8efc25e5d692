"""Measure each document, and hold each measure against its language's threshold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import ClassVar, get_args

import numpy as np
import pyarrow as pa

from models.text import split_words
from stages.base import Outcome, Stage, at_least, at_most, by_language, for_language
from stages.heuristics.lines import line_measures
from stages.heuristics.repetition import ngram_measures
from stages.heuristics.settings import HeuristicsSettings, Rule
from stages.heuristics.sums import Measures
from stages.heuristics.words import count_stop_words, mark_measures, real_words, word_measures

_BOUNDS = {"min": at_least, "max": at_most}


def measure(texts: pa.Array, stop_words: Sequence[str]) -> Measures:
    """Every measure that a rule can limit, for texts of one language."""
    words = real_words(split_words(texts))
    return {
        **word_measures(words),
        **mark_measures(texts, np.diff(words.offsets)),
        **line_measures(texts),
        **ngram_measures(words),
        "stop_words": count_stop_words(texts, words, stop_words),
    }


class Heuristics(Stage[HeuristicsSettings]):
    name = "heuristics"
    columns: ClassVar = {"words": pa.int32()}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        rules = [rule for rule in get_args(Rule) if rule in self.settings.rules]
        values: Measures = defaultdict(lambda: np.zeros(len(documents)))
        thresholds = {rule: np.full(len(documents), np.nan) for rule in rules}
        for language, rows in by_language(documents):
            stop_words = for_language(self.settings.stop_words, language)
            for name, measured in measure(documents["text"].take(rows), stop_words).items():
                values[name][rows] = measured
            for rule in rules:
                threshold = for_language(self.settings.rules[rule], language)
                if threshold is not None and (stop_words or rule != "min_stop_words"):
                    thresholds[rule][rows] = threshold
        checks = []
        for rule in rules:
            bound, name = rule.split("_", 1)
            checks.append(_BOUNDS[bound](rule, values[name], thresholds[rule]))
        return Outcome(checks, {"words": pa.array(values["words"].astype(np.int32))})

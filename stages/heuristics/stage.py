"""Measure each document, and hold each measure against its language's threshold."""

from collections import defaultdict
from typing import ClassVar, get_args

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from lpdata.models.support.text import split_words
from lpdata.stages.base import Check, Outcome, Stage, at_least, at_most, by_language, for_language
from lpdata.stages.heuristics.lines import line_measures
from lpdata.stages.heuristics.repetition import ngram_measures
from lpdata.stages.heuristics.settings import HeuristicsSettings, Rule
from lpdata.stages.heuristics.sums import Measures
from lpdata.stages.heuristics.words import count_stop_words, mark_measures, real_words, word_measures

LAYOUT = ("alphabetic_words", "bullet_lines", "punctuated_lines", "short_lines", "duplicate_lines")


def measure(texts: pa.Array, settings: HeuristicsSettings, language: str) -> Measures:
    """Every measure that a rule can limit, for texts of one language. NaN where it does not apply."""
    stop_words = for_language(settings.stop_words, language)
    words = real_words(split_words(texts))
    measures = {
        **word_measures(words),
        **mark_measures(texts, np.diff(words.offsets)),
        **line_measures(texts),
        **ngram_measures(words),
        "stop_words": count_stop_words(texts, words, stop_words) if stop_words else np.full(len(texts), np.nan),
    }
    if settings.enough_prose is not None:
        for name in LAYOUT:
            measures[name][measures["prose"] >= settings.enough_prose] = np.nan
    return measures


def check(rule: str, measures: Measures, threshold: ArrayLike) -> Check:
    bound, name = rule.split("_", 1)
    return (at_least if bound == "min" else at_most)(rule, measures[name], threshold)


class Heuristics(Stage[HeuristicsSettings]):
    name = "heuristics"
    columns: ClassVar = {"words": pa.int32()}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        rules = [rule for rule in get_args(Rule) if rule in self.settings.rules]
        values: Measures = defaultdict(lambda: np.zeros(len(documents)))
        thresholds = {rule: np.full(len(documents), np.nan) for rule in rules}
        for language, rows in by_language(documents):
            for name, measured in measure(documents["text"].take(rows), self.settings, language).items():
                values[name][rows] = measured
            for rule in rules:
                if (threshold := for_language(self.settings.rules[rule], language)) is not None:
                    thresholds[rule][rows] = threshold
        checks = [check(rule, values, thresholds[rule]) for rule in rules]
        return Outcome(checks, {"words": pa.array(values["words"].astype(np.int32))})

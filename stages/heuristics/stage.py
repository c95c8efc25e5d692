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
from lpdata.stages.heuristics.sums import Measure, Measures
from lpdata.stages.heuristics.words import count_stop_words, mark_measures, real_words, word_measures
from lpdata.stages.support.body import split_body

LAYOUT = (
    "alphabetic_words",
    "bullet_lines",
    "ellipsis_lines",
    "punctuated_lines",
    "short_lines",
    "duplicate_lines",
    "duplicate_paragraphs",
)


def measure(texts: pa.Array, settings: HeuristicsSettings, language: str) -> Measures:
    """Take every measure that a rule can limit, on texts of one language. A measure that does not apply is NaN."""
    stop_words = for_language(settings.stop_words, language)
    body, aside = split_body(texts)
    words = real_words(split_words(body))
    measures = {
        **word_measures(words),
        **mark_measures(body, np.diff(words.offsets)),
        **line_measures(body),
        **ngram_measures(words),
        "stop_words": count_stop_words(body, words, stop_words) if stop_words else np.full(len(texts), np.nan),
    }
    measures["words"] += np.diff(real_words(split_words(aside)).offsets)
    is_prose = measures["prose"] >= (np.inf if settings.enough_prose is None else settings.enough_prose)
    for name in LAYOUT:
        measures[name][is_prose] = np.nan
    measures["leeway"] = np.where(is_prose, settings.repetition_leeway, 1.0)
    return measures


def leeway(rule: str, measures: Measures) -> Measure | float:
    """The factor by which each document may exceed the rule's threshold."""
    return measures["leeway"] if rule.startswith("max_duplicate") else 1.0


def check(rule: str, measures: Measures, threshold: ArrayLike) -> Check:
    bound, name = rule.split("_", 1)
    compare = at_least if bound == "min" else at_most
    return compare(rule, measures[name], np.multiply(threshold, leeway(rule, measures)))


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
                threshold = for_language(self.settings.rules[rule], language)
                if threshold is not None:
                    thresholds[rule][rows] = threshold
        checks = [check(rule, values, thresholds[rule]) for rule in rules]
        return Outcome(checks, {"words": pa.array(values["words"].astype(np.int32))})

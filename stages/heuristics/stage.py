"""Measure each document, and hold each measure against its language's threshold."""

from collections import defaultdict
from typing import ClassVar, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from lpdata.models.support.reprints import without_reprints
from lpdata.models.support.text import split_words
from lpdata.stages.base import Check, Outcome, Stage, at_least, at_most, by_language, for_language
from lpdata.stages.heuristics.lines import line_measures
from lpdata.stages.heuristics.repetition import ngram_measures
from lpdata.stages.heuristics.settings import HeuristicsSettings, Rule
from lpdata.stages.heuristics.sums import Measure, Measures
from lpdata.stages.heuristics.words import count_figures, count_stop_words, mark_measures, real_words, word_measures
from lpdata.stages.support.body import split_body
from lpdata.stages.support.schedules import LEAST_SHARE_OF_FIGURES, are_schedules

LAYOUT = (
    "alphabetic_words",
    "bullet_lines",
    "ellipsis_lines",
    "punctuated_lines",
    "short_lines",
    "duplicate_lines",
    "duplicate_paragraphs",
)
# A sentence or two beside a table are too few words for these measures.
NEED_LENGTH = ("stop_words", "sentences", "top_2gram", "top_3gram", "top_4gram")
# A table's units, ratings and empty cells repeat, and its tickers are short, so only these measures suit a schedule.
SUIT_SCHEDULES = ("words", "lorem_ipsum", "curly_braces", "broken_characters", "hash_signs", "prose")

LONG_DOCUMENT = 20_000  # With this many characters of prose, the leeway applies twice: a bill may quote a whole act.
FLUENT = 0.12  # With this share of stop words, a text has its figures in sentences, and is no listing.
MOST_REPEATED = 0.8  # No leeway takes a threshold past this.
WORTH_MENDING = 0.2  # A text with a larger share of its characters in repeated lines is searched for reprints.


def measure(texts: pa.Array, settings: HeuristicsSettings, language: str) -> Measures:
    """Take every measure that a rule can limit, on texts of one language. A measure that does not apply is NaN."""
    stop_words = for_language(settings.stop_words, language)
    body, aside, is_caption = split_body(texts)
    words = real_words(split_words(body))
    measures = {
        **word_measures(words),
        **mark_measures(body, np.diff(words.offsets)),
        **line_measures(body),
        **ngram_measures(words),
        "stop_words": count_stop_words(body, words, stop_words) if stop_words else np.full(len(texts), np.nan),
    }
    measures["alphabetic_words"][measures["stop_words"] > FLUENT * measures["words"]] = np.nan
    words_aside = real_words(split_words(aside))
    measures["words"] += np.diff(words_aside.offsets)
    enough = np.inf if settings.enough_prose is None else settings.enough_prose
    is_prose = measures["prose"] >= enough
    is_long = is_prose & (measures["prose"] >= LONG_DOCUMENT)
    for name in LAYOUT:
        measures[name][is_prose] = np.nan
    for name in NEED_LENGTH:
        measures[name] = np.where(is_caption, np.nan, measures[name])
    if settings.spare_schedules:
        figures = count_figures(words) + count_figures(words_aside)
        is_schedule = figures > LEAST_SHARE_OF_FIGURES * measures["words"]
        is_schedule[is_schedule] = are_schedules(texts.filter(is_schedule))
        for name in measures.keys() - SUIT_SCHEDULES:
            measures[name] = np.where(is_schedule, np.nan, measures[name])
    measures["leeway"] = np.select(
        [is_long, is_prose], [settings.repetition_leeway**2, settings.repetition_leeway], 1.0
    )
    return measures


def leeway(rule: str, measures: Measures) -> Measure | float:
    """Each document may exceed the rule's threshold by this factor."""
    return measures["leeway"] if rule.startswith("max_duplicate") else 1.0


def check(rule: str, measures: Measures, threshold: ArrayLike) -> Check:
    bound, name = rule.split("_", 1)
    compare = at_least if bound == "min" else at_most
    loosened = np.minimum(np.multiply(threshold, leeway(rule, measures)), np.maximum(threshold, MOST_REPEATED))
    return compare(rule, measures[name], loosened)


class Heuristics(Stage[HeuristicsSettings]):
    name = "heuristics"
    columns: ClassVar = {"words": pa.int32()}

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        rules = [rule for rule in get_args(Rule) if rule in self.settings.rules]
        values: Measures = defaultdict(lambda: np.zeros(len(documents)))
        thresholds = {rule: np.full(len(documents), np.nan) for rule in rules}
        texts = documents["text"]

        def measure_rows(rows: NDArray[np.intp], language: str) -> None:
            for name, measured in measure(texts.take(rows), self.settings, language).items():
                values[name][rows] = measured

        for language, rows in by_language(documents):
            measure_rows(rows, language)
            repetitive = rows[values["duplicate_line_characters"][rows] > WORTH_MENDING]
            if len(repetitive):
                texts = _mended(texts, repetitive)
                measure_rows(repetitive, language)
            for rule in rules:
                threshold = for_language(self.settings.rules[rule], language)
                if threshold is not None:
                    thresholds[rule][rows] = threshold
        checks = [check(rule, values, thresholds[rule]) for rule in rules]
        return Outcome(checks, {"text": texts, "words": pa.array(values["words"].astype(np.int32))})


def _mended(texts: pa.Array, rows: NDArray[np.intp]) -> pa.Array:
    mended = pa.array(map(without_reprints, texts.take(rows).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, np.isin(np.arange(len(texts)), rows), mended)

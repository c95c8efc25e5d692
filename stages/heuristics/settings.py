"""The settings that `Heuristics` and `Notices` share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, NonNegativeFloat, NonNegativeInt, StringConstraints

from lpdata.stages.base import Settings

Value = TypeVar("Value")

Rule = Literal[
    "min_words",
    "max_words",
    "max_lorem_ipsum",
    "max_curly_braces",
    "max_broken_characters",
    "max_hash_signs",
    "max_ellipses",
    "min_word_length",
    "max_word_length",
    "min_alphabetic_words",
    "min_stop_words",
    "min_sentences",
    "max_bullet_lines",
    "max_ellipsis_lines",
    "min_punctuated_lines",
    "max_short_lines",
    "max_duplicate_paragraphs",
    "max_duplicate_paragraph_characters",
    "max_duplicate_lines",
    "max_duplicate_line_characters",
    "max_top_2gram",
    "max_top_3gram",
    "max_top_4gram",
    "max_duplicate_5grams",
    "max_duplicate_6grams",
    "max_duplicate_7grams",
    "max_duplicate_8grams",
    "max_duplicate_9grams",
    "max_duplicate_10grams",
]
"""A bound and the measure that it limits, in the order of checking."""


def _with_default(values: Mapping[str, Any]) -> Mapping[str, Any]:
    if "default" not in values:
        raise ValueError("needs a value under `default`, for languages without their own")
    return values


def _valid_pattern(pattern: str) -> str:
    if pc.match_substring_regex(pa.array([""]), pattern)[0].as_py():
        raise ValueError("the pattern matches every text")
    return pattern


PerLanguage = Annotated[dict[str, Value], AfterValidator(_with_default)]
Pattern = Annotated[str, AfterValidator(_valid_pattern)]
StopWord = Annotated[str, StringConstraints(pattern=r"^(-\w|\w\S*)$")]


class HeuristicsSettings(Settings):
    notices: list[Pattern]
    longest_notice: NonNegativeInt
    remove_citation_marks: bool
    stop_words: PerLanguage[list[StopWord]]
    enough_prose: NonNegativeInt | None
    rules: dict[Rule, PerLanguage[NonNegativeFloat | None]]

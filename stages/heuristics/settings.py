"""The settings that `Heuristics` and `Notices` share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, StringConstraints

from lpdata.stages.heuristics.notices import NoticeSettings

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


PerLanguage = Annotated[dict[str, Value], AfterValidator(_with_default)]
StopWord = Annotated[str, StringConstraints(pattern=r"^(-\w|\w\S*)$")]


class HeuristicsSettings(NoticeSettings):
    stop_words: PerLanguage[list[StopWord]] = {
        "default": [],
        "en": ["the", "be", "to", "of", "and", "that", "have", "with"],
        "ko": ["-은", "-는", "-이", "-가", "-을", "-를", "-의", "-에", "-로", "-다", "-요"],
    }
    """Gopher's, and Korean particles: `-는` is any word with that ending. With no list, min_stop_words is off."""

    enough_prose: NonNegativeInt | None = 1000
    """With this many characters in paragraphs of prose, a page is spared the rules on layout, which would drop an
    analysis for the long table or list beside it. null spares none."""

    spare_schedules: bool = True
    """A document that is mostly a table of figures, such as a fund's holdings or a list of fees, is spared the rules on
    layout, sentences and repetition. Its rows must have names, and it must have running text or a telling title."""

    repetition_leeway: Annotated[float, Field(ge=1)] = 2.0
    """For a page with `enough_prose`, the thresholds on duplicates are multiplied by this. A headnote repeats its
    judgment, and a statute its formulas. With 20,000 characters of prose they are multiplied twice, up to 0.8."""

    rules: dict[Rule, PerLanguage[NonNegativeFloat | None]] = {
        "min_words": {"default": 25, "en": 50, "ko": 25},
        "max_words": {"default": 2_000_000, "en": 2_000_000, "ko": 2_000_000},
        "max_lorem_ipsum": {"default": 0.0005, "en": 0.0005, "ko": 0.0005},
        "max_curly_braces": {"default": 0.02, "en": 0.02, "ko": 0.02},
        "max_broken_characters": {"default": 0.02, "en": 0.02, "ko": 0.01},
        "max_hash_signs": {"default": 0.1, "en": 0.1, "ko": 0.1},
        "max_ellipses": {"default": 0.1, "en": 0.1, "ko": 0.1},
        "min_word_length": {"default": None, "en": 3, "ko": 2.3},
        "max_word_length": {"default": None, "en": 10, "ko": 12.05},
        "min_alphabetic_words": {"default": 0.66, "en": 0.8, "ko": 0.66},
        "min_stop_words": {"default": 2, "en": 2, "ko": 2},
        "min_sentences": {"default": None, "en": 1, "ko": 0},
        "max_bullet_lines": {"default": 0.92, "en": 0.9, "ko": 0.92},
        "max_ellipsis_lines": {"default": 0.34, "en": 0.3, "ko": 0.34},
        "min_punctuated_lines": {"default": 0.05, "en": 0.09, "ko": 0.05},
        "max_short_lines": {"default": 0.94, "en": 0.73, "ko": 0.94},
        "max_duplicate_paragraphs": {"default": 0.3, "en": 0.3, "ko": 0.3},
        "max_duplicate_paragraph_characters": {"default": 0.2, "en": 0.2, "ko": 0.2},
        "max_duplicate_lines": {"default": 0.36, "en": 0.3, "ko": 0.36},
        "max_duplicate_line_characters": {"default": 0.22, "en": 0.22, "ko": 0.2},
        "max_top_2gram": {"default": 0.2, "en": 0.2, "ko": 0.2},
        "max_top_3gram": {"default": 0.23, "en": 0.23, "ko": 0.2},
        "max_top_4gram": {"default": 0.2, "en": 0.2, "ko": 0.2},
        "max_duplicate_5grams": {"default": 0.46, "en": 0.46, "ko": 0.35},
        "max_duplicate_6grams": {"default": 0.42, "en": 0.42, "ko": 0.33},
        "max_duplicate_7grams": {"default": 0.39, "en": 0.39, "ko": 0.31},
        "max_duplicate_8grams": {"default": 0.37, "en": 0.37, "ko": 0.3},
        "max_duplicate_9grams": {"default": 0.36, "en": 0.36, "ko": 0.29},
        "max_duplicate_10grams": {"default": 0.36, "en": 0.36, "ko": 0.28},
    }
    """Each is Gopher's, C4's or FineWeb's threshold, loosened to keep specialist text.
    docs/heuristics.md defines the measures. null turns a rule off. `default` is the looser of
    the two, or off where the measure depends on the script."""

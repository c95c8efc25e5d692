"""Every measure against plain Python."""

import re
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.text import ALPHANUMERIC, LETTER, character_classes, split_words
from lpdata.stages.heuristics.lines import LINE_ENDS, LONG_LINE, SHORT_LINE, line_measures
from lpdata.stages.heuristics.repetition import ngram_measures
from lpdata.stages.heuristics.words import (
    MISREAD_TRAILS,
    UNAMBIGUOUS_STOPS,
    count_stop_words,
    mark_measures,
    real_words,
    word_measures,
)
from lpdata.stages.support.body import BULLETS

PIECES = [" ", " ", "\n", "\n\n", "\u3000", ".", "...", "…", "?", "。", "#", "{", "-", "a", "7", "법", "는", "Ã", "©"]
PIECES += ["\ufffd", "The ", "lorem ", "ipsum ", "| ", "x" * SHORT_LINE, "y" * LONG_LINE, "same line.\n"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=40).map("".join), max_size=4)


def sliced(texts):
    return pa.array(["outside lorem\n", *texts, "ipsum."], pa.string())[1:-1]


def rows(measures):
    return [dict(zip(measures, values, strict=True)) for values in zip(*measures.values(), strict=True)]


def share(part, whole):
    return part / max(whole, 1)


def is_class(character, bits):
    return bool(character_classes()[ord(character)] & bits)


def ends_well(line):
    return line[-1] in LINE_ENDS and not line.endswith("...")


def is_long(line):
    return len(line.encode()) >= LONG_LINE


def duplicates(unit, items, size):
    again = [item for place, item in enumerate(items) if item in items[:place]]
    return {
        f"duplicate_{unit}s": share(len(again), len(items)),
        f"duplicate_{unit}_characters": share(sum(map(size, again)), sum(map(size, items))),
    }


@given(TEXTS)
def test_lines(texts):
    for text, found in zip(texts, rows(line_measures(sliced(texts))), strict=True):
        stripped = "\n".join(line.strip() for line in text.split("\n")).strip("\n")
        paragraphs = [part.split("\n") for part in re.split("\n{2,}", stripped) if part]
        lines = [line for paragraph in paragraphs for line in paragraph]
        kinds = {
            "bullet_lines": lambda line: line[0] in BULLETS,
            "ellipsis_lines": lambda line: line.endswith(("…", "...")),
            "punctuated_lines": lambda line: ends_well(line) or is_long(line),
            "short_lines": lambda line: len(line) <= SHORT_LINE,
        }
        assert found == {
            **{name: share(sum(map(kind, lines)), len(lines)) for name, kind in kinds.items()},
            "prose": sum(len(line) for line in lines if is_long(line) and not line.endswith(("…", "..."))),
            **duplicates("line", lines, len),
            **duplicates("paragraph", paragraphs, lambda paragraph: len("".join(paragraph))),
        }


def test_paragraphs_with_the_same_lines_in_another_order_differ():
    measures = line_measures(pa.array(["a\nb\n\nb\na\n\na\nb\n\nc"]))
    assert measures["duplicate_paragraphs"].tolist() == [0.25]


@given(TEXTS)
def test_marks(texts):
    for text, found in zip(texts, rows(mark_measures(sliced(texts), 1)), strict=True):
        ends = [text[stops.end() : stops.end() + 1] or " " for stops in re.finditer("[.!?]+", text)]
        misread = re.findall(f"[ÂÃâ][{MISREAD_TRAILS.replace('…', '')}]", text)
        assert found == {
            "hash_signs": text.count("#"),
            "curly_braces": text.count("{"),
            "ellipses": text.count("…") + len(re.findall(r"\.{3,}", text)),
            "broken_characters": text.count("\ufffd") + len(misread),
            "sentences": sum(not is_class(end, ALPHANUMERIC) for end in ends) + sum(map(text.count, UNAMBIGUOUS_STOPS)),
        }


@given(st.lists(st.lists(st.sampled_from(["Lorem", "ipsum,", "the", "(The)", "3.5%", "|", "법은", "é"])), max_size=4))
def test_words(texts):
    array = sliced([" ".join(words) for words in texts])
    split = real_words(split_words(array))
    measures = word_measures(split) | {"stop_words": count_stop_words(array, split, ["the"])}
    for tokens, found in zip(texts, rows(measures), strict=True):
        words = [token for token in tokens if token != "|"]
        assert found == {
            "words": len(words),
            "word_length": share(len("".join(words)), len(words)),
            "alphabetic_words": share(sum(any(is_class(c, LETTER) for c in word) for word in words), len(words)),
            "lorem_ipsum": share(" ".join(words).count("Lorem ipsum"), len(words)),
            "stop_words": words.count("the") + words.count("(The)"),
        }


@given(TEXTS)
def test_word_endings(texts):
    array = sliced(texts)
    assert count_stop_words(array, split_words(array), ["-는"]).tolist() == [
        sum(a == "는" and not is_class(b, ALPHANUMERIC) for a, b in zip(text, (text + " ")[1:], strict=True))
        for text in texts
    ]


@given(st.lists(st.lists(st.sampled_from(["a", "법원", "ccc", "a b c d e f g h i j k"]), max_size=30), max_size=3))
def test_ngrams(pieces):
    texts = [" ".join(text) for text in pieces]
    for text, found in zip(texts, rows(ngram_measures(split_words(sliced(texts)))), strict=True):
        words, expected = text.split(), {}
        for n in range(2, 11):
            grams = [tuple(words[place : place + n]) for place in range(len(words) - n + 1)]
            if n <= 4:
                expected[f"top_{n}gram"] = sum(c * len("".join(g)) for g, c in Counter(grams).most_common(1) if c > 1)
            else:
                covered = {at + word for at, gram in enumerate(grams) if gram in grams[:at] for word in range(n)}
                expected[f"duplicate_{n}grams"] = sum(len(words[place]) for place in covered)
        assert found == pytest.approx({name: share(count, len("".join(words))) for name, count in expected.items()})

import re
from collections import Counter
from itertools import groupby, pairwise

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.preparation import LONGEST_WORD, Preparation

ALPHABET = st.characters(max_codepoint=0x2FF) | st.sampled_from("법원은행 漢字かなДя😀\U00010400\u3000\n ")
TEXTS = st.lists(st.text(ALPHABET, max_size=60) | st.text("ab c", max_size=60), max_size=5)


def prepared(texts, size=10_000, **settings):
    return Preparation(size, **settings).apply(pa.array(texts, pa.string())).to_pylist()


def plain_tokens(text, signs, pairs, digits):
    def role(character):
        if character.isspace() or character < " ":
            return "blank"
        if pairs and re.match("[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]", character):
            return "syllable"
        if character.isdigit():
            return "word" if digits else "blank"
        return "word" if character.isalpha() else "sign" if signs else "blank"

    for kind, characters in groupby(text, role):
        run = "".join("0" if c.isdigit() else c.lower()[0] if c.isupper() else c for c in characters)
        if kind == "syllable" and len(run) > 1:
            yield from map("".join, pairwise(run))
        elif kind != "blank":
            yield from run if kind == "sign" else [run]


@given(TEXTS, st.booleans(), st.booleans(), st.booleans())
def test_tokens_agree_with_plain_python(texts, signs, pairs, digits):
    expected = ["".join(f"{token} " for token in plain_tokens(text, signs, pairs, digits)) for text in texts]
    assert prepared(texts, signs=signs, pairs=pairs, digits=digits) == expected


@given(TEXTS)
def test_damping_keeps_the_logarithm_of_each_count(texts):
    for line, damped in zip(prepared(texts), prepared(texts, damped=True), strict=True):
        assert Counter(damped.split()) == {token: n.bit_length() for token, n in Counter(line.split()).items()}


@given(st.lists(st.text(max_size=300), max_size=4), st.integers(1, 60), st.integers(1, 4), st.integers(0, 60))
def test_an_excerpt_is_bounded_and_independent_of_the_batch(texts, size, windows, lead):
    settings = {"size": size, "windows": windows, "lead": lead, "pairs": False}
    lines = prepared(texts, **settings)
    assert lines == [prepared([text], **settings)[0] for text in texts]
    assert all(len(line) <= lead + size + windows * (LONGEST_WORD + 1) + 1 for line in lines)


def test_windows_are_spread_over_the_text_and_end_between_words():
    (line,) = prepared([" ".join(["first"] * 100 + ["later"] * 100)], 40, windows=2)
    assert line.split() == ["first"] * 3 + ["later"] * 3


def test_combining_marks_stay_in_their_word():
    assert prepared(["हिन्दी भाषा"]) == ["हिन्दी भाषा "]


def test_padding():
    assert prepared(["Law", "...", None], padding=2) == ["<pad> <pad> law ", "<pad> <pad> ", "<pad> <pad> "]


def test_the_lead_is_read_twice():
    assert prepared(["Tax law in brief", "Tax"], lead=9) == ["tax law tax law in brief ", "tax tax "]

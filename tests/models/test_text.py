import re

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.text import NO_WORD, Utf8, normalise, split_words

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
TEXTS = st.lists(st.text() | st.text("aA1. \n漢あ한") | st.none())


def word_hash(word):
    state = int(NO_WORD)
    for character in (c for c in word if c.isalpha() or c.isdigit()):
        state = (state ^ ord(character.lower()[0] if character.isupper() else character)) * 0x100000001B3 % 2**64
    return state


@given(TEXTS, st.integers(0, 3))
def test_words_agree_with_a_regular_expression(texts, skipped):
    words = split_words(pa.array(texts, pa.string())[skipped:])
    for index, text in enumerate(texts[skipped:]):
        span, expected = slice(*words.offsets[index : index + 2]), WORD.findall(text or "")
        assert words.lengths[span].tolist() == [len(word) for word in expected]
        assert words.hashes[span].tolist() == [word_hash(word) for word in expected]


@given(TEXTS, st.integers(0, 3))
def test_a_view_of_a_slice_holds_its_texts(texts, skipped):
    view = Utf8.of(pa.array(texts, pa.string())[skipped:])
    assert view.to_arrow().to_pylist() == [text or "" for text in texts[skipped:]]


def test_normalising_joins_hangul_and_spares_jamo():
    assert normalise("\ufeff\u1112\u1161\u11ab ㅋㅋ\x00\r\n") == "한 ㅋㅋ\n"

"""The kernels that find spots, and the plain spelling of a text, against plain Python."""

import re

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.text import Utf8
from lpdata.stages.pii.spelling import DASHES, DOTS, INVISIBLE, SPACES, PlainText
from lpdata.stages.pii.spots import REACH, SIGNS, address_spots, number_spots

JOINER = f"[{re.escape(DASHES + SPACES + DOTS)}()/（）／]|%2[0-9A-Fa-f]"
BETWEEN_DIGITS = f"[A-Z{INVISIBLE}]*(?:(?:{JOINER})[{INVISIBLE}]*){{0,4}}"
RUN = re.compile(f"[0-9０-９](?:{BETWEEN_DIGITS}[0-9０-９])*")


@given(st.lists(st.text() | st.text("0123１ .-–)aM%\u200b한😀\n", min_size=20)))
def test_number_spots_agree_with_plain_python(texts):
    expected = []
    first = 0
    for text in texts:
        for run in RUN.finditer(text):
            groups = re.findall(r"[\dA-Z]+", re.sub(f"[{INVISIBLE}]", "", re.sub(JOINER, " ", run[0])))
            digits = len(re.findall(r"\d", "".join(groups)))
            dots = len(re.findall(rf"(?<=\d)\.[{INVISIBLE}]*(?=\d)", re.sub("%2.", " ", run[0])))
            if digits >= 9 or (digits >= 7 and len(groups) in (1, 2, 4)) or (digits, len(groups)) == (6, 1) or dots > 2:
                expected.append([first + len(text[:end].encode()) for end in run.span()])
        first += len(text.encode())
    assert number_spots(*Utf8.of(pa.array(texts, pa.string()))).tolist() == expected


SIGN_END = re.compile(
    b"|".join(
        [
            *(b"(?<=%b)" % re.escape(sign.encode()) for sign in SIGNS),
            rb"(?<= at )(?=[a-z0-9-]{0,63}+(?=....)(?:\.[a-z]| [^a-z0-9-]do|[^.]do))",
            rb"(?<=[0-9a-f]{3}:)(?=[0-9a-f:])",
        ]
    ),
    re.IGNORECASE | re.DOTALL,
)
PIECES = [*SIGNS, "(AT)", " at ", "a.org", " dot ", "2001:", "db8", ":", "\xa0", "한" * 30, "😀" * 25, "x" * 100]


@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES), min_size=5).map("".join)))
def test_address_spots_agree_with_plain_python(texts):
    expected = []
    first = 0
    for text in map(str.encode, texts):
        spans = []
        for sign in SIGN_END.finditer(text):
            cuts = (text[: max(sign.end() - 1 + reach, 0)] for reach in (-REACH, REACH))
            start, end = (len(cut.decode(errors="ignore").encode()) for cut in cuts)
            if spans and spans[-1][1] >= start:
                start = spans.pop()[0]
            spans.append([start, end])
        expected += [[first + start, first + end] for start, end in spans]
        first += len(text)
    assert address_spots(*Utf8.of(pa.array(texts, pa.string()))).tolist() == expected


SPELLINGS = [
    ("a", "a"),
    ("한", "한"),
    ("ｊ", "j"),
    ("–", "-"),
    ("%40", "@"),
    ("&#64;", "@"),
    ("%", "%"),
    ("1\u200b", "1"),
]


@given(st.lists(st.sampled_from(SPELLINGS)))
def test_each_plain_character_leads_back_to_its_spelling(pieces):
    written = "".join(spelling for spelling, _ in pieces)
    plain = PlainText(written)
    assert plain.text == "".join(character for _, character in pieces)
    for at, (spelling, _) in enumerate(pieces):
        start, end = plain.written_span(at, at + 1)
        assert written[start:end] == spelling
        assert plain.position_of(start) == at

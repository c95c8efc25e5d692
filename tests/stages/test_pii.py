import re

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.text import Utf8
from lpdata.stages.pii import Pii, mask
from lpdata.stages.pii.spots import DASHES, SPACES, address_spots, number_spots
from tests.stage_kit import batch, build

# What stands in braces must be masked. The numbers are made up, or reserved for examples.
PERSONAL = {
    "EMAIL": [
        "Write to {jo.o'neil+tax@mail.example.co.uk}.",
        "김 기자{kim@example.kr}입니다",
        "{josé＠example.org}",
        "{jo (dot) kim [at] example [dot] com}",
    ],
    "PHONE": [
        "{(202) 555-0143}, {202.555.0144} or {1-800-555-0145}",
        "In 2019 {202‑555‑0143} rang",
        "Office ({202-555-0143})",
        "Phone:\n{2025550143}",
        "Tel. No. {555-0143}",
        "{+1 202 555 0143} 24 hours",
        "{+44 (0)20 7946 0958} or {020 7946 0958}",
        "담당({02-123-4567})에게, {010 1234 5678}로, {01012345678}번",
        "{+82-10-1234-5678} / {(031)123-4567} / {０１０－１２３４－５６７８}",
        "은행 {1588-0000}",
    ],
    "IP": ["From {203.0.113.7}.", "The server is {10.0.0.1}:80", "[{2001:db8::8a2e:370:7334}]"],
    "CARD": ["{4111 1111 1111 1111} 12/29", "카드 {5555-5555-5555-4444}로", "{378282246310005}", "{4242424242424242}"],
    "SSN": ["{123-45-6789}", "SSN: {123456789}", "Social Security number is {123 45 6789}."],
    "RRN": ["{900101-1234567}", "홍길동({900101 - 2234567})", "주민등록번호 {9001011234567}", "{9001011234568}"],
}
IMPERSONAL = [
    "Case No. 1:21-cv-01234, Docket 123-45-6789, 2019다123456, 2020헌마1234",
    "42 U.S.C. §§ 1983-1988; 410 U.S. 113 (1973); 29 C.F.R. § 1910.1200; Section 4.1.2.1",
    "대법원 2005. 12. 9. 선고 2003두10015, 법률 제12345호, 토머스 홉스(1588-1679)",
    "2024-01-15 10:30:00, 15.01.2024, 2019-2020, call on 2024-01-15",
    "Take 250 500 1000 mg or 0.125-0.250 mg; NDC 0002-3227-30; CAS 7732-18-5; EC 3.4.21.50",
    "ISBN 978-0-306-40615-7, ISBN 0-306-40615-2, 9780306406157, doi:10.1000/202-555-0143",
    "version 10.2.300.4, v1.2.3.44, Chrome/120.0.0.0, 1.2.3.4, 127.0.0.1, 255.255.255.0",
    "$1,234,567,890.12, €1.234.567.890, 4111111111111111원, +1 234 567 890 000, +0.1234567890",
    "2019 2020 2021 2022; 4000 4500 5000 5500; 120 340 560 7800 910",
    "사업자등록번호 123-45-67890, 법인등록번호 110111-1234567",
    "4111 1111 1111 1112 fails its check",
    "logo@2x.png, numpy@1.26.4, @handle, 10 @ 3.45, Face::add, a[1000::2]",
]
CASES = [
    (re.sub("[{}]", "", text), re.sub("{.*?}", f"[{kind}]", text)) for kind, texts in PERSONAL.items() for text in texts
] + [(text, text) for text in IMPERSONAL]


def masked(texts):
    return mask(pa.array(texts, pa.string())).to_pylist()


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_personal_data_is_masked_and_other_numbers_stay(text, expected):
    assert masked([text]) == [expected]


def test_chosen_kinds_are_masked_and_counted():
    outcome = build(Pii, kinds=["email", "ip"]).apply(batch(["a@b.org c@d.org 202-555-0143", None, ""]))
    assert outcome.columns["text"].to_pylist() == ["[EMAIL] [EMAIL] 202-555-0143", None, ""]
    assert outcome.counts == {"email": 2, "ip": 0}


def test_a_label_does_not_reach_into_the_next_document():
    assert masked(["Phone:", "2025550143", "jo", "@example.org"]) == ["Phone:", "2025550143", "jo", "@example.org"]


def test_long_runs_do_not_backtrack():
    texts = [piece * 20_000 for piece in ("a", "a.", "a@", "1", "1 ", "1.", "abcd:", "+2(", "[at]", "😀")]
    assert masked(texts) == texts


@given(st.lists(st.tuples(st.text(st.characters(categories=["L", "So"]), max_size=200), st.sampled_from(CASES))))
def test_masks_land_in_place_among_any_characters(parts):
    def joined(side):
        return [f"{noise} and\n{case[side]} and\n{noise}" for noise, case in parts]

    assert masked(joined(0)) == joined(1)
    assert mask(pa.array(["a@b.org", *joined(0)])[1:]).to_pylist() == joined(1)


@given(st.lists(st.text() | st.text("0123１ .-–)a한😀\n", min_size=20)))
def test_number_spots_agree_with_plain_python(texts):
    expected, start = [], 0
    for text in texts:
        for run in re.finditer(f"[0-9０-９](?:[.()/{SPACES}{DASHES}]{{0,4}}[0-9０-９])*", text):
            groups = re.findall(r"\d+", run[0])
            digits, dots = len("".join(groups)), len(re.findall(r"(?<=\d)\.(?=\d)", run[0]))
            if digits >= 9 or (digits >= 7 and len(groups) != 3) or dots >= 3:
                expected.append(start + len(text[: run.end()].encode()))
        start += len(text.encode())
    assert number_spots(*Utf8.of(pa.array(texts, pa.string())))[:, 1].tolist() == expected


ADDRESS_SIGN = re.compile(rb"(?s)(?<=.)@|(?<=.\xef\xbc)\xa0|(?i:(?<=[(\[{]at)[)\]}]|(?<=[0-9a-f]{3}):(?=[0-9a-f:]))")
ADDRESS_PIECES = ["@", "＠", "[at]", "(AT)", "at)", "2001:", "db8", ":", "\xa0", "한" * 30, "😀" * 25, "x" * 100]


@given(st.lists(st.text() | st.lists(st.sampled_from(ADDRESS_PIECES), min_size=5).map("".join)))
def test_address_spots_agree_with_plain_python(texts):
    expected, first = [], 0
    for text in map(str.encode, texts):
        spans = []
        for sign in ADDRESS_SIGN.finditer(text):
            start, end = (
                len(text[: max(sign.start() + reach, 0)].decode(errors="ignore").encode()) for reach in (-160, 160)
            )
            spans.append([spans.pop()[0] if spans and spans[-1][1] >= start else start, end])
        expected += [[first + start, first + end] for start, end in spans]
        first += len(text)
    assert address_spots(*Utf8.of(pa.array(texts, pa.string()))).tolist() == expected

import re

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.stages.pii import CountMasks, Pii, mask
from tests.stage_kit import batch, build

# What stands in braces must be masked. The numbers are made up, or reserved for examples.
PERSONAL = {
    "EMAIL": [
        "Write to {jo.o'neil+tax@mail.example.co.uk}.",
        "김 기자{kim@example.kr}입니다",
        "{lee77(앳)example닷컴}, {lee77[앳]example.net}",
        "{josé＠example.org}",
        "{jo (dot) kim [at] example [dot] com}",
        "Questions may be sent to {marta.quill at example dot org}, or to {d.ferris @ example.com}, before",
        "{jo AT example DOT com}; {jo dot lane at mail dot example dot co dot uk}; {jolane at gmail.com}",
        "Email: {jo at example.org} or {jo@example dot org} or {jo_at_example.org}",
        "전자 우편은 {ｊｏ＠ｅｘａｍｐｌｅ．ｃｏｍ} 이다. {kim 골뱅이 example 점 com}, {kim@example 닷컴}",
        "https://a.test/r?to={pat%40example.org}&b=1, mailto%3A{pat%40example%2Eorg}, {pat&#64;example.org}",
        "{jo\u200b.lane\u00ad@\u2060example.org}",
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
        "Thanks a lot {202-555-0143}",
        "{010 . 5555 . 0142} 또는 {010_5555_0177}, {1588-5000}쪽으로",
        "사전 등록: {010-5555-0142} 번호로, 연락처는 {010ㅡ5555ㅡ0177} 이고, 등록 {02-555-0142}",
        "To make an application {202-555-0143}; in that case {(202) 555-0144}; area code {202-555-0145}",
        "연락처는 {010-\u200b5555-\u200b0123}이고 {공일공-오오오오-공일사이}, {０１０．５５５５．０１４２}",
        "공고 {02-555-0143}, {010/5555/0142}; the appeals section {(415) 555-0134}; Claims Section: {415-555-0135}",
        "tel:{%2B1%20202%20555%200143}",
        "Call {202 555 0143} or cell {2025550143}. **Fax:** {912 345 678}",
        "| Name | Phone | Fee |\n|---|---|---|\n| Jo | {2025550143} | 2025550 |\n| Al | {555 0144} | 1234567 |",
        "| Telephone | {5550143} |",
        "고객센터 {1588-5000}, 문의 {1600-2000}",
    ],
    "IP": ["From {203.0.113.7}.", "The server is {10.0.0.1}:80", "[{2001:db8::8a2e:370:7334}]"],
    "CARD": ["{4111 1111 1111 1111} 12/29", "카드 {5555-5555-5555-4444}로", "{378282246310005}", "{4242424242424242}"],
    "SSN": ["{123-45-6789}", "SSN: {123456789}", "Social Security number is {123 45 6789}."],
    "RRN": [
        "{900101-1234567}",
        "홍길동({900101 - 2234567})",
        "주민등록번호 {9001011234567}",
        "{9001011234568}",
        "주민등록번호는 {900101-\u200b1234567}입니다",
    ],
    "ACCOUNT": [
        "나래은행({110-555-012345}), 나래은행 / {555012-01-123456}, IBK {555-012345-01-011}",
        "{110-555-012345} (나래은행) 또는 {555012-01-123456} 나래은행 홍길동",
        "대금은 나래은행 계좌번호 {110-555-012345} 로 보내면 된다.",
        "입금 계좌: 나래은행 {555012-01-012345}, 농협 {302-5555-0123-41} (예금주 홍길동)",
        "계좌번호(예금주 홍길동): {1105550123456}",
        "Account No. {12345678}, acct # {0012 3456 789}; her bank account number is {555012345}.",
        "Pay {GB82 WEST 1234 5698 7654 32} or {DE89370400440532013000} now",
        "| Payee | Account number | Sum |\n|---|---|---|\n| Jo | {55501234} | 12345678 |",
    ],
    "PASSPORT": [
        "여권번호는 {M55501234} 이다. 여권 번호: {M555A0123}",
        "Passport No.: {AB123456}; passport {C01X00T478}; the passport number of the applicant is {555012345}.",
        "| Passport number | {555012345} |",
    ],
    "LICENCE": [
        "Driver License: CA {D5550123}",
        "운전면허번호는 {11-20-555012-34} 이고, 면허번호 서울 {20-555012-34}",
        "Driver's license number {D5550123}, driving licence {MORGA753116SM9IJ}, DL# {S555-0123-4567}",
    ],
}
IMPERSONAL = [
    "Give at 0600 1400 2200 hours. 복용 시간은 0800-1200-1800이다. 헤파린 1588-3000 단위, 법조 1661-2680면",
    "NFS 1852.204-7600, N.D.A.C. 750-02-0100, N.J.A.C. 750-02-0101 and Pub. 100-04-1234",
    "Lot 482-11-9034; APN 504-21-0330; Bankr. No. 211-55-3021; 품목코드 645-30-1230",
    "우리 2019-2020-2021 실적, 555-81-01234 나래은행",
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
    "EC 1.14.14.1, 2.7.11.1, 3.4.21.68 and 1.1.1.205 in host cells; the manual at 4.10.6.33; enzyme 1.14.99.100",
    "## 3.1.2.4 Server requirements\n3.1.2.45 Gateway",
    "a white cell 4500-11000 per microlitre, cell 4500-11000, pH 7.35 7.40 7.45, P: 0.0000123, p: 0.0012-0.0345",
    "sold a call at 105.25 110.50 that day, and its revenue was 812 945 1034 for the three years",
    "Telephone 1200 1350 1420\nMobile 1234567\n| Phone | 1200000 |\nthe phone 1200-1500 range",
    "목표 주가를 1500-2000원으로, 코스피는 1800-2100선에서, 대금은 1588-2000억 원, 지수는 1600-1750 사이",
    "열량은 1600-1800kcal, 수분은 1500-2000cc, 상담 결과 1800-2200 정도, 전화 1500-2000통, 120101-1500000원",
    "DFARS 252.204-7012 and 252.227-7013 apply, as do 7.1.13.100 NMAC and 52.204.1.200 NMAC",
    "Wash. Admin. Code 388-76-1017, WAC 296-20-0100, 296-21-0270 and 246-840-0100, OAR 411-054-0025, ASC 606-10-25-1",
    "Chapter 246-341 WAC lists these duties of an agency that offers such services.\n\n246-341-0600 Rights",
    "as 246-341-0600(2) requires; Application No. 202-555-0143; File No. 333-123-4567",
    "| Rule | Subject |\n|---|---|\n| 411-054-0025 | Administration |",
    "doses of 250 500-1000 and 200-400-8000 IU; 0.125 0.250 0.500; +12.5 (10.25-14.75); 4012 4188 4371 4529",
    "Current account 12345678; the account 2019-2020; account balance 1234567; 계좌 1500000원; 계좌 수 1234567",
    "passport fee 130000; 여권 2024-01-15 발급; licence number 1234567; 국민은행 2019-01-15; 신한 1234567",
    "available at example.org; the dot com boom at its dot com peak; find us at npr dot org; Sale @ Example.com",
    "monitor 08–059–0006, 통안증권 DC026-0512-0910, 2.55 2.43 +257 -14 -13 -14 -12, ISBN-10: 0198721927",
    "On the earnings call revenue was put at 812 945 1034; cell 250-1105; 가격은 1599-2999 사이, 청 1644-1911",
    "Ohio Adm.Code 510-316-0301; the rule in 246-840-0100; 296-155-2450 requires guards; 031-2019-0001 호",
    "The IP rights in 4.2.1.3 survive. Server duties are at 3.2.1.4, 12.4.33.41 and 16.19.100.45.",
    "Account 4010-200 of the ledger; v2.0 at example.com; Form I-9 at example.gov",
    r"$x_{1234567} = \frac{1500-2000}{2025550143}$",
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
    assert outcome.columns["masks"].to_pylist() == ["email,email", None, None]
    assert not outcome.counts
    counted = build(CountMasks, kinds=["email", "ip"]).apply(pa.record_batch(dict(outcome.columns)))
    assert counted.counts == {"email": 2, "ip": 0}


def test_titles_are_masked_and_a_later_run_adds_to_the_list():
    documents = batch(["[EMAIL] 202-555-0143", "Plain."], title=["Ask jo@example.org", None], masks=["email", None])
    columns = build(Pii).apply(documents).columns
    assert columns["title"].to_pylist() == ["Ask [EMAIL]", None]
    assert columns["masks"].to_pylist() == ["email,phone,email", None]


def test_a_mask_is_no_label():
    assert masked(["202-555-0143 1234567", "[ACCOUNT] 12345678"]) == ["[PHONE] 1234567", "[ACCOUNT] 12345678"]


PIECES = [text for text, _ in CASES] + ["Tel ", "@", "-", " ", "\n", "|", "1", "555-0143", " at ", "\u200b", "%20"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=3))
def test_masking_twice_changes_nothing(texts):
    once = masked(texts)
    assert masked(once) == once


@given(
    st.sampled_from(["{}", "열량은 {} 정도", "a cell count of {} was", "call {} now", "| Dose | {} |", "pH {}"]),
    st.lists(st.integers(1, 999), min_size=2, max_size=2, unique=True).map(sorted),
    st.sampled_from(
        [("{}0-{}0", " mg"), ("{}00–{}00", ""), ("{}.25 {}.75", ""), ("{}00-{}00", "원"), ("0.{}-0.{}", "")]
    ),
)
def test_ranges_and_prices_stay(sentence, ends, form):
    text = sentence.format(form[0].format(*ends) + form[1])
    assert masked([text]) == [text]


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

from dataclasses import replace

import pytest

from scripts.sample.pdf import HEIGHT, Text
from tests.pdf_kit import OTHER_PROSE, PROSE, lines_of, paragraph, stacked, with_scripts

LEAD = "The patients in the second group were all given what the protocol calls"


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("treat-", "ment", "treatment"),
        ("long-", "term", "long-term"),
        ("self-", "reported", "self-reported"),
        ("10-", "20 mg", "10-20 mg"),
        ("10–", "20 mg", "10–20 mg"),
        ("a 5-", "mg dose", "a 5-mg dose"),
        ("COVID-", "19", "COVID-19"),
        ("non-", "Hodgkin", "non-Hodgkin"),
        ("pre-", "and postoperative", "pre- and postoperative"),
        ("5 mg/", "kg", "5 mg/kg"),
        ("5 -", "10", "5 - 10"),
        ("www.example.org/dose-", "table", "www.example.org/dose-table"),
    ],
)
def test_a_break_is_undone_without_changing_a_range_a_dose_or_a_real_hyphen(end, start, joined):
    assert lines_of(stacked([f"{LEAD} {end}", f"{start} as before."], left=20)) == [f"{LEAD} {joined} as before."]


@pytest.mark.parametrize("spelling", ["co-operate", "cooperate"])
def test_the_documents_own_spelling_decides_a_hyphen(spelling):
    (text,) = lines_of(stacked([f"{LEAD} co-", f"operate, and they did {spelling} with us."]))
    assert text.count(spelling) == 2


@pytest.mark.parametrize(
    ("parts", "written"),
    [
        (["A count of 4 x 10", "^9", " cells"], "A count of 4 x 10^9 cells"),
        (["Damages were $18,500.", "^12"], "Damages were $18,500.[^12]"),
        (["On the 4", "^th", " day"], "On the 4th day"),
        (["The value of log", "_10", "25 is known"], "The value of log_(10)25 is known"),
    ],
)
def test_a_script_never_fuses_with_a_number(parts, written):
    drawn = with_scripts(*parts)
    assert lines_of(drawn) == [written]
    scripts_last = sorted(drawn, key=lambda text: -text.size)
    assert lines_of(scripts_last) == [written]


def test_struck_text_is_marked_and_underlined_text_is_not():
    rules = [f"132 {HEIGHT - 117} 12 0.5 re f", f"144 {HEIGHT - 122} 12 0.5 re f"]
    assert lines_of([Text("Pay it over 3090 days.", 60, 120), *rules]) == ["Pay it over ~~30~~90 days."]


def test_a_letter_of_the_symbol_font_is_greek():
    drawn = [Text("Give 50 ", 60, 120), Text("m", 108, 120, font="Symbol"), Text("g daily.", 114, 120)]
    assert lines_of(drawn) == ["Give 50 μg daily."]


def test_a_ligature_that_is_named_by_one_letter_is_restored():
    wide_letter = ["200 Tz", Text("i", 132, 120), "100 Tz"]
    assert lines_of([Text("This is the ", 60, 120), *wide_letter, Text("rst trial.", 144, 120)]) == [
        "This is the first trial."
    ]


def test_a_loose_accent_rejoins_its_letter():
    assert lines_of([Text("St¨ock, Sto¨ck and Mu˜noz", 60, 120)]) == ["Stöck, Stöck and Muñoz"]


def test_a_slanted_watermark_and_invisible_text_are_left_out():
    watermark = "BT /Bold 60 Tf 0.7 0.7 -0.7 0.7 100 300 Tm (DRAFT) Tj ET"
    assert lines_of([watermark, *paragraph(PROSE), "3 Tr", Text("Cheap loans", 60, 400)]) == [PROSE]


def test_a_page_that_is_set_sideways_is_read():
    assert lines_of(["0 1 -1 0 842 0 cm", *paragraph(OTHER_PROSE, top=400)]) == [OTHER_PROSE]


KOREAN = [
    "금융통화위원회는 다음 통화정책방향 결정시까지 한국은행 기준금리",
    "를 현재의 수준에서 유지하여 통화정책을 운용하기로 하였고 물가가",
    "안정되는 흐름을 이어갈 것으로 예상하면서도 대외 여건의 불확실",
    "성이 크다고 판단하였다.",
]


def test_korean_lines_get_a_space_only_between_words():
    assert lines_of(stacked(KOREAN)) == [f"{KOREAN[0]}{KOREAN[1]} {KOREAN[2]}{KOREAN[3]}"]


def test_a_space_that_the_file_has_at_a_break_is_kept():
    first, *others = stacked(KOREAN)
    assert "기준금리 를" in lines_of([replace(first, text=f"{first.text} "), *others])[0]

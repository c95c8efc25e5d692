from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.sample.pdf import WIDTH, Text, typeset, width_of, wrap
from tests.pdf_kit import OTHER_PROSE, PROSE, lines_of, paragraph, reader, row, stacked


def test_a_gap_divides_paragraphs():
    assert lines_of(paragraph(PROSE) + paragraph(OTHER_PROSE, top=210)) == [PROSE, OTHER_PROSE]


def test_an_indent_divides_paragraphs_in_double_spaced_text():
    drawn = stacked([*wrap(PROSE, 420), *wrap(OTHER_PROSE, 420)], step=24)
    drawn = [replace(line, left=78) if line.text.startswith(("The court", "Patients")) else line for line in drawn]
    assert lines_of(drawn) == [PROSE, OTHER_PROSE]


def test_a_paragraph_goes_on_in_the_next_column():
    lines = list(wrap(PROSE, 220))
    assert lines_of(stacked(lines[:5]) + stacked(lines[5:], left=310)) == [PROSE]


def test_two_columns_that_are_drawn_line_by_line_are_read_one_after_the_other():
    left = paragraph(PROSE, 220)
    right = paragraph(OTHER_PROSE, 220, left=310)
    assert lines_of(sorted(left + right, key=lambda line: line.baseline)) == [PROSE, OTHER_PROSE]


def test_a_footnote_follows_the_paragraph_that_it_interrupts():
    lines = list(wrap(PROSE, 420))
    footnote = [Text("7", 60, 757, 5), Text("See the Sale of Goods Act.", 63, 760, 8)]
    assert lines_of(stacked(lines[:3], top=690) + footnote, stacked(lines[3:])) == [
        PROSE,
        "[^7] See the Sale of Goods Act.",
    ]


def test_headings_are_marked_by_their_size_and_weight():
    headings = [
        Text("Lender v. Borrower", 60, 60, 18),
        Text("Opinion", 60, 85, 13),
        Text("Notice", 60, 104, font="Bold"),
    ]
    assert lines_of(headings + paragraph(PROSE)) == ["# Lender v. Borrower", "## Opinion", "### Notice", PROSE]


def test_a_centred_title_stays_whole_when_its_lines_differ_in_width():
    lines = [
        "Convention on the Recognition and Enforcement of Foreign Awards",
        "Made under Agreements Concerning Commercial Arbitration",
        "Between Parties That Reside in Different Contracting States",
    ]
    title = [
        Text(line, (WIDTH - width_of(line, 12)) / 2, 60 + 15 * number, 12, "Bold") for number, line in enumerate(lines)
    ]
    assert lines_of(title + paragraph(PROSE, top=140)) == [f"# {' '.join(lines)}", PROSE]


def test_a_widely_spaced_sentence_at_the_foot_of_a_page_stays_whole():
    lines = [
        "This Act applies to every action that is brought after it comes into force before the Supreme",
        "Court of Korea.",
    ]
    assert lines_of(paragraph(PROSE) + stacked(lines, top=220, step=18)) == [PROSE, " ".join(lines)]


def test_a_line_that_introduces_a_table_is_not_joined_to_the_caption_above_it():
    lines = [
        "(Former name, former address and former fiscal year, if these have changed since the last report)",
        "Securities registered under the Act:",
    ]
    assert lines_of(paragraph(PROSE) + stacked(lines, top=220, step=18)) == [PROSE, *lines]


def test_clauses_keep_their_numbers_and_their_hanging_lines():
    first = [Text("4.1", 60, 120), *paragraph(PROSE, left=100)]
    second = [Text("(a)", 60, 190), *paragraph(OTHER_PROSE, left=100, top=190)]
    bullet = row(260, {60: "•", 100: "Keep the receipt."})
    assert lines_of(first + second + bullet) == [f"4.1 {PROSE}", f"(a) {OTHER_PROSE}", "- Keep the receipt."]


def test_a_reference_to_a_clause_at_the_start_of_a_line_is_no_new_clause():
    lines = [
        "The lender may sell the goods only after it has given the notice that",
        "the statute describes, and only in the manner that is set out in part",
        "(b) of this section.",
    ]
    assert lines_of(stacked(lines)) == [" ".join(lines)]


def test_a_korean_date_is_not_cut_into_items():
    lines = ["금융기관이 보증금반환채권을 계약으로 양수한 경우에는 우선변제권을 승계한다. <개정 2015.", "1. 6.>"]
    assert lines_of(stacked(lines)) == [" ".join(lines)]


def test_reasons_that_are_printed_again_and_again_stand_once_unless_they_differ():
    reasons = ["Reasons.", PROSE, OTHER_PROSE]
    amended = ["Reasons.", PROSE, OTHER_PROSE.replace("twelve", "twenty")]
    text = reader().read(typeset("\n".join(reasons * 3 + amended), "An opinion")).text
    assert text.split() == " ".join(["# An opinion", *reasons, *amended]).split()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(25, 600), st.randoms(use_true_random=True)), min_size=1, max_size=5))
def test_typeset_prose_keeps_every_word_and_number_in_order(shapes):
    words = [*PROSE.replace(".", "").split(), "2.5", "10-20", "1,500", "(30)", "mg"]
    text = "\n".join(f"The {' '.join(chance.choices(words, k=length))} end." for length, chance in shapes)
    assert reader().read(typeset(text, "An opinion", header="Law Reports")).text.split()[3:] == text.split()

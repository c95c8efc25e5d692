from scripts.sample.pdf import Text, wrap
from tests.pdf_kit import OTHER_PROSE, PROSE, lines_of, paragraph, row, stacked


def numbers(count, step):
    return stacked([str(number) for number in range(1, count + 1)], left=30, step=step)


def test_running_lines_go_and_the_sentence_between_them_is_whole():
    lines = list(wrap(f"{PROSE} {OTHER_PROSE}", 420))
    pages = [
        [
            Text("Journal of Commercial Law", 60, 50),
            *stacked(lines[3 * page : 3 * page + 3]),
            Text(f"Volume 12 (2024) {page + 101}", 60, 800),
        ]
        for page in range(3)
    ]
    assert lines_of(*pages) == [f"{PROSE} {OTHER_PROSE}"]


def test_a_lone_page_loses_its_number_and_its_stamp():
    stamp = Text("Case 2:15-cv-01739 Document 4 Page 1 of 1", 60, 40)
    assert lines_of([stamp, *paragraph(PROSE), Text("- 1 -", 290, 800)]) == [PROSE]


def test_headings_that_count_with_the_pages_stay():
    texts = [PROSE, OTHER_PROSE]
    pages = [[Text(f"Week {number}", 60, 80, 14), *paragraph(text)] for number, text in enumerate(texts, 1)]
    assert lines_of(*pages) == ["# Week 1", PROSE, "## Week 2", OTHER_PROSE]


def test_a_heading_that_opens_several_pages_by_chance_stays():
    openings = [
        "(c) Findings",
        "Costs",
        "Notice",
        "(c) Findings",
        "Price",
        "(c) Findings",
        "Sale",
        "Order",
        "Appeal",
        "End",
    ]
    pages = [[Text(opening, 60, 80), *paragraph(f"{PROSE[:-1]} {opening}.")] for opening in openings]
    assert lines_of(*pages).count("(c) Findings") == 3


def test_a_tables_header_stays_where_it_first_stands():
    header = row(120, {60: "Drug", 200: "Dose", 300: "Days"})
    rows = [row(134, {60: drug, 200: "5", 300: "7"}) for drug in ("Aspirin", "Heparin")]
    lines = lines_of(*(header + cells for cells in rows))
    assert lines == ["| Drug | Dose | Days |", "| --- | --- | --- |", "| Aspirin | 5 | 7 |", "| Heparin | 5 | 7 |"]


def test_line_numbers_go_whether_they_are_drawn_with_their_lines_or_apart():
    text = paragraph(f"{PROSE} {OTHER_PROSE}", step=24)
    apart = numbers(len(text), 24) + text
    assert lines_of(apart) == [f"{PROSE} {OTHER_PROSE}"]
    assert lines_of(sorted(apart, key=lambda line: line.baseline)) == [f"{PROSE} {OTHER_PROSE}"]


def test_ruled_paper_loses_the_numbers_of_its_empty_lines():
    assert lines_of(numbers(28, 24) + paragraph(PROSE.upper(), step=24)) == [PROSE.upper()]


def test_the_rows_of_a_table_keep_their_numbers():
    rows = [row(120 + 14 * day, {60: str(day), 120: "morning", 240: f"{5 * day} mg"}) for day in range(1, 11)]
    lines = lines_of([cell for cells in rows for cell in cells])
    assert lines[-1] == "| 10 | morning | 50 mg |"


def test_the_numbers_on_a_charts_axis_go():
    assert lines_of(paragraph(PROSE) + stacked(["40", "30", "20", "10", "0"], top=300, step=30)) == [PROSE]

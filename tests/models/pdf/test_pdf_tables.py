from scripts.sample.pdf import Text
from tests.pdf_kit import lines_of, row, stacked


def rows_of(*drawn):
    lines = lines_of([text for texts in drawn for text in texts])
    assert set(lines.pop(1)) == set("|- ")
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_a_figure_stands_under_its_heading_when_cells_are_empty():
    assert rows_of(
        row(120, {60: "Drug", 200: "Adults", 300: "Children"}),
        row(134, {60: "Aspirin", 200: "300 mg"}),
        row(148, {60: "Ibuprofen", 300: "100 mg"}),
    ) == [["Drug", "Adults", "Children"], ["Aspirin", "300 mg", ""], ["Ibuprofen", "", "100 mg"]]


def test_signs_are_rejoined_to_their_figures():
    assert rows_of(
        row(120, {60: "Revenue", 200: "$", 230: "48,210", 330: "12.5", 370: "%"}),
        row(134, {60: "Loss", 200: "$", 230: "(1,204", 280: ")", 330: "3.0", 370: "%"}),
    ) == [["Revenue", "$48,210", "12.5%"], ["Loss", "$(1,204)", "3.0%"]]


def test_a_row_with_cells_of_several_lines_is_one_line():
    assert rows_of(
        stacked(["Severe renal", "impairment"]),
        stacked(["Halve the dose and", "measure the level", "every week"], left=200),
        stacked(["Pregnancy"], top=170),
        stacked(["Do not use"], left=200, top=170),
    ) == [["Severe renal impairment", "Halve the dose and measure the level every week"], ["Pregnancy", "Do not use"]]


def test_a_heading_stands_over_each_column_that_it_spans():
    assert rows_of(
        [Text("Three months ended", 210, 120)],
        row(134, {60: "Item", 200: "2023", 300: "2022"}),
        row(148, {60: "Sales", 200: "9,583", 300: "10,329"}),
    )[0] == ["", "Three months ended", "Three months ended"]


def test_dot_leaders_go_but_a_decimal_point_stays():
    assert rows_of(
        row(120, {60: "Basic rate..........", 200: ".5"}),
        row(134, {60: "Higher rate.........", 200: "1.5"}),
    ) == [["Basic rate", ".5"], ["Higher rate", "1.5"]]


def test_close_figures_are_cells_but_the_parts_of_a_date_or_a_number_are_not():
    assert rows_of(
        row(120, {60: "Prices", 150: "2015. 1. 6.", 260: "1 250", 330: "3.2 4.1"}),
        row(134, {60: "Wages", 150: "2016. 5. 9.", 260: "2 500", 330: "1.0 2.2"}),
    ) == [["Prices", "2015. 1. 6.", "1 250", "3.2", "4.1"], ["Wages", "2016. 5. 9.", "2 500", "1.0", "2.2"]]


def test_widely_justified_prose_is_no_table():
    lines = ["Pentecostal Church against Newsom was", "decided on other grounds than these."]
    assert lines_of(["12 Tw", *stacked(lines)]) == [" ".join(lines)]

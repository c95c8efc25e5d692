import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.stages.lines import Lines
from lpdata.stages.lines.table import LineTable
from tests.stage_kit import batch, build, failures

MENU = "Home | News | About us\nSign in\nSubscribe to the weekly letter"
FOOTER = "This site gives information, not advice.\n© Example Media"
BLANKS = "".join(map(chr, range(33)))


def prose(seed, paragraphs=4):
    chance = random.Random(seed)
    return "\n".join(" ".join(f"w{chance.randrange(999)}" for _ in range(40)) + "." for _ in range(paragraphs))


def apply(texts, sites=None):
    return build(Lines).apply(batch(texts, site=pa.array(sites or ["a.test"] * len(texts), pa.string())))


def clean(texts, sites=None):
    return apply(texts, sites).columns["text"].to_pylist()


def framed(body):
    return f"{MENU}\n\n{body}\n\n{FOOTER}"


BODIES = [prose(seed) for seed in range(5)]
PAGES = [framed(body) for body in BODIES]


def test_menus_and_footers_go():
    assert clean(PAGES) == BODIES


def test_they_go_past_a_title_and_a_timestamp():
    pages = [f"Title {n}\n{page}\nUpdated 09:0{n}" for n, page in enumerate(PAGES)]
    assert clean(pages) == [f"Title {n}\n\n{body}\nUpdated 09:0{n}" for n, body in enumerate(BODIES)]


def test_a_menu_longer_than_the_body_goes():
    menu = "\n".join(f"Department number {n}" for n in range(200))
    assert clean([f"{menu}\n{body}" for body in BODIES]) == BODIES


def test_an_article_at_twenty_addresses_stays_whole():
    copies = [f"Served at 10:{minute:02}\n{prose('article')}" for minute in range(20)]
    assert clean(copies) == copies
    assert clean(PAGES + list(map(framed, copies))) == BODIES + copies


def test_an_article_above_changing_comments_stays_whole():
    pages = [f"{prose('article', 8)}\n{prose(seed, 12)}" for seed in range(5)]
    assert clean(pages) == pages


def test_recurring_headings_and_warnings_inside_a_body_stay():
    for first, second in (("Symptoms", "Treatment"), ("제1조(목적)", "제2조(정의)")):
        bodies = [f"{first}\n{prose(n)}\n{second}\n{prose(n + 9)}\nDo not drive.\n{prose(n + 99)}" for n in range(5)]
        assert clean(list(map(framed, bodies))) == bodies


@pytest.mark.parametrize(
    "content",
    [
        "For these reasons, the judgment of the district court is AFFIRMED.",
        "AFFIRMED",
        "We REVERSE and REMAND.",
        "Conclusion\nThe petition for a writ of certiorari is denied.\nIt is so ordered.",
        "Appeal dismissed with costs",
        "3. 결론\n심판청구를 각하하기로 하여 주문과 같이 결정한다.\n재판관 김가나(재판장) 이다라",
        "상고를 기각한다.",
        "Do not take more than 4 g of paracetamol in 24 hours.\nAsk your doctor if symptoms last.",
        "1일 4,000mg을 초과하여 복용하지 마십시오.",
        "§ 12. Duty of care\n(a) A trustee shall act prudently;\n(b) the beneficiary may ask for accounts.",
        "## Units\n| Unit | Meaning |\n| --- | --- |\n| bp | Basis point |",
        "```",
    ],
)
def test_stock_content_stays_while_the_frame_goes(content):
    closing = [f"{body}\n{content}" for body in BODIES]
    assert clean(list(map(framed, closing))) == closing


def test_recurring_headings_and_tables_at_the_top_stay():
    bodies = [f"# Judgment\n## Facts\n| Court | Appeals |\n{body}" for body in BODIES]
    assert clean(list(map(framed, bodies))) == bodies


def test_a_heading_goes_with_the_footer_that_it_heads():
    assert clean([f"{body}\n## Stay in touch\n{FOOTER}" for body in BODIES]) == BODIES


def test_a_passage_that_three_pages_quote_stays():
    quoted = "No man is above the law.\nNone is below it."
    pages = [quoted, *(f"{body}\n{quoted}" for body in BODIES[:3]), *map(prose, range(10, 16))]
    assert clean(list(map(framed, pages))) == pages
    statute = "Copyright in a work lasts for seventy years, and privacy for life."
    assert clean([page.replace(quoted, statute) for page in pages])[1] == f"{BODIES[0]}\n{statute}"
    assert clean(pages[:4])[0] == quoted


def test_a_footer_in_any_words_goes_when_most_pages_have_it():
    assert clean([f"{body}\nHerausgegeben vom Verein der Freunde des Hafens." for body in BODIES]) == BODIES


def test_groups_are_compared_in_place_of_sites():
    documents = batch(PAGES, site=["a.test"] * 5, site_group=[7, 7, 7, 8, None])
    assert build(Lines).apply(documents).columns["text"].to_pylist() == BODIES[:3] + PAGES[3:]


def test_lines_count_once_for_each_distinct_text():
    pages = PAGES[:2] * 5
    assert clean(pages) == pages


def test_other_sites_and_rows_without_one_do_not_count():
    assert clean(PAGES, ["a.test", "a.test", "b.test", "b.test", None]) == PAGES
    assert clean(PAGES, [None] * 5) == PAGES


def test_a_page_of_boilerplate_alone_is_dropped():
    outcome = apply([framed(""), "", *PAGES])
    assert [failures(outcome, row) for row in range(3)] == [["only_boilerplate"], [], []]


pieces = st.sampled_from(["Home", "Menu | Help", "Page 1", "Page 2", "", "## More", "AFFIRMED", FOOTER, *BODIES])


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.lists(pieces, max_size=6).map("\n".join)), min_size=8), st.randoms()
)
def test_order_and_other_sites_make_no_difference(rows, chance):
    together = zip(rows, clean([text for _, text in rows], [site for site, _ in rows]), strict=True)
    alone = [text for site, text in rows if site == "a"]
    chance.shuffle(alone)
    expected = sorted((text, cleaned) for (site, text), cleaned in together if site == "a")
    assert sorted(zip(alone, clean(alone), strict=True)) == expected


@given(st.lists(st.text() | st.text("a한 \t\n")), st.randoms())
def test_the_line_table_agrees_with_plain_python(texts, chance):
    def lines_of(text):
        return [bare for line in text.split("\n") if (bare := line.translate(dict.fromkeys(map(ord, BLANKS))))]

    column = pa.array(texts, pa.string())
    table = LineTable.of(column, np.zeros(len(texts), np.int64))
    lines = [line for text in texts for line in lines_of(text)]
    assert np.diff(table.offsets).tolist() == [len(lines_of(text)) for text in texts]
    assert len(set(zip(lines, table.keys, strict=True))) == len(set(lines)) == len(set(table.keys))
    assert table.join(column, np.ones(len(lines), bool)).to_pylist() == [text * bool(lines_of(text)) for text in texts]
    kept = np.array([chance.random() < 0.5 for _ in lines], bool)
    joined = [line for text in table.join(column, kept).to_pylist() for line in lines_of(text)]
    assert joined == [line for line, keep in zip(lines, kept, strict=True) if keep]

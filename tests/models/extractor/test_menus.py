import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.extractor.metadata import directives
from lpdata.models.extractor.prescan import prescan
from tests.page_kit import ENGLISH, LIMITS, lines_of, parse

NAMES = ["Home", "Rates", "Loans", "Cards", "Help"]
LINKS = "".join(f"<li><a href=/>{name}</a>" for name in NAMES)
SENTENCE = ENGLISH[0]


@pytest.mark.parametrize(
    "menu",
    [
        f"<nav><ul>{LINKS}</ul></nav>",
        f"<ul class=mainMenu>{LINKS}</ul>",
        f"<div id=gnb><!-- <div> --><svg><title>i</title></svg><svg/><div><ul>{LINKS}</ul></div></div>",
    ],
)
def test_a_menu_is_measured_but_not_parsed(menu):
    assert lines_of(f"before{menu}after") == ["before", "after"]
    assert parse(menu).menu_bytes == len("".join(NAMES))


@pytest.mark.parametrize(
    "html",
    [
        f"<ul class=drugs>{LINKS}</ul>",
        f"<nav><ul>{LINKS}</ul>",
        f"<section><nav><ul>{LINKS}</ul></section>",
        f"<div class=has-menu><h1>Drugs</h1><ul>{LINKS}</ul></div>",
        f"<div class=has-menu><ul>{LINKS * 9}</ul><p>{SENTENCE}</div>",
        f"<div class=has-menu><ul>{LINKS}</ul><a name=top>{SENTENCE * 2}</div>",
        f"<footer><ul>{LINKS}</ul><table><tr><td>5 mg<td>2</table></footer>",
        f"<footer><ol class=footnotes>{LINKS}</ol></footer>",
    ],
    ids=["no name", "no end", "another end", "headline", "paragraph", "open link", "table", "footnotes"],
)
def test_what_may_be_text_is_parsed(html):
    assert set(NAMES) <= set(lines_of(html))


def test_a_menu_hides_no_opt_out():
    html = f"<footer><ul>{LINKS}</ul><meta name=robots content=noai></footer>"
    assert directives(prescan(html.encode(), LIMITS).notes) == "robots: noai"


pieces = st.sampled_from(
    [LINKS, f"<p>{SENTENCE}", "<nav>", "</nav>", "<div class=menu>", "<div>", "</div>", "<ul>", "</ul>", "<svg/>", "x"]
)


@given(st.lists(pieces, max_size=20))
def test_no_paragraph_is_lost_with_a_menu(parts):
    html = "".join(parts)
    assert "".join(lines_of(html)).count(SENTENCE) == html.count(SENTENCE)

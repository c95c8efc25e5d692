import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from lpdata.models.extractor.metadata import directives
from lpdata.models.extractor.prescan import prescan
from lpdata.models.extractor.refusal import Refusal
from lpdata.models.extractor.tags import NAMES
from scripts.fuzz.blocks import SEEDS, check
from tests.page_kit import LIMITS, lines_of, markdown_of, parse

SHAPES = {
    "paragraphs": ("<P>one\n  two</P><div>three<br>four</div>", ["one two", "three", "four"]),
    "inline tags": ("<p>un<b>break</b>able <a href=/>link</a>.", ["unbreakable link."]),
    "lists": ("<ul><li>a<ul><li><p>b</p></li></ul><li>c</ul>", ["- a", "  - b", "- c"]),
    "data table": (
        "<table><tr><th>Year<th>Rate<th>Fee<tr><td>2024<td><td>3%",
        ["| Year | Rate | Fee |", "| --- | --- | --- |", "| 2024 |  | 3% |"],
    ),
    "layout table": (f"<table><tr><td>menu<td>{'x' * 500}<br>end</table>", ["menu", "x" * 500, "end"]),
    "preformatted": ("<pre>\nif a:\n    b &lt; 1\n</pre>", ["if a:", "    b < 1"]),
    "references": ("<p>R&amp;D &pound;5&nbsp;m &#xD800; 1 < 2", ["R&D £5 m \ufffd 1 < 2"]),
    "invisible": ("<p>co\xadop\u200berate\u3000now<p>\u200b", ["cooperate now"]),
    "powers": ("<p>10<sup>3</sup> cells on the 4<sup>th</sup>", ["10^3 cells on the 4th"]),
    "neighbours": (
        "<a href=/>a</a><a href=/>b</a><p><span>Loans</span><span>Savings</span>, <span>m</span><span>RNA</span>",
        ["a b", "Loans Savings, mRNA"],
    ),
    "no text": ("<style>p{}</style><!-- a > b --><svg><text>c</text></svg><select><option>d</select>e", ["e"]),
    "self-closed script": ('<script src="a.js"/><p>a</p><script>b()</script>', ["a"]),
    "script that writes one": ("<script><!-- write('<script></script>'); b() --></script>a", ["a"]),
    "script with an open comment": ("<script><!-- b()</script>a<!---->c<!-->d", ["acd"]),
    "bracket in an attribute": ('<p title="a > b">c', ["c"]),
    "stray end tag": ("<p>a </li>b</td> c", ["a b c"]),
    "cut inside a tag": ('<p>a</p><div class="b', ["a"]),
}


@pytest.mark.parametrize(("html", "lines"), SHAPES.values(), ids=SHAPES)
def test_text_keeps_its_shape(html, lines):
    assert markdown_of(html).split("\n") == lines


def test_class_names_give_the_same_hints_in_any_style():
    camel, dashed, other = (parse(f'<div class="{name}">a').hints.tolist() for name in ("postBody", "post-body", "nav"))
    assert camel == dashed != other


def test_meta_tags_become_directives():
    html = b"""<META CONTENT='NoAI,\nindex' NAME=Robots><!-- <meta name=robots content=none> -->
        <meta name="viewport" content="x"><meta name="tdm-reservation" content="&#49;">"""
    assert directives(prescan(html, LIMITS).notes) == "robots: noai, index\ntdm-reservation: 1"


@pytest.mark.parametrize(
    ("html", "reason"),
    [("<div>" * 201, "too_deep"), ("<p" + " a=1" * 51 + ">", "too_many_attributes"), ("<p>" * 5001, "too_many_tags")],
    ids=["deep", "attributes", "tags"],
)
def test_what_would_stall_the_parser_is_refused(html, reason):
    with pytest.raises(Refusal, match=reason):
        parse(html)


def test_tags_that_are_never_closed_cost_no_depth():
    html = "".join(f'<p><font color="#{n}"><b id=n{n}>{n}</p>' for n in range(1000))
    assert lines_of(html) == list(map(str, range(1000)))
    assert len(parse(html).blocks.elements) < 10_000


tags = st.sampled_from([*NAMES[1:], "x-y"])
pieces = st.one_of(
    tags.map("<{}>".format),
    tags.map("</{}>".format),
    tags.map("<{} class='a bC' href=/>".format),
    st.builds("<{} {}>".format, tags, st.sampled_from(["hidden", "colspan=3 rowspan=2", "start=-1 type=i", "href=#a"])),
    st.sampled_from(["<", ">", "</", "<!--", "-->", "&", "&nbsp;", '"', " ", "\n", "\x00", *SEEDS]),
    st.text(max_size=8),
)


@given(st.lists(pieces, max_size=40))
def test_blocks_hold_the_parsers_text_for_any_markup(parts):
    check("".join(parts).encode())


words = st.text("ab1é한😀.", min_size=1, max_size=5).map(" {} ".format) | st.just("<script>a<b</script><!--<p>-->")
containers = st.sampled_from(["div", "p", "span", "b", "font", "section", "h2", "a", "x-y"])
documents = st.recursive(
    words,
    lambda inner: st.builds(lambda tag, parts: f'<{tag} id="a>">{"".join(parts)}</{tag}>', containers, st.lists(inner)),
)


@given(documents)
def test_the_prescan_changes_no_word(html):
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script"])
    assert " ".join(lines_of(html)).split() == tree.body.text().split()

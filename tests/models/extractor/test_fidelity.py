"""The text says what the page says: whole pages, through the bundled model."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from lpdata.models.extractor.main_text import write_main_text
from tests.page_kit import ENGLISH, KOREAN, MENU, extracted, paragraphs, parse

FOLDER = Path(__file__).parent / "fidelity"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()]
REMARKS = (
    "I moved all of my savings into gold last year and have never slept better, whatever these trustees may say.",
    "My brother worked for a fund like this one, and he told me that nobody there reads the accounts at all.",
)
CONSENT = "We and our partners store small files on your device to measure advertising and to build a profile of you."


@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_a_known_fault_stays_mended(case):
    text = extracted((FOLDER / case["file"]).read_bytes()).text
    assert [pattern for pattern in case["contains"] if not re.search(pattern, text)] == []
    assert [pattern for pattern in case["lacks"] if re.search(pattern, text)] == []


def article(inside="", end="", after="", head=""):
    text = f"{paragraphs(ENGLISH[:2])}{inside}{paragraphs(ENGLISH[2:])}{end}"
    return (
        f"<title>The fund sells bonds | Harbour</title>{head}<h1><a href=/>Harbour</a></h1><nav><ul>{MENU}</ul></nav>"
        f"<main><h2>The fund sells bonds</h2><div class=story>{text}</div>{after}</main>"
        "<footer><a href=/terms>Terms</a> <a href=/privacy>Privacy</a></footer>"
    )


def expected(*inside, end=()):
    return "\n".join(["# The fund sells bonds", *ENGLISH[:2], *inside, ENGLISH[2], *end])


def test_the_headline_comes_first_and_is_the_title():
    result = extracted(article())
    assert (result.text, result.title) == (expected(), "The fund sells bonds")


KEPT = {
    "short clauses": ("<ol type=a><li>fees;<li>costs; and<li>tax.</ol>", ["a. fees;", "b. costs; and", "c. tax."]),
    "linked items": (
        "<p>It sold these:</p><div class=box><ul><li><a href=/g>gilts</a><li><a href=/b>bunds</a></ul></div>",
        ["It sold these:", "- gilts", "- bunds"],
    ),
    "small table": (
        "<div class=scroll><table><tr><td>A<td>1<tr><td>B<td>2</table></div>",
        ["| A | 1 |", "| --- | --- |", "| B | 2 |"],
    ),
    "linked terms": ("<ul><li><a href=/g>gilts</a><li><a href=/b>bunds</a></ul>", ["- gilts", "- bunds"]),
    "panel's heading": (f"<div class=top><a href=#c1>Fees</a></div><p>{REMARKS[0]}</p>", ["Fees", REMARKS[0]]),
    "patient's consent": (f"<div id=informed-consent><p>{REMARKS[0]}</div>", [REMARKS[0]]),
    "commentary": (f"<div class=comments><p>{REMARKS[0]}</div>", [REMARKS[0]]),
    "items without a colon": (
        "<div><p>다음 약은 피한다.<ul class=drugs><li><a href=/w>와파린</a><li><a href=/r>리팜피신</a></ul></div>",
        ["다음 약은 피한다.", "- 와파린", "- 리팜피신"],
    ),
    "linked division": (
        f"<p><a href='javascript:show()'>부칙 &lt;제3379호&gt;</a><p>{KOREAN[0]}",
        ["부칙 <제3379호>", KOREAN[0]],
    ),
    "section named like furniture": (f"<div id=share-capital><p>{REMARKS[0]}</div>", [REMARKS[0]]),
    "citation": ("<p>See also: <a href=/r>Regulation 12 of 2012</a>", ["See also: Regulation 12 of 2012"]),
    "promotion": ("<p><b>Read more:</b> <a href=/x>Ten funds to avoid this winter</a><p>Advertisement", []),
    "Korean promotion": ("<p>[관련기사] <a href=/x>올겨울 피해야 할 펀드 열 가지</a>", []),
    "sign-up form": ("<div class=newsletter><p>Get our daily briefing by post.<button>Go</button></div>", []),
    "short line": ("<h3>Held</h3><p>Repealed.</p>", ["### Held", "Repealed."]),
    "closed panel": (f"<div class=accordion-body style='display:none'><p>{REMARKS[0]}</div>", [REMARKS[0]]),
    "copy for phones": (f"<div class=wide><p>{REMARKS[0]}</div><div class=narrow><p>{REMARKS[0]}</div>", [REMARKS[0]]),
    "repeated clause": (paragraphs([REMARKS[0]] * 2), [REMARKS[0]] * 2),
}


@pytest.mark.parametrize(("html", "lines"), KEPT.values(), ids=KEPT)
def test_what_stands_inside_the_body_is_kept_once(html, lines):
    assert extracted(article(html)).text == expected(*lines)


@pytest.mark.parametrize(
    "notes",
    [
        "<section class=endnotes><p>1. See the Act of 1995.</section>",
        "<hr><div><p><a href=#r1>1.</a> See the Act of 1995.</div>",
        "<footer class=footnotes><ol><li>See the Act of 1995. <a href=#r1>↩</a></ol></footer>",
    ],
)
def test_footnotes_are_kept(notes):
    text = extracted(article("<p>It may do so.<sup><a href=#n1>1</a></sup>", after=notes)).text
    assert text == expected("It may do so.[^1]", end=["1. See the Act of 1995."])


def test_a_statutes_history_is_kept():
    history = "<aside><p>(Apr. 20, 1999, <a href=/l>Law 12-238</a>, § 5.)<p>This section was amended in 2004.</aside>"
    text = extracted(article(after=history)).text
    assert text == expected(end=["(Apr. 20, 1999, Law 12-238, § 5.)", "This section was amended in 2004."])


def test_an_agencys_answers_to_comments_are_kept():
    exchange = [f"Comment 1: {REMARKS[1]}", "Response: The agency disagrees."]
    assert extracted(article(after=f"<div class=comments>{paragraphs(exchange)}</div>")).text == expected(end=exchange)


@pytest.mark.parametrize("signature", ["<p>ann, 3 May 2024", "<p><a href=#r>Reply</a>", "<p class=author>Ann B."])
def test_signed_comments_go_wherever_they_stand(signature):
    comments = f"<div class=comments><p>Comment: {REMARKS[0]}{signature}<p>Response: {REMARKS[1]}</div>"
    assert extracted(article(comments)).text == expected()


def test_the_last_recommendation_of_a_guideline_keeps_its_list():
    items = "<ul><li><p>age over 80<li><p><a href=/g>kidney disease</a></ul>"
    parts = (
        f"<article class=advice><h4>1.{number}</h4><div class=body><p>{ENGLISH[number % 3]}{items}</div></article>"
        for number in range(45)
    )
    text = extracted(f"<nav><ul>{MENU * 12}</ul></nav><div class=chapter><h1>Fees</h1>{''.join(parts)}</div>").text
    assert text.count("- age over 80\n- kidney disease") == 45


def test_linked_references_are_kept():
    titles = [f"Fees and returns in pension funds, part {part}" for part in (1, 2)]
    items = "".join(f"<li><a href=/doi>{title}</a>" for title in titles)
    text = extracted(article(end=f"<h3>References</h3><ol class=references>{items}</ol>")).text
    assert text == expected(end=["### References", f"1. {titles[0]}", f"2. {titles[1]}"])


LEFT_OUT = {
    "comments": f"<section id=comments><h3>2 comments</h3>{paragraphs(REMARKS)}</section>",
    "more comments than article": f"<ol class=commentlist>{f'<li class=comment>{paragraphs(REMARKS)}' * 9}</ol>",
    "journal's references": f"<h3>References</h3><ul class=ref-list>{'<li><a href=/doi>Fees. 2019</a>' * 3}</ul>",
    "consent": f"<div class=cookie-notice>{paragraphs([CONSENT] * 8)}</div>",
    "dialog": f"<div role=dialog>{paragraphs([CONSENT] * 2)}</div>",
    "pitch": "<div><p>Subscribe now to continue reading.<p>It costs one pound a week, and you can stop at will.</div>",
    "Korean pitch": "<div><p>이 기사는 유료 회원 전용 기사입니다.<p>첫 달은 천 원에 모든 기사를 볼 수 있습니다.</div>",
}


@pytest.mark.parametrize("html", LEFT_OUT.values(), ids=LEFT_OUT)
def test_what_follows_the_body_stays_out(html):
    assert extracted(article(after=html)).text == expected()


def test_a_sentence_that_quotes_a_pitch_stays():
    sentence = "The court found that the words “Subscribe to continue reading” had misled the paper's own members."
    assert extracted(article(end=paragraphs([sentence]))).text == expected(end=[sentence])


def test_a_forums_replies_stay():
    posts = (f"<div class=comment><a href=/u>ann</a><div class=message><p>{text}</div></div>" for text in REMARKS)
    opening = f"<div class=message>{paragraphs(ENGLISH)}</div>"
    text = extracted(
        f"<nav><ul>{MENU}</ul></nav><h1>Gold?</h1>{opening}<div class=comments>{''.join(posts)}</div>"
    ).text
    assert all(post in text for post in (*ENGLISH, *REMARKS))


@pytest.mark.parametrize("sentences", [ENGLISH, KOREAN], ids=["en", "ko"])
def test_a_filing_with_some_links_stays_whole(sentences):
    lines = [line for item in range(60) for line in (f"Item {item}", f"{item}. {sentences[item % 3]}", "None.")]
    contents = "".join(f"<div><a href=#i{item}>Item {item}</a></div>" for item in range(60))
    exhibits = "".join(f"<div><a href=/e{number}.htm>Exhibit {number}</a></div>" for number in range(8))
    text = extracted(contents + "".join(f"<div><span>{line}</span></div>" for line in lines) + exhibits).text
    assert "\n".join(lines) in text


def test_a_page_that_is_hidden_until_its_script_runs_is_read():
    assert extracted(f"<p>Loading</p><div style='display:none'>{article(paragraphs(REMARKS))}</div>").text == expected(
        *REMARKS
    )


def linked_data(**fields):
    data = json.dumps({"@graph": [{"@type": "NewsArticle", "headline": "Fund &amp; fees", **fields}]})
    return f"<script type='application/ld+json'>{data}</script>"


@pytest.mark.parametrize("body", ["\n\n".join(ENGLISH), paragraphs(ENGLISH)], ids=["text", "html"])
def test_a_body_in_json_ld_is_used(body):
    result = extracted(linked_data(articleBody=body) + "<div id=root></div>")
    assert (result.text, result.title) == ("\n".join(["# Fund & fees", *ENGLISH]), "Fund & fees")


def test_json_ld_neither_replaces_a_shown_body_nor_opens_a_paywall():
    assert extracted(article(head=linked_data(articleBody=" ".join(ENGLISH)))).text == expected()
    assert extracted(linked_data(articleBody=" ".join(ENGLISH), isAccessibleForFree="False")).refusal == "empty"


@pytest.mark.parametrize("folio", ["{}", "- {} -", "Page {} of 9"])
def test_a_filing_loses_its_page_numbers_but_no_other_figure(folio):
    pages = (f"<p>{text}<p>{folio.format(number)}<hr>" for number, text in enumerate(ENGLISH, 2))
    assert extracted("".join(pages) + "<p>140<hr><p>Total").text == "\n".join([*ENGLISH, "140", "Total"])


def test_a_headline_loses_the_dash_that_parts_it_from_its_section():
    assert extracted(article().replace("<h2>", "<h2>- ")).title == "The fund sells bonds"


def body_of(html, probability):
    """The text after a document's paragraphs, when the classifier gives each later block this probability."""
    page = parse(paragraphs(" ".join(ENGLISH[start:] + ENGLISH[:start]) for start in range(3)) + html)
    probabilities = np.full(len(page.blocks.facts), probability)
    probabilities[:3] = 1
    return write_main_text(page, probabilities).text.split("\n")[3:]


TEASERS = "<tr><td>New<td>Read what our readers think of the best funds in town, <a href=/f>here</a>"
SURROUNDS = {
    "<p>© 2006 Harbour<p>Call us today": [],
    "<p>Copyright 2006 Harbour": [],
    "<p>Harbour. All rights reserved.": [],
    "<p>It bore the words “© 2010 Smith”.<p>Dismissed.": ["It bore the words “© 2010 Smith”.", "Dismissed."],
    '<p>It said "all rights reserved".': ['It said "all rights reserved".'],
    "<p>Copyright subsists in the work.": ["Copyright subsists in the work."],
    "<p><a href=#a>Home</a> | <a href=#b>Funds</a> | <a href=#c>Help</a>": [],
    "<p><a href=#top>Back to top</a>": [],
    f"<table>{TEASERS}</table>": [],
    "<p>Avoid:<table><tr><td>Oral<td><a href=/w>warfarin</a> and all other such drugs</table>": [
        "Avoid:",
        "| Oral | warfarin and all other such drugs |",
    ],
    "<table><tr><td><a href=/w>Dose</a><td>250 mg or 500 mg</table>": ["| Dose | 250 mg or 500 mg |"],
}


@pytest.mark.parametrize(("html", "lines"), SURROUNDS.items())
def test_an_old_site_loses_what_it_sets_around_its_text(html, lines):
    assert body_of(html, 0.3) == lines


def test_a_copyright_line_stays_if_it_is_surely_text():
    assert body_of("<p>© 2006 Harbour", 0.9) == ["© 2006 Harbour"]


def text_by(html, probabilities):
    return write_main_text(parse(html), np.array(probabilities, float)).text


def test_the_last_breadcrumb_is_not_the_headline():
    html = f"<title>2017-3</title><ul><li>2017-3</ul><h1>Official Opinion 2017-3</h1><p>{ENGLISH[0]}"
    assert text_by(html, [0, 0.2, 1]).startswith("# Official Opinion 2017-3\n")


def test_a_notice_keeps_its_subject():
    subject = "폐렴 예방 접종 공고 개정 안내"
    notice = f"<div class=title>{subject}</div><div class=writer>보건소</div><div class=text>{KOREAN[0]}</div>"
    html = f"<h1>공지사항</h1><nav><ul>{MENU}</ul></nav>{notice}"
    assert text_by(html, [0, 0, 0, 0, 0, 0.1, 0.1, 1]) == f"# 공지사항\n{subject}\n{KOREAN[0]}"

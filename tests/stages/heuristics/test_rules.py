import random
import textwrap
from collections import Counter
from typing import get_args

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from lpdata.models.support.reprints import without_reprints
from lpdata.stages.heuristics import Heuristics
from lpdata.stages.heuristics.settings import Rule
from tests.stage_kit import batch, build, failures

PROSE = (
    "The tenant withheld rent for three months because the boiler had failed and the landlord ignored her letters. "
    "At trial the judge found that the flat was unfit to live in, reduced the arrears by half, and refused to order "
    "possession. The appeal court agreed, adding that a landlord who knows of a defect must repair it promptly."
)
STATUTE = (
    "A licence holder shall notify the Secretary - (1) not later than 30 days after the date on which the holder "
    "transfers a vessel; (2) not later than 30 days after the date on which the holder changes its principal place of "
    "business; and (3) before any foreign person acquires control, directly or indirectly, of an entity described in "
    "section 204(b) of this title, unless regulations prescribed under subsection (d) provide otherwise."
)
KOREAN = (
    "기준금리\n중앙은행이 금융기관과 거래할 때 기준으로 삼는 금리를 말한다. 기준금리가 오르면 예금과 대출의 금리도 "
    "따라 오르고, 가계와 기업은 소비와 투자를 줄이게 되어 물가 상승 압력이 낮아진다. 반대로 경기가 나쁠 때에는 금리를 "
    "내려 시중에 자금이 돌도록 한다. 관련 용어 : 콜금리"
)
NAMES = [f"{first}{second}" for first in ("bar", "cor", "dun", "fel", "gim") for second in "abcdefghijklmnop"]


def lines(template, names=NAMES):
    return "\n".join(template.format(name) for name in names)


def fails(text, language="en", **settings):
    return failures(build(Heuristics, **settings).apply(batch([text], language)))


@pytest.mark.parametrize(("text", "language"), [(PROSE, "en"), (STATUTE, "en"), (KOREAN, "ko"), (PROSE, "de")])
def test_specialist_text_passes(text, language):
    assert fails(text, language) == []


JUNK = {
    "min_words": "Page not found.",
    "max_words": "word " * 2_000_001,
    "max_lorem_ipsum": PROSE + " Lorem ipsum dolor sit amet.",
    "max_curly_braces": PROSE + " a{color:red} b{margin:0} i{top:0}",
    "max_broken_characters": PROSE + " The tenantâ€™s cafÃ© didnâ€™t open.",
    "max_hash_signs": PROSE + lines(" #{}", NAMES[:10]),
    "max_ellipses": PROSE.replace(" the ", "... the ").replace(". ", "… "),
    "min_word_length": "a b c d " * 20,
    "max_word_length": lines("{}withoutanyspaces"),
    "min_alphabetic_words": PROSE + " ".join(map(str, range(100))),
    "min_stop_words": " ".join(NAMES),
    "min_sentences": PROSE.replace(".", ""),
    "max_bullet_lines": lines("• Order the {} today."),
    "max_ellipsis_lines": lines("Read what {} said of the..."),
    "min_punctuated_lines": lines("Offers of the week from {} and its partners"),
    "max_short_lines": lines("Go to {}."),
    **dict.fromkeys([rule for rule in get_args(Rule) if "duplicate" in rule], f"{PROSE}\n\n" * 3),
    **dict.fromkeys([rule for rule in get_args(Rule) if "top" in rule.split("_")], lines("best casino bonus code {}")),
}


@pytest.mark.parametrize("rule", get_args(Rule))
def test_each_rule_drops_its_junk(rule):
    assert rule in fails(JUNK[rule])


def test_each_language_has_its_own_threshold_and_null_is_off():
    documents = pa.record_batch({"text": [PROSE, PROSE, PROSE, None], "language": ["en", "ko", "de", "de"]})
    outcome = build(Heuristics, rules={"min_words": {"default": 10, "en": 100, "ko": None}}).apply(documents)
    (check,) = outcome.checks
    assert check.failed.tolist() == [True, False, False, True]
    np.testing.assert_equal(check.threshold, [100, np.nan, 10, 10])
    assert outcome.columns["words"] == pa.array([len(PROSE.split())] * 3 + [0], pa.int32())


def test_a_long_table_does_not_condemn_the_prose_beside_it():
    table = lines("{} 1,204 3.5%")
    layout = ["min_alphabetic_words", "min_punctuated_lines", "max_short_lines"]
    assert fails(f"{PROSE}\n{table}", enough_prose=len(PROSE) + 1)[:3] == layout
    assert not set(fails(f"{PROSE}\n{table}", enough_prose=len(PROSE))) & set(layout)


TABLE = "| Item | 2024 | 2023 |\n|---|---|---|\n" + lines("| {} | $1,204 | (3.5)% |")
FORMULA = r"The price is $P = \sum_{t=1}^{n} \frac{C}{(1+y)^{t}} + \frac{F}{(1+y)^{n}}$ for a bond."
HANJA = (
    "第1條(目的) 이 法은 住居用 建物의 賃貸借에 관하여 民法에 대한 特例를 規定함을 目的으로 한다.\n"
    "第2條(適用範圍) 이 法은 住居用 建物의 全部 또는 一部의 賃貸借에 관하여 이를 適用한다."
)
SENTENCE = "These medicines are stocked in all our hospital pharmacies:"
TWO_SENTENCES = "Sales rose in the third quarter, as the table shows. The loss for the third quarter was smaller."
KOREAN_SENTENCE = "은행권의 가계대출 금리는 지난달보다 내렸으며 월별 수치는 다음 표와 같다."


def broken(text, count):
    words = text.split()
    return "\n".join(" ".join(words[start : start + count]) for start in range(0, len(words), count))


SPECIALIST = {
    "pipe table": (f"{PROSE}\n\n{TABLE}", "en"),
    "table from a PDF": (PROSE + "\n" + lines("{}      1,204     1,190     3.5%"), "en"),
    "table on one line": (PROSE + " " + lines("{} 1,204 1,190 (3.5)% 1,377").replace("\n", " "), "en"),
    "leaders": (PROSE + lines(" {}" + "." * 30 + " 1,204").replace("\n", ""), "en"),
    "headings": (
        "".join(f"###### Part {number}\n\n{part}.\n\n" for number, part in enumerate(PROSE.split(". "))),
        "en",
    ),
    "list of statements": ("\n".join(f"- {sentence}" for sentence in PROSE.split(". ")), "en"),
    "many headings": (lines("## Part {}", NAMES[:20]) + f"\n{PROSE}\n{STATUTE}", "en"),
    "TeX": (f"{PROSE}\n{FORMULA}", "en"),
    "narrow column": (textwrap.fill(PROSE.replace(". ", ", ") + " " + STATUTE, 40), "en"),
    "Hanja": (HANJA, "ko"),
    "no full stops": (KOREAN.replace("다. ", "음\n").replace(" : ", " "), "ko"),
    "two sentences and a table": (f"# Results\n{TWO_SENTENCES}\n{TABLE}", "en"),
    "a Korean sentence and a table": (f"{KOREAN_SENTENCE}\n{TABLE}", "ko"),
    "list of names": (f"{SENTENCE}\n" + lines("- {}"), "en"),
    "numbered list": (f"{SENTENCE}\n" + lines("1. {} oral solution"), "en"),
    "list of doses": (f"{SENTENCE}\n" + lines("{} 5 mg tablets"), "en"),
    "Korean list of doses": (f"{KOREAN_SENTENCE}\n" + lines("- {} 경구제 125mg"), "ko"),
    **{f"{count} words to a line": (broken(f"{PROSE} {STATUTE}", count), "en") for count in (2, 3, 5, 7)},
    "short lines": (textwrap.fill(KOREAN, 14).replace("\n", "\n\n"), "ko"),
}


@pytest.mark.parametrize("layout", SPECIALIST)
def test_layout_and_markup_are_not_held_against_a_text(layout):
    assert fails(*SPECIALIST[layout]) == []


def test_the_cells_of_a_table_count_as_words():
    outcome = build(Heuristics).apply(batch([f"# Rent\n\n{PROSE}\n\n{TABLE}"]))
    assert outcome.columns["words"].to_pylist() == [1 + len(PROSE.split()) + 3 + 3 * len(NAMES)]


def test_figures_that_stand_in_sentences_are_no_listing():
    terms = (
        " The notes of 2031 pay 4.25% and sell at 99.5%, and the notes of 2034 pay 4.75% and sell at 98.1%."
        " Sales of $1.8 million, $1.6 million and $1.3 million were 15%, 12% and 11% of the 2019, 2018 and 2017 totals."
    )
    assert fails(SENTENCE + terms) == []


def test_a_page_of_figures_alone_is_dropped():
    assert "min_alphabetic_words" in fails(f"# Quotes\n\n{TABLE}")


def test_a_list_without_a_sentence_and_a_column_of_keywords_are_dropped():
    assert "max_bullet_lines" in fails("# Shop\nBest sellers:\n" + lines("- {} 5 mg tablets"))
    assert "max_short_lines" in fails(f"{SENTENCE}\n" + lines("cheap {} for the home"))


def test_the_headings_of_a_page_of_tables_are_not_hashtags():
    assert "max_hash_signs" not in fails("###### Grade\n| Care at home | Daily visits by a nurse |\n" * 3)


def paragraphs(count):
    generator = random.Random(0)
    words = (PROSE + " " + STATUTE).replace(".", "").split()
    return [" ".join(generator.choices(words, k=60)) + "." for _ in range(count)]


def test_a_headnote_may_repeat_its_judgment_but_a_page_may_not_repeat_every_line():
    judgment = paragraphs(10)
    with_headnote = "\n".join([" ".join(judgment[2:]), *judgment])
    assert fails(with_headnote) == []
    assert "max_duplicate_10grams" in fails(with_headnote, repetition_leeway=1)
    assert "max_duplicate_line_characters" in fails("\n".join(judgment + judgment[::-1]))


def test_a_passage_that_is_printed_several_times_in_a_row_is_kept_once():
    opening, *reasons = paragraphs(6)
    outcome = build(Heuristics).apply(batch([PROSE, "\n".join([opening, *reasons * 4, "So ordered."])]))
    assert outcome.columns["text"].to_pylist() == [PROSE, "\n".join([opening, *reasons, "So ordered."])]
    assert outcome.columns["words"][1].as_py() == sum(
        word != "-" for word in outcome.columns["text"][1].as_py().split()
    )
    assert failures(outcome, 1) == []


def test_a_passage_that_stands_under_two_headings_and_equal_rows_of_a_table_are_left_alone():
    terms = paragraphs(3)
    for text in ("\n".join(["# Buyer", *terms, "# Seller", *terms]), "\n".join([f"| {PROSE * 2} |"] * 3)):
        assert without_reprints(text) == text


@given(st.lists(st.sampled_from(["", "a", "b" * 300, "c" * 600]), max_size=12))
def test_mending_keeps_the_first_of_every_line_and_adds_none(parts):
    mended = without_reprints("\n".join(parts)).split("\n")
    assert list(dict.fromkeys(mended)) == list(dict.fromkeys(parts or [""]))
    assert Counter(mended) <= Counter(parts or [""])


def test_a_long_bill_may_quote_itself_whole_but_not_without_end():
    bill = paragraphs(60)
    assert fails("\n".join(bill + bill[::-1])) == []
    assert "max_duplicate_line_characters" in fails("\n".join(random.Random(0).choices(bill, k=600)))


def test_the_short_clauses_of_a_korean_statute_are_prose():
    formula = "그 날부터 한 달 안에 그 뜻과 까닭을 그 기관의 장에게 지체 없이 서면으로 알려야 한다."
    generator = random.Random(0)
    clauses = [" ".join([*generator.choices(KOREAN.split(), k=12), formula]) for _ in range(30)]
    assert fails("\n".join(clauses), "ko") == []
    assert "max_duplicate_5grams" in fails("\n".join(clauses), "ko", enough_prose=None)


def test_a_document_on_one_line_keeps_its_verdict_when_it_is_cut_in_mid_sentence():
    judgment = paragraphs(10)
    whole = " ".join([*judgment[2:], *judgment])
    assert fails(whole) == fails(whole[: len(whole) * 97 // 100]) == []


def test_running_headers_do_not_condemn_an_opinion():
    assert fails("\n\nCite as: 567 U. S. ____\n\nOpinion of the Court\n\n".join(paragraphs(12))) == []


def test_a_statute_of_400000_words_is_kept():
    assert fails("\n".join(paragraphs(400_000 // 60 + 1))) == []


def test_an_empty_batch():
    assert len(build(Heuristics).apply(batch([])).columns["words"]) == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"rules": {"min_wrods": {"default": 1}}},
        {"rules": {"min_words": {"en": 1}}},
        {"stop_words": {"default": ["two words"]}},
        {"notices": ["("]},
        {"notices": ["cookies|"]},
    ],
)
def test_wrong_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        build(Heuristics, **settings)

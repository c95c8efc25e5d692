import re
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.stages.support.body import split_body

OPENING = "The dose is halved in patients whose kidneys are failing. " * 4 + "See below.\n"
STATEMENT = "Take one tablet with water each morning, before any food or drink."


def body(text):
    return split_body(pa.array([OPENING + text])).body[0].as_py().removeprefix(OPENING).rstrip("\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See the table,\n## Dose\nadults take two.", "See the table,\nadults take two."),
        ("#sale #deal", "#sale #deal"),
        ("12. Notice\n(3) Term", "Notice\nTerm"),
        (f"- {STATEMENT}\n- Home", f"{STATEMENT}\n- Home"),
        ("| Drug | Dose |\n|---|---|\n| A | 5 mg |\nEnd", "End"),
        (f"| A |{STATEMENT * 3}|", STATEMENT * 3),
        ("Nausea   12   8.5   3%\nIn 2020, 12 of 40 patients left.", "In 2020, 12 of 40 patients left."),
        ("Sales\n$1,204\n(3.5)%\nCosts", "Sales\nCosts"),
        ("Wide \xa0\t gaps  \n\n\n\nNext", "Wide gaps\n\nNext"),
        (r"So $\frac{a}{b}$ holds.", r"So $\fracab$ holds."),
        ("a{color:red}", "a{color:red}"),
        ("It was so held.[^12]\nAnd affirmed.^3\nOr 10^9", "It was so held.\nAnd affirmed.\nOr 10^9"),
        ("The agency is empowered by statute\nto consider it.", "The agency is empowered by statute to consider it."),
        ("보증금 반환 절차를\n\n정리합니다\n다음 글", "보증금 반환 절차를 정리합니다\n다음 글"),
        ("Sales 1,204 1,190 (3.5)% 1,377 and costs of all kinds fell", "Sales and costs of all kinds fell"),
        (f"Risk factors{'.' * 40} 12\nUse of proceeds", "Risk factors \nUse of proceeds"),
        ("It was filed on 12/03/2019 at noon.", "It was filed on 12/03/2019 at noon."),
        (f"\u200b\n•\n{STATEMENT}", STATEMENT),
        ("home\nabout\ncontact", "home\nabout\ncontact"),
    ],
)
def test_what_the_filters_see(text, expected):
    assert body(text) == expected


PIECES = [
    "a",
    "b ",
    "법",
    "는",
    "😀",
    "7 ",
    "1. ",
    " ",
    "\u3000",
    "\n",
    "\n\n",
    "|",
    " | ",
    "# ",
    "- ",
    "{",
    "\\frac",
    ",",
    "\u200b",
    "•",
    "1,204 (3.5)% ....... ",
]


@given(st.lists(st.lists(st.sampled_from([*PIECES, OPENING]), max_size=30).map("".join), max_size=4))
def test_no_letter_or_digit_is_lost_and_the_batch_makes_no_difference(texts):
    parts = split_body(pa.array(["before", *texts, "after"], pa.string())[1:-1])
    for row, text in enumerate(texts):
        found = [part[row].as_py() for part in (parts.body, parts.aside)]
        assert Counter(re.findall(r"\w", "".join(found))) == Counter(re.findall(r"\w", text))
        assert found == [part[0].as_py() for part in split_body(pa.array([text]))[:2]]

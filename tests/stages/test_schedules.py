"""The texts are model-written, and their names and figures are made up."""

import random
import textwrap

import pytest

from lpdata.stages.heuristics import Heuristics
from lpdata.stages.uniblock import Uniblock
from tests.stage_kit import batch, build, failures

NAMES = [first + second for first in ("Bar", "Cor", "Dun", "Fel", "Gim") for second in ("ton", "ex", "via", "mark")]
KOREAN_NAMES = [first + second for first in "가나다라마" for second in ("온정", "솔캡슐", "빛시럽", "람주")]
SENTENCE = "The fund holds each stock in the index, at a weight that is set on the last trading day of the quarter."
KOREAN_SENTENCE = (
    "다음 약제의 급여 상한은 고시한 날의 다음 달 첫날부터 아래와 같이 바뀌며 환자가 내는 몫도 함께 달라진다."
)
SHAPES = {
    "bars": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in rows),
    "padding": lambda rows: "\n".join("".join(cell.ljust(24) for cell in row) for row in rows),
    "tabs": lambda rows: "\n".join("\t".join(row) for row in rows),
    "a cell on each line": lambda rows: "\n".join(cell for row in rows for cell in row),
    "one line": lambda rows: " ".join(cell for row in rows for cell in row),
    "one paragraph": lambda rows: textwrap.fill(" ".join(cell for row in rows for cell in row), 80),
}


def figures(seed):
    generator = random.Random(seed)
    return [f"{generator.uniform(0, 9):.2f}%", f"{generator.uniform(1, 9000):,.2f}"]


HOLDINGS = [[f"{name} Holdings Inc", name[:4].upper(), *figures(name)] for name in NAMES]
PRICES = [[name, *figures(name)] for name in KOREAN_NAMES]
NUMBERS = [["Draw", *figures(row), *figures(-row)] for row in range(1, 21)]
LOG = [["2024-03-01", f"10:{10 + row}:07", "WARN", name, str(700 + row)] for row, name in enumerate(NAMES)]


def fails(text, language="en", stage=Heuristics, **settings):
    return failures(build(stage, **settings).apply(batch([text], language)))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("opening", "rows", "language"),
    [(SENTENCE, HOLDINGS, "en"), ("Schedule of Investments", HOLDINGS, "en"), (KOREAN_SENTENCE, PRICES, "ko")],
)
def test_a_schedule_is_kept_in_any_shape(opening, rows, language, shape):
    assert fails(f"{opening}\n{SHAPES[shape](rows)}", language) == []


@pytest.mark.parametrize(
    ("opening", "rows"),
    [
        (SENTENCE, NUMBERS),
        (SENTENCE, LOG),
        ("Top sellers", HOLDINGS),
        ("These are the helmets that our riders have liked best of all in the past year.", HOLDINGS),
    ],
)
def test_number_spam_logs_and_lists_of_goods_are_not_spared(opening, rows):
    assert "max_short_lines" in fails(f"{opening}\n{SHAPES['a cell on each line'](rows)}")


def test_the_sparing_can_be_turned_off():
    assert "min_alphabetic_words" in fails(f"{SENTENCE}\n{SHAPES['one line'](HOLDINGS)}", spare_schedules=False)


def test_a_schedule_is_still_dropped_for_broken_text():
    assert fails(f"{SENTENCE} Ã© Ã© Ã©\n{SHAPES['tabs'](HOLDINGS)}") == ["max_broken_characters"]


def test_uniblock_scores_a_schedule_without_its_figures():
    table = SHAPES["one line"]([[*row, *figures(row[0] * 2), *figures(row[0] * 3)] for row in PRICES]).replace(
        "%", "원"
    )
    assert fails(f"{KOREAN_SENTENCE} {table}", "ko", Uniblock) == []
    assert fails(f"목록 {table}", "ko", Uniblock) == ["min_score"]

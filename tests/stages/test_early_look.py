import gzip
import json
import shutil

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpdata.models.early_look.skimming import skim
from lpdata.models.support.folder import BUNDLED
from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.config.steps import prepare_stages
from lpdata.pipeline.inputs.readers import RECORD
from lpdata.stages.domain import EarlyLook, SecondLook
from lpdata.stages.domain.looks import MOST_LEAD
from lpdata.stages.domain.settings import SITE_WEIGHT
from lpdata.stages.domain.sites import with_site
from tests.page_kit import site_page
from tests.stage_kit import build, failures
from tests.stages.test_domain import ENGLISH, KOREAN

SPECIALIST = ["finance", "law", "medical"]
RECIPE = site_page([ENGLISH["other"]] * 3)
HOLIDAY = site_page([KOREAN["other"]] * 3)


def dropped(*records, keep=SPECIALIST, **overrides):
    rows = [record if isinstance(record, dict) else {"payload": record} for record in records]
    rows = [{"media_type": "text/html"} | row for row in rows]
    outcome = build(EarlyLook, keep=keep, **overrides).apply(pa.RecordBatch.from_pylist(rows, RECORD))
    return [failures(outcome, row) == ["early_look"] for row in range(len(rows))]


def dropped_on_second_look(*rows, keep=SPECIALIST, **overrides):
    rows = [{"media_type": "text/html", "payload": b"<p>"} | row for row in rows]
    outcome = build(SecondLook, keep=keep, **overrides).apply(pa.RecordBatch.from_pylist(rows, RECORD))
    return [failures(outcome, row) == ["second_look"] for row in range(len(rows))]


def skimmed(*pages):
    return skim(pa.array(pages, pa.binary()).dictionary_encode())


@pytest.mark.parametrize("texts", [ENGLISH, KOREAN], ids=["en", "ko"])
def test_only_the_page_of_no_kept_domain_is_dropped(texts):
    pages = [site_page([text] * 3).encode() for text in texts.values()]
    assert dropped(*pages) == [False, False, False, True]
    assert dropped(*pages, keep=["medical"]) == [True, True, False, True]


@pytest.mark.parametrize(
    "record",
    [
        HOLIDAY.encode("euc-kr"),
        HOLIDAY.encode("iso-2022-kr"),
        HOLIDAY.encode("ascii", "xmlcharrefreplace"),
        RECIPE.encode("utf-16"),
        RECIPE.encode("utf-16-be"),
        gzip.compress(RECIPE.encode()),
        f"{RECIPE}<svg><p>{ENGLISH['law']}".encode(),
        f"<div id=root></div><script>{json.dumps(ENGLISH)}</script>".encode(),
        b"",
        {"payload": RECIPE.encode(), "media_type": "application/pdf"},
        {"text": ENGLISH["other"] * 3, "media_type": "text/plain"},
    ],
    ids=["euc-kr", "iso", "entities", "utf-16", "no bom", "gzip", "unclosed", "script", "empty", "pdf", "text"],
)
def test_what_it_cannot_read_passes(record):
    assert dropped(RECIPE.encode(), record, HOLIDAY.encode()) == [True, False, True]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("robots", "index, NoAI"),
        ("tdm-reservation", "1"),
        ("Content-Usage", "train-ai=n"),
        ("content-signal", "ai-train=no"),
        ("CCBot", "noindex"),
    ],
)
def test_an_opt_out_passes(name, content):
    tag = f'<META name="{name}" content="{content}">'
    header = {"payload": RECIPE.encode(), "directives": f"{name}: {content}".lower()}
    assert dropped(f"{tag}{RECIPE}".encode(), f"{RECIPE}{tag}".encode(), header) == [False] * 3


@pytest.mark.parametrize(
    "overrides",
    [
        {"keep": None},
        {"keep": ["law", "other"]},
        {"keep": ["law", "energy"]},
        {"early_look": False},
        {"site_weight": 0.9},
        {"added": {"en": ["bundled:domain-ko"]}},
        {"models": {"en": "bundled:domain-ko", "ko": "bundled:domain-ko"}},
        {"models": {"en": "bundled:domain-en", "ko": None}},
        {"languages": ["en", "de"], "models": {"en": "bundled:domain-en", "de": "bundled:domain-en"}},
    ],
    ids=str,
)
def test_it_is_off_where_it_cannot_vouch(overrides):
    assert dropped(RECIPE.encode(), **overrides) == [False]
    assert dropped_on_second_look({"text": ENGLISH["other"] * 3}, **overrides) == [False]


@pytest.mark.parametrize("texts", [ENGLISH, KOREAN], ids=["en", "ko"])
def test_the_second_look_drops_only_the_text_of_no_kept_domain(texts):
    pages = [{"text": text * 3} for text in texts.values()]
    assert dropped_on_second_look(*pages) == [False, False, False, True]
    assert dropped_on_second_look(*pages, keep=["medical"]) == [True, True, False, True]


@pytest.mark.parametrize(
    "change",
    [{"media_type": "application/pdf"}, {"payload": None}, {"directives": "robots: noai"}, {"text": None}],
    ids=["pdf", "row of text", "opt-out", "no text"],
)
def test_the_second_look_passes_what_is_not_its_to_judge(change):
    page = {"text": ENGLISH["other"] * 3}
    assert dropped_on_second_look(page | change, page) == [False, True]


def test_no_site_could_save_a_page_that_the_second_look_drops():
    law_and_other = np.array([[0.5 - MOST_LEAD / 2, 0.5 + MOST_LEAD / 2], *[[1, 0]] * 1000], np.float32)
    law, other = with_site(law_and_other, np.zeros(1001, np.int32), SITE_WEIGHT)[0]
    assert law < other


def test_the_fingerprint_changes_only_with_what_it_is_active_for(tmp_path):
    def fingerprint(*overrides):
        return tuple(step.fingerprint for step in prepare_stages([EarlyLook], load_config(overrides=overrides)))

    copy = shutil.copytree(BUNDLED / "domain-en", tmp_path / "copy")
    off = fingerprint()
    assert fingerprint("domain.keep=law,other") == off
    assert fingerprint("domain.keep=law", "domain.early_look=false") == off
    assert fingerprint("domain.keep=law", "domain.models.en=bundled:domain-ko") == off
    on = fingerprint("domain.keep=finance,law")
    assert fingerprint("domain.keep=law,finance", "domain.min_score.law=0.9", f"domain.models.en={copy}") == on
    assert len({off, on, fingerprint("domain.keep=law"), fingerprint("domain.keep=law", "language.keep=en")}) == 4


def test_skimming_sorts_a_pages_text():
    page = (
        "<title>Rates</title><meta name=author><style>p {}</style><!-- <p>draft --><script>'<p>'</script>"
        f"<nav>Sections</nav><h1>Today</h1><p>\n  {ENGLISH['law']} <a href=/>More</a></p><li><a>Home</a>"
        f"<footer>{ENGLISH['other']}"
    )
    prose, scraps, titles, meta_tags = (part[0].as_py() for part in skimmed(page.encode()))
    assert prose.split() == [*ENGLISH["law"].split(), "More"]
    assert scraps.split() == ["Sections", "Today", *ENGLISH["other"].split()]
    assert (titles, meta_tags.strip()) == ("Rates", b"name=author>")


PIECES = [
    "<",
    ">",
    "</",
    "<p>",
    "<a>",
    "<meta ",
    "<title>",
    "</title>",
    "<!--",
    "-->",
    "<nav>",
    " ",
    "법",
    "word " * 15,
]
MARKUP = st.lists(st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=2)).map(b"".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(MARKUP, min_size=1, max_size=4))
def test_any_bytes_give_valid_text_whatever_shares_their_batch(pages):
    for number, together in enumerate(skimmed(*pages)):
        together.validate(full=True)
        assert together.to_pylist() == [skimmed(page)[number][0].as_py() for page in pages]

import unicodedata
from functools import cache

import pyarrow as pa
import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers import RECORD
from lpdata.stages.extract import Extract
from tests.page_kit import ENGLISH, KOREAN, MENU, paragraphs, site_page
from tests.stage_kit import build, failures

JAPANESE = ("日本銀行は政策金利を据え置くと発表し、物価の上昇は春よりも緩やかになっていると説明した。" * 2,)


@cache
def stage(**overrides):
    return build(Extract, **overrides)


def extract(*records, **overrides):
    rows = [{"payload": record.encode()} if isinstance(record, str) else record for record in records]
    return stage(**overrides).apply(pa.RecordBatch.from_pylist(rows, RECORD))


def texts(outcome):
    return outcome.columns["text"].to_pylist()


@pytest.mark.parametrize("article", [ENGLISH, KOREAN, JAPANESE], ids=["en", "ko", "ja"])
def test_the_article_stays_and_the_menu_and_footer_go(article):
    assert texts(extract(site_page(article))) == ["\n".join(article)]


def test_an_old_table_layout():
    article = [" ".join(KOREAN[start:] + KOREAN[:start]) for start in range(3)]
    html = f"<table><tr><td><table><tr><td>{MENU}</table><td><font size=2>{'<br><br>'.join(article)}</table>"
    assert texts(extract(html)) == ["\n".join(article)]


def test_a_document_without_navigation_stays_whole():
    clauses = [f"{number}. {text}" for number, text in enumerate(ENGLISH * 3)]
    html = f"<center>Schedule A</center>{paragraphs(clauses)}<table><tr><td>Fee<td>0.18%</table>{paragraphs(ENGLISH)}"
    assert texts(extract(html)) == ["\n".join(["Schedule A", *clauses, "| Fee | 0.18% |", *ENGLISH])]


def test_a_pages_text_is_composed_and_a_rows_text_is_kept():
    split = [unicodedata.normalize("NFD", text) for text in KOREAN]
    assert texts(extract({"text": "A row."}, site_page(split))) == ["A row.", "\n".join(KOREAN)]


def test_each_refusal_is_named_and_spares_the_other_pages():
    records = {
        "empty": "<p> \n",
        "binary": "%PDF-1.4",
        "too_large": "a" * (2**20 + 1),
        "too_deep": "<div>" * 3000,
        "too_many_attributes": "<p" + " a" * 2000 + ">",
    }
    outcome = extract(*records.values(), "", "<script>a()</script>", site_page(ENGLISH), max_megabytes=1)
    assert [failures(outcome, row) for row in range(8)] == [*([rule] for rule in [*records, "empty", "empty"]), []]
    assert texts(outcome) == [None] * 7 + ["\n".join(ENGLISH)]


def test_a_page_that_stalls_the_parser_is_dropped_alone():
    outcome = extract("<div>" * 400_000, site_page(ENGLISH), max_depth=10**6, cpu_seconds=0.3)
    assert failures(outcome) == ["cpu_time"]
    assert texts(outcome) == [None, "\n".join(ENGLISH)]


def test_directives_come_from_headers_and_meta_tags():
    page = site_page(ENGLISH, '<meta name="ROBOTS" content="NoAI">').encode()
    header = "tdm-reservation: 1"
    outcome = extract({"payload": page, "directives": header}, {"text": "a", "directives": header}, "<p>a")
    assert outcome.columns["directives"].to_pylist() == [f"{header}\nrobots: noai", header, None]


def test_a_page_does_not_depend_on_its_batch():
    pages = [site_page(ENGLISH), site_page(KOREAN), f"<ul>{MENU}</ul>"]
    assert texts(extract(*pages)) == [texts(extract(page))[0] for page in pages]
    assert not extract().checks


def test_other_media_are_left_alone():
    rows = [
        {"payload": b"%PDF-1.4", "media_type": "application/pdf", "text": "A ruling.", "title": "Ruling"},
        {"payload": site_page(ENGLISH, "<title>Fund sells</title>").encode(), "media_type": "text/html"},
    ]
    schema = RECORD if "title" in RECORD.names else RECORD.append(pa.field("title", pa.string()))
    outcome = stage().apply(pa.RecordBatch.from_pylist(rows, schema))
    assert failures(outcome) == []
    assert texts(outcome) == ["A ruling.", "\n".join(ENGLISH)]
    assert outcome.columns["title"].to_pylist() == ["Ruling", "Fund sells"]


def test_the_http_charset_decides():
    page = site_page(KOREAN, '<meta charset="utf-8">').encode("cp949")
    assert texts(extract({"payload": page, "content_type": "text/html; charset=euc-kr"})) == ["\n".join(KOREAN)]


@pytest.mark.parametrize("body", ["", "<div>" * 3000, "a" * 2**20], ids=["empty", "deep", "large"])
def test_a_refused_page_still_gives_its_directives(body):
    head = '<meta name=CCBot content=noai><meta http-equiv="Content-Usage" content="train-ai=n">'
    outcome = extract(head + body, max_megabytes=1)
    assert failures(outcome)
    assert outcome.columns["directives"].to_pylist() == ["ccbot: noai\ncontent-usage: train-ai=n"]


def test_trafilatura_is_an_engine():
    (text,) = texts(extract(site_page(ENGLISH, '<meta charset="utf-8">'), engine="trafilatura"))
    assert all(paragraph in text for paragraph in ENGLISH)


def test_a_missing_model_is_reported_before_any_work(tmp_path):
    with pytest.raises(InputError, match="lpdata train extractor"):
        build(Extract, model=str(tmp_path))

import unicodedata

import pytest

from lpdata.pipeline.inputs.readers import documents
from tests.pipeline.inputs.readers.kit import HTML, only_row, read, response, zipped

PDF = b"%PDF-1.7\n\x00\xff\n%%EOF\n"
KOREAN = "제1조(목적) 이 법은 금융소비자의 권익을 보호한다.\n\n제2조(정의) 이 법에서 사용하는 용어의 뜻은 다음과 같다."
ENGLISH = "The court\N{RIGHT SINGLE QUOTATION MARK}s order under § 12 stands.\nThe café must pay £40 in costs."


@pytest.mark.parametrize(
    ("name", "body", "media_type"),
    [
        ("a.PDF", PDF, "application/pdf"),
        ("download", PDF, "application/pdf"),
        ("a.html", PDF, "application/pdf"),
        ("a.pdf", b"PK\x03\x04 no PDF at all", "application/pdf"),
        ("a.pdf", HTML, "text/html"),
        ("a.htm", HTML.decode().encode("utf-16"), "text/html"),
    ],
)
def test_a_pdf_or_a_page_is_one_payload(name, body, media_type):
    row = only_row(body, f"/filings/{name}")
    assert (row["payload"], row["media_type"], row["source_id"], row["url"]) == (body, media_type, name, None)


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        (KOREAN, KOREAN.encode("utf-8-sig")),
        (KOREAN, KOREAN.replace("\n", "\r\n").encode("cp949")),
        (KOREAN, KOREAN.encode("utf-16")),
        (KOREAN, unicodedata.normalize("NFD", KOREAN).encode()),
        (KOREAN, zipped(KOREAN.encode())),
        (ENGLISH, ENGLISH.encode("cp1252")),
        (ENGLISH, ENGLISH.replace("\n", "\r").encode()),
    ],
    ids=range(7),
)
def test_text_as_people_save_it(text, saved):
    assert only_row(saved, "act.txt")["text"] == text


@pytest.mark.parametrize(
    "text",
    [
        "# Formats\n\nWARC/1.0\nWARC-Type: response\n\nopens a record.",
        'A row is\n\n{"text": "such as this"}\n',
        "[1] The appeal is dismissed.",
        "{Name} agrees to pay.",
        "PAR1 is a receptor.",
        'Write <meta charset="euc-kr"> for 한국어.',
    ],
)
def test_a_document_that_quotes_another_format_is_text(text):
    row = only_row(text.encode(), "notes.md")
    assert (row["text"], row["media_type"]) == (text, "text/markdown")


def test_a_table_or_an_archive_is_still_known_by_its_bytes():
    assert only_row(b'{"text": "Rates held."}\n', "rows.txt")["text"] == "Rates held."
    assert only_row(response(), "crawl.html")["payload"] == HTML


@pytest.mark.parametrize(("name", "body"), [("a.txt", b""), ("a.pdf", b""), ("a.txt", bytes(range(256)))])
def test_an_empty_or_binary_document_is_dropped_and_not_refused(name, body):
    assert only_row(body, name)["unusable"] == "no_text"


def test_a_large_pdf_is_read_up_to_the_limit(monkeypatch):
    body = PDF + bytes(40 << 20)
    assert only_row(body, "a.pdf")["payload"] == body
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", len(body) - 1)
    row = only_row(body, "a.pdf")
    assert (row["unusable"], row["source_id"]) == ("too_large", "a.pdf")


def test_a_cut_compressed_document_is_marked():
    [row], damage = read(zipped(KOREAN.encode() * 50)[:-8], "act.txt.gz")
    assert row["truncated"]
    assert len(damage) == 1

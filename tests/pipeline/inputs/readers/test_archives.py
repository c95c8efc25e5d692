import json
import random
import zlib
from datetime import UTC, datetime
from io import BytesIO

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator

from lpdata.pipeline.inputs.readers import RECORD, read_records
from lpdata.pipeline.inputs.readers.rows import BATCH_BYTES, BATCH_ROWS, MAX_RECORD_BYTES, PAYLOAD_BYTES
from scripts.sample import write_sample
from tests.pipeline.inputs.readers.kit import HTML, URL, column, only_row, record, response, sound_rows, zipped

CHUNKED = ("Content-Type: text/html", "Transfer-Encoding: chunked")
VERDICT = b'languages-cld2: {"reliable":true,"languages":[{"code":"ko"},{"code":"zh-Hant"},{"code":"iw"}]}\r\n'


def test_pages_and_offsets_are_those_that_warcio_finds(tmp_path):
    for shard in write_sample(tmp_path):
        expected = []
        for item in (archive := ArchiveIterator(BytesIO(shard.read_bytes()))):
            headers, body = item.http_headers, item.content_stream().read()
            if item.rec_type == "response":
                is_page = headers.get_statuscode() == "200" and (
                    "html" in headers["Content-Type"] or body[:4] == b"%PDF"
                )
                url = item.rec_headers["WARC-Target-URI"]
                expected.append((url, body if is_page else None, archive.get_record_offset()))
        rows = sound_rows(shard.read_bytes())
        assert [(row["url"], row["payload"], row["source_offset"]) for row in rows] == expected


def test_a_page_has_every_column():
    headers = ["content-TYPE: text/html;\r\n charset=utf-8", "X-Robots-Tag: NoAI", "X-Robots-Tag: none"]
    page = response(HTML, [*headers, "TDM-Reservation: 1"], fields=["WARC-Truncated: length"])
    request = record("request", b"GET /story HTTP/1.1\r\n\r\n")
    assert only_row(request + page + record("metadata", VERDICT)) == {
        "url": URL,
        "fetched_at": datetime(2024, 5, 20, 8, tzinfo=UTC),
        "text": None,
        "payload": HTML,
        "media_type": "text/html",
        "content_type": "text/html; charset=utf-8",
        "title": None,
        "published_at": None,
        "source_id": None,
        "source_file": "file",
        "directives": "x-robots-tag: noai\nx-robots-tag: none\ntdm-reservation: 1",
        "cld2": "ko,zh,he",
        "truncated": True,
        "source_offset": len(request),
        "unusable": None,
    }


@pytest.mark.parametrize(
    "metadata",
    [record("metadata", VERDICT.replace(b"true", b"false")), record("metadata", VERDICT, url="https://b.example/")],
    ids=["unreliable", "of another page"],
)
def test_a_doubtful_language_is_left_out(metadata):
    assert only_row(response() + metadata)["cld2"] is None


@pytest.mark.parametrize(
    ("size", "share", "languages"), [(5000, 0.04, "de"), (5000, 0.2, "de,en"), (90_000, 0.04, "de,en")]
)
def test_a_language_that_is_only_a_trace_is_left_out(size, share, languages):
    found = [{"code": "de", "text-covered": 0.99 - share}, {"code": "en", "text-covered": share}]
    verdict = json.dumps({"reliable": True, "text-bytes": size, "languages": found})
    assert only_row(response() + record("metadata", f"languages-cld2: {verdict}".encode()))["cld2"] == languages


@pytest.mark.parametrize("verdict", [b'{"reliable":true', b"[]", b'{"reliable":true,"languages":[1,{"code":2}]}'])
def test_a_malformed_verdict_counts_as_none(verdict):
    assert only_row(response() + record("metadata", b"languages-cld2: " + verdict))["cld2"] is None


@pytest.mark.parametrize(
    ("page", "unusable"),
    [
        (response(status="HTTP/1.1 404 Not Found"), "http_status"),
        (record("response", b"news.example. 300 IN A 192.0.2.1"), "http_status"),
        (response(b"{}", ["Content-Type: application/json"]), "not_html"),
        (response(b"GIF89a", []), "not_html"),
        (response(HTML, []), None),
        (response(HTML, ["Content-Type: application/xhtml+xml"]), None),
        (response(HTML, ["Content-Type: text/plain"], fields=["WARC-Identified-Payload-Type: text/html"]), None),
        (response(status="HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/2 200"), None),
        (response(HTML, [f"Set-Cookie: {'a' * 100_000}", "Content-Type: text/html"]), None),
    ],
    ids=range(9),
)
def test_only_html_with_status_200_is_a_page(page, unusable):
    row = only_row(page)
    assert (row["unusable"], row["payload"]) == (unusable, None if unusable else HTML)


PDF = b"%PDF-1.7\n" + bytes(range(256)) * 400 + b"\n%%EOF\n"


@pytest.mark.parametrize(
    ("body", "headers", "fields", "media_type"),
    [
        (PDF, [], [], "application/pdf"),
        (PDF, ["Content-Type: application/octet-stream"], [], "application/pdf"),
        (b"\r\n" + PDF, ["Content-Type: text/html"], [], "application/pdf"),
        (b"junk" + PDF, ["Content-Type: Application/X-PDF; name=a"], [], "application/pdf"),
        (b"junk" + PDF, ["Content-Type: a/b"], ["WARC-Identified-Payload-Type: application/pdf"], "application/pdf"),
        (HTML, ["Content-Type: application/pdf"], [], "text/html"),
    ],
    ids=range(6),
)
def test_a_pdf_is_known_by_its_name_or_its_first_bytes(body, headers, fields, media_type):
    row = only_row(response(body, headers, fields=fields))
    assert (row["media_type"], row["payload"], row["truncated"]) == (media_type, body, False)


def test_a_pdf_that_is_shorter_than_declared_is_truncated():
    assert only_row(response(PDF[:-9], [f"Content-Length: {len(PDF)}"]))["truncated"]
    assert not only_row(response(PDF, [f"Content-Length: {len(PDF)}"]))["truncated"]


CODINGS = [
    ("gzip", zipped),
    ("deflate", zlib.compress),
    ("Deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: pa.compress(body, "brotli", asbytes=True)),
    ("zstd", lambda body: pa.compress(body, "zstd", asbytes=True)),
    ("deflate, gzip", lambda body: zipped(zlib.compress(body))),
]


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
class TestCompressedBodies:
    @pytest.mark.parametrize(("body", "media_type"), [(HTML, "text/html"), (PDF, "application/pdf")], ids=[0, 1])
    def test_the_content_is_the_payload_whether_or_not_the_crawler_undid_it(self, coding, compress, body, media_type):
        for stored in (compress(body), body):
            row = only_row(response(stored, [f"Content-Encoding: {coding}"]))
            assert (row["payload"], row["media_type"], row["truncated"]) == (body, media_type, False)

    def test_a_cut_body_gives_its_start(self, coding, compress):
        body = b"<p>" + random.Random(0).randbytes(300_000).hex().encode()
        row = only_row(response(compress(body)[:-5000], [f"Content-Encoding: {coding}"]))
        assert row["truncated"]
        assert len(row["payload"]) > 100_000
        assert body.startswith(row["payload"])

    def test_content_past_the_limit_is_refused(self, coding, compress):
        body = compress(b"<p>" + b" " * MAX_RECORD_BYTES)
        assert only_row(response(body, [f"Content-Encoding: {coding}"]))["unusable"] == "too_large"


def test_usage_preferences_are_directives():
    row = only_row(response(HTML, ["Content-Usage: train-ai=n", "Content-Signal: search=yes, AI-Train=no"]))
    assert row["directives"] == "content-usage: train-ai=n\ncontent-signal: search=yes, ai-train=no"


@pytest.mark.parametrize(
    ("written", "url"),
    [(f"<{URL}>", URL), (f"{URL} two", f"{URL}%20two"), ("https://법률.example/판결", "https://법률.example/판결")],
)
def test_addresses(written, url):
    assert only_row(response(url=written))["url"] == url


@given(st.lists(st.binary(min_size=1)), st.sampled_from([b"", b";name=value"]))
def test_chunks_are_joined(chunks, extension):
    body = b"".join(b"%x%b\r\n%b\r\n" % (len(chunk), extension, chunk) for chunk in [*chunks, b""])
    row = only_row(response(body, CHUNKED))
    assert (row["payload"], row["truncated"]) == (b"".join(chunks), False)


def test_chunks_that_stop_early_are_a_truncated_page():
    row = only_row(response(b"3\r\n<p>\r\nff\r\nRates", CHUNKED))
    assert (row["payload"], row["truncated"]) == (b"<p>Rates", True)


def test_chunks_that_are_only_declared():
    assert only_row(response(HTML, CHUNKED))["payload"] == HTML


def test_wet_records_are_text():
    korean = record("conversion", "금리\r\n동결".encode(), "WARC-Identified-Content-Language: kor,eng")
    rows = sound_rows(korean + record("conversion", b" \n") + record("conversion", b"PNG", "Content-Type: image/png"))
    assert column(rows, "text") == ["금리\n동결", None, None]
    assert column(rows, "unusable") == [None, "no_text", "no_text"]
    assert rows[0]["cld2"] == "ko,en"


@given(st.lists(st.binary(max_size=200), min_size=1, max_size=5), st.integers(20, 2000))
def test_compression_and_member_boundaries_change_nothing(bodies, size):
    plain = b"".join(map(response, bodies))
    members = [zipped(plain[at : at + size]) for at in range(0, len(plain), size)]
    for data in (plain, b"".join(members), b"".join(members) + bytes(9), pa.compress(plain, "zstd", asbytes=True)):
        assert column(sound_rows(data), "payload") == bodies


def test_an_archive_inside_a_page_stays_there():
    assert only_row(response(response()))["payload"] == response()


@pytest.mark.parametrize("ending", [b"", b"\r\n", b"\n\n", b"\r\n" * 3])
def test_writers_that_miscount_blank_lines(ending):
    assert column(sound_rows((response()[:-4] + ending) * 2), "payload") == [HTML, HTML]


@pytest.mark.parametrize("pack", [bytes, zipped])
def test_a_record_past_the_limit_is_named_and_passed(pack):
    rows = sound_rows(pack(response(b" " * MAX_RECORD_BYTES)) + pack(response()))
    assert [(row["url"], row["unusable"], row["payload"]) for row in rows] == [
        (URL, "too_large", None),
        (URL, None, HTML),
    ]


def test_batches_are_bounded_in_bytes_and_rows():
    pages = response(b"<" * (PAYLOAD_BYTES // 4)) * 4
    texts = record("conversion", b"a" * (BATCH_BYTES // 2)) * 2
    batches = list(read_records(BytesIO(pages + texts + response() * (BATCH_ROWS + 1)), "file"))
    assert [len(batch) for batch in batches] == [4, 2, BATCH_ROWS, 1]
    assert all(batch.schema == RECORD for batch in batches)


def test_a_batch_comes_before_the_file_is_read():
    stream = BytesIO(response() * (4 * BATCH_ROWS))
    next(read_records(stream, "file"))
    assert stream.tell() < len(stream.getvalue()) / 2

import json
import unicodedata
from datetime import UTC, date, datetime
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES
from tests.pipeline.inputs.readers.kit import URL, column, only_row, parquet, read, sound_rows, zipped

MARCH = datetime(2024, 3, 1, tzinfo=UTC)


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


@pytest.mark.parametrize("write", [jsonl, parquet])
class TestBothFormats:
    def test_rows_are_numbered_and_normalised(self, write):
        texts = [unicodedata.normalize("NFD", "금리\r\n동결"), None, " ", "a\u2028b"]
        rows = sound_rows(write([{"text": text} for text in texts]))
        assert column(rows, "text") == ["금리\n동결", None, None, "a\u2028b"]
        assert column(rows, "unusable") == [None, "no_text", "no_text", None]
        assert column(rows, "source_offset") == [1, 2, 3, 4]

    @pytest.mark.parametrize(
        "values",
        [
            {"url": URL, "fetched_at": "2024-03-01T09:00:00+09:00"},
            {"url": f" {URL} ", "date": "2024-03-01"},
            {"metadata": {"url": URL, "date_download": "2024-03-01T00:00:00Z"}},
            {"URL": URL, "timestamp": "2024/03/01 00:00:00"},
            {"u": URL, "ts": "2024-03-01 00:00:00 UTC"},
            {"uri": URL, "Date": "2024. 3. 1."},
            {"permalink": URL, "date": "01.03.2024"},
            {"link": URL, "date": "2024년 3월 1일"},
            {"sourceUrl": URL, "crawled_at": "Fri, 01 Mar 2024 09:00:00 +0900"},
            {"url": "", "link": URL, "date": "March 1, 2024"},
            {"meta": {"url": URL, "timestamp": 20240301000000}},
            {"meta": json.dumps({"url": URL, "timestamp": 1709251200})},
            {"metadata": {"WARC-Target-URI": URL}, "date": 1709251200000},
        ],
    )
    def test_address_and_date_are_found_where_peers_put_them(self, write, values):
        row = only_row(write([{"text": "Rates held.", **values}]))
        assert (row["url"], row["fetched_at"]) == (URL, MARCH)

    def test_an_ambiguous_date_is_null(self, write):
        row = only_row(write([{"text": "Rates held.", "date": "01/02/2024", "url": 7}]))
        assert (row["url"], row["fetched_at"]) == (None, None)

    def test_a_column_that_means_something_else_is_no_address(self, write):
        row = only_row(write([{"text": "Rates held.", "u": "mg/dL", "link": "next", "date": 2024, "url": "N/A"}]))
        assert (row["url"], row["fetched_at"]) == (None, None)

    @pytest.mark.parametrize(("given", "source_id"), [(" 2019다1 ", "2019다1"), (0, "0"), (17.0, "17"), ("", None)])
    def test_a_row_keeps_its_id(self, write, given, source_id):
        assert only_row(write([{"text": "Rates held.", "id": given}]))["source_id"] == source_id

    def test_a_row_keeps_its_title_and_publication_date(self, write):
        row = only_row(write([{"text": "Be it enacted.", "Title": "Sales\nAct", "published_at": "1958-02-22"}]))
        assert (row["title"], row["published_at"]) == ("Sales Act", datetime(1958, 2, 22, tzinfo=UTC))

    def test_the_settings_name_the_columns_and_carry_others(self, write):
        case = {"where": URL, "court": "대법원", "year": 2019, "tags": ["tort"]}
        values = {"body": "Held.", "text": "no", "url": "https://no.example", "case": case, "on": "2024-03-01", "no": 7}
        names = {"text": "body", "url": "case.where", "date": "on", "id": "no"}
        carry = ["case.court", "case.year as decided", "case.tags", "absent"]
        row = only_row(write([values]), **names, carry=carry)
        assert [row[name] for name in ("text", "url", "fetched_at", "source_id")] == ["Held.", URL, MARCH, "7"]
        assert [row[name] for name in ("court", "decided", "tags", "absent")] == ["대법원", "2019", '["tort"]', None]

    @pytest.mark.parametrize("text_comes_first", [True, False])
    def test_a_row_past_the_limit_keeps_its_address_and_id(self, write, text_comes_first):
        text = {"text": 'He said "url": "no", ' * (MAX_RECORD_BYTES // 20)}
        identity = {"id": 7, "metadata": {"url": URL}}
        row = only_row(write([text | identity if text_comes_first else identity | text]))
        assert (row["unusable"], row["url"], row["source_id"]) == ("too_large", URL, "7")


@given(st.datetimes(datetime(1991, 1, 1), datetime(2099, 1, 1), timezones=st.just(UTC)))
def test_every_spelling_of_a_time_means_that_time(time):
    time = time.replace(microsecond=0)
    seconds = int(time.timestamp())
    layouts = ("%Y%m%d%H%M%S", "%Y/%m/%d %H:%M:%S", "%Y.%m.%d %H:%M:%S UTC", "%a, %d %b %Y %H:%M:%S GMT")
    spellings = [seconds, float(seconds), seconds * 1000, seconds * 10**6, *map(time.strftime, layouts)]
    rows = sound_rows(jsonl([{"text": "a", "date": spelling} for spelling in spellings]))
    assert set(column(rows, "fetched_at")) == {time}


def test_a_statute_of_400_000_words_is_read_even_with_every_letter_escaped():
    text = "금융소비자는 " * 400_000
    assert only_row(json.dumps({"text": text}).encode())["text"] == text


def test_files_that_were_joined_without_a_line_feed_lose_no_row():
    assert column(sound_rows(b'{"text": "a"}\xef\xbb\xbf{"text": "b"}\n{"text": "c"}'), "text") == ["a", "b", "c"]


def test_parquet_values_that_python_cannot_hold_cost_no_row():
    texts = pa.array([b"caf\xe9", b"fine"]).view(pa.string())
    meta = pa.array([[("url", URL)], []], pa.map_(pa.string(), pa.string()))
    rows = sound_rows(
        parquet(pa.table({"text": texts, "date": pa.array([2**62, 0], pa.timestamp("us")), "meta": meta}))
    )
    assert column(rows, "text") == ["caf\ufffd", "fine"]
    assert column(rows, "url") == [URL, None]
    assert rows[0]["fetched_at"] is None


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
        bytes.rstrip,
        zipped,
        lambda data: pa.compress(data, "zstd", asbytes=True),
    ],
    ids=["bom", "crlf", "blank lines", "no last line feed", "gzip", "zstd"],
)
def test_json_lines_as_people_save_them(save):
    assert column(sound_rows(save(jsonl([{"text": "금리"}, {"text": "café"}]))), "text") == ["금리", "café"]


def test_a_bad_line_is_named_and_costs_only_itself():
    legacy = '{"text": "금리"}'.encode("cp949")
    rows, damage = read(b"\n".join([b'{"text": "cut', b"[" * 100_000, legacy, rb'{"text": "\ud83d ok", "x": NaN}']))
    assert column(rows, "unusable") == ["bad_json", "bad_json", "not_utf8", None]
    assert rows[3]["text"] == "? ok"
    assert damage == [
        "line 1 is not a JSON object",
        "line 2 is not a JSON object",
        "line 3 is not UTF-8; save the file as UTF-8",
    ]


def test_a_line_past_the_limit_is_named_and_passed():
    rows = sound_rows(jsonl([{"text": "a" * MAX_RECORD_BYTES}, {"text": "b"}]))
    assert [(row["unusable"], row["text"]) for row in rows] == [("too_large", None), (None, "b")]


@pytest.mark.parametrize("kind", [pa.large_string(), pa.binary(), pa.dictionary(pa.int32(), pa.string())])
@pytest.mark.parametrize("when", [MARCH, date(2024, 3, 1)])
def test_parquet_column_types(kind, when):
    row = only_row(parquet(pa.table({"text": pa.array(["금리"]).cast(kind), "date": [when], "truncated": [True]})))
    assert (row["text"], row["fetched_at"], row["truncated"]) == ("금리", MARCH, True)


def test_a_corrupt_row_group_costs_only_itself():
    data = parquet([{"text": f"row {number}"} for number in range(1, 7)], row_group_size=2)
    start = pq.read_metadata(BytesIO(data)).row_group(1).column(0).dictionary_page_offset
    rows, damage = read(data[:start] + b"\xff" * 20 + data[start + 20 :])
    assert column(rows, "text") == ["row 1", "row 2", "row 5", "row 6"]
    assert column(rows, "source_offset") == [1, 2, 5, 6]
    assert damage == ["rows 3 to 4 are corrupt"]

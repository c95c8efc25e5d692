import json
import unicodedata
from datetime import UTC, date, datetime
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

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
        ],
    )
    def test_address_and_date_are_found_where_peers_put_them(self, write, values):
        row = only_row(write([{"text": "Rates held.", **values}]))
        assert (row["url"], row["fetched_at"]) == (URL, MARCH)

    def test_an_ambiguous_date_is_null(self, write):
        row = only_row(write([{"text": "Rates held.", "date": "01/02/2024", "url": 7}]))
        assert (row["url"], row["fetched_at"]) == (None, None)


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

import csv
import gzip
import io
import json
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.datasets import read_table
from lpdata.models.support.errors import InputError
from lpdata.models.support.text import normalise

ROWS = [
    {"text": 'Rates rose; so, "bonds" fell.', "label": "finance", "score": 2.5},
    {"text": "법원은 계약을 무효로 보았다.\n둘째 줄", "label": "law", "score": 3.0},
]
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def delimited(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return out.getvalue()


def save(folder, name, content):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


SAME = {
    "lines.jsonl": JSON_LINES,
    "windows.JSONL": "\ufeff" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "zipped.jsonl.gz": gzip.compress(JSON_LINES.encode(), mtime=0),
    "zipped.csv.zst": pa.compress(delimited().encode(), "zstd", asbytes=True),
    "array.json": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2),
    "from-jq.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "from-a-mac.jsonl": unicodedata.normalize("NFD", JSON_LINES),
    "json.txt": JSON_LINES,
    "plain.csv": delimited(),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "german-excel.csv": "\ufeffsep=;\r\n" + delimited(delimiter=";").replace("2.5", "2,5") + ";;\r\n",
    "titled.csv": "Labelled pages,,\n\n" + delimited().replace("text,label", " Text , LABEL"),
    "padded.csv": delimited().replace(",finance,", ", finance ,"),
    "joined.csv": delimited(ROWS[:1]) + "\ufeff" + delimited(ROWS[1:]),
    "pandas-index.csv": delimited([{"": number} | row for number, row in enumerate(ROWS)]),
    "tabs.tsv": delimited(delimiter="\t"),
    "excel-tabs.txt": delimited(delimiter="\t"),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    assert read_table([save(tmp_path, name, SAME[name])], ("text", "label"), ("score",)).to_pylist() == ROWS


WRONG = {
    "cp949.csv": (delimited().encode("cp949"), "line 3: not UTF-8"),
    "unquoted.csv": ("text,label\nfine,law\nrates rose, then fell,finance\n", "line 3: 3 cells under 2 headings"),
    "open-quote.csv": ('text,label\n"never closed,law\nnext,law\n', "line 2: a quoted cell does not end"),
    "no-header.csv": ("rates rose,finance\n", "no header line names text and label"),
    "twice.csv": ("text,label,label\na,b,c\n", "line 1: two columns are named label"),
    "total.csv": ('text,label\n"a\nb",law\nTotal\n', "line 4: the label is blank"),
    "case.csv": ("text,label\na,law\nb,Law\n", "line 3: the label 'Law' was spelled 'law' before"),
    "stop.csv": ("text,label\na,law\nb,law.\n", "line 3: the label 'law.' was spelled 'law' before"),
    "wide.csv": ("text,label\na,law\nb,ｌａｗ\n", "line 3: the label 'ｌａｗ' was spelled 'law' before"),
    "thousand.csv": ('text,label,score\na,law,"1,234"\n', "line 2: the score '1,234' is not a plain number"),
    "cut.jsonl": (JSON_LINES[:-20], "line 2: not valid JSON"),
    "renamed.jsonl": ('{"body": "a", "label": "law"}', "line 1: no text column, only body, label"),
    "many.json": ('[\n{"text": "a", "label": "x"},\n{"text": "b", "label": ["x"]}]', "line 3: the label must be one"),
    "strings.json": ('["a", "b"]', "line 1: expected an object"),
    "empty.jsonl": ("", "holds no documents"),
    "cut.jsonl.gz": (gzip.compress(JSON_LINES.encode(), mtime=0)[:-20], "cannot be read"),
    "pointer.parquet": ("version https://git-lfs.github.com/spec/v1\n", "cannot be read"),
    "book.xlsx": ("PK", "the name must give the format"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_doubtful_file_is_refused_with_its_place_and_cause(tmp_path, name):
    content, cause = WRONG[name]
    with pytest.raises(InputError) as error:
        read_table([save(tmp_path, name, content)], ("text", "label"), ("score",))
    assert name in str(error.value) and cause in str(error.value) and "\n" not in str(error.value)


def test_plain_text_has_a_document_on_each_line(tmp_path):
    table = read_table([save(tmp_path, "good.v2.txt", "one, two\r\n\r\nthree")], optional=("source", "label"))
    assert table.to_pydict() == {"text": ["one, two", "three"], "source": ["good.v2"] * 2, "label": [None] * 2}


def test_quotation_marks_are_text_in_an_unquoted_tsv(tmp_path):
    file = save(tmp_path, "raw.tsv", 'text\tlabel\n"No," it held.\tlaw\n"Open\tlaw\n')
    assert read_table([file])["text"].to_pylist() == ['"No," it held.', '"Open']


def test_what_python_writes_as_json_is_read(tmp_path):
    rows = [{"text": "cut \ud83d", "label": 1.0, "score": float("nan")}, {"text": None, "label": 2}]
    table = read_table([save(tmp_path, "a.json", json.dumps(rows))], optional=("label", "score"))
    assert table.to_pylist() == [{"text": "cut ?", "label": "1", "score": None}]


def test_every_column_of_files_that_differ(tmp_path):
    save(tmp_path, "a.jsonl", '{"text": "a", "id": 1, "choices": ["x"]}')
    save(tmp_path, "deeper/b.csv", "text,id\nb,two")
    for clutter in ("README.txt", "._a.jsonl", "~$b.csv", "notes.md"):
        save(tmp_path, clutter, b"\xff")
    table = read_table([tmp_path, tmp_path / "a.jsonl"], required=(), optional=None)
    assert table.to_pydict() == {"text": ["a", "b"], "id": ["1", "two"], "choices": [["x"], None], "source": ["a", "b"]}


def test_an_output_folder_is_read_as_its_corpus(tmp_path):
    save(tmp_path, "dumps/local/manifest.json", "{}")
    part = save(tmp_path, "corpus/language=ko/domain=law/dump=local/part.parquet", b"")
    pq.write_table(pa.table({"text": ["판결"], "words": [1]}), part)
    table = read_table([tmp_path], optional=("language", "domain"))
    assert table.to_pylist() == [{"text": "판결", "language": "ko", "domain": "law"}]


def test_missing_and_empty_paths(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_table([tmp_path / "absent.csv"])
    with pytest.raises(InputError, match="holds no"):
        read_table([tmp_path])


@given(st.lists(st.text(st.sampled_from('a가 ,;|\t"\n\u2028{'), max_size=12), min_size=1), st.sampled_from(",;\t|"))
def test_any_text_survives_a_spreadsheet(tmp_path, texts, delimiter):
    rows = [{"text": text + ".", "label": "law"} for text in texts]
    table = read_table([save(tmp_path, "any.csv", delimited(rows, delimiter=delimiter))], ("text", "label"))
    assert table["text"].to_pylist() == [normalise(row["text"]).strip() for row in rows]

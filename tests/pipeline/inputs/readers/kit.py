"""Archives written byte by byte, since a library would refuse to write the awkward ones."""

import gzip
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq

from lpdata.pipeline.inputs.readers import read_records
from lpdata.pipeline.inputs.settings import InputSettings

URL = "https://news.example/story"
HTML = "<p>기준금리는 그대로다.</p>".encode()


def record(kind, block, *fields, url=URL):
    head = ["WARC/1.0", f"WARC-Type: {kind}", "WARC-Date: 2024-05-20T08:00:00Z", f"WARC-Target-URI: {url}", *fields]
    return "\r\n".join([*head, f"Content-Length: {len(block)}", "", ""]).encode() + block + b"\r\n\r\n"


def response(body=HTML, headers=("Content-Type: text/html",), *, status="HTTP/1.1 200 OK", fields=(), url=URL):
    return record("response", "\r\n".join([status, *headers, "", ""]).encode() + body, *fields, url=url)


def zipped(data):
    return gzip.compress(data, 1, mtime=0)


def parquet(rows, **options):
    file = BytesIO()
    pq.write_table(pa.Table.from_pylist(rows) if isinstance(rows, list) else rows, file, **options)
    return file.getvalue()


def read(data, name="file", **settings):
    """Return the rows of a file, and its damage reports."""
    damage = []
    batches = read_records(BytesIO(data), name, damage.append, InputSettings(**settings))
    return [row for batch in batches for row in batch.to_pylist()], damage


def sound_rows(data, name="file", **settings):
    rows, damage = read(data, name, **settings)
    assert damage == []
    return rows


def only_row(data, name="file", **settings):
    [row] = sound_rows(data, name, **settings)
    return row


def column(rows, name):
    return [row[name] for row in rows]

"""Write pages as Common Crawl does: a request, a response and a metadata record for each."""

import json
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

FETCHED_AT = "2024-03-01T09:00:00Z"


@dataclass(frozen=True)
class Page:
    url: str
    body: str | bytes  # a string is written as UTF-8
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: Mapping[str, str] = field(default_factory=dict)
    cld2: str | None = None  # the language that the crawler found, if it said
    fetched_at: str = FETCHED_AT


def write_warc(path: Path, pages: Iterable[Page]) -> Path:
    """The same pages always give the same bytes. Records are compressed if the name ends in `.gz`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        _write(writer, "warcinfo", "", FETCHED_AT, b"software: lpdata\r\n", {"WARC-Filename": path.name})
        for page in pages:
            _write_page(writer, page)
    return path


def _write_page(writer: WARCWriter, page: Page) -> None:
    address = urlsplit(page.url)
    request = StatusAndHeaders(f"GET {address.path or '/'} HTTP/1.1", [("Host", address.netloc)], is_http_request=True)
    request_id = _write(writer, "request", page.url, page.fetched_at, b"", {}, request)

    body = page.body.encode() if isinstance(page.body, str) else page.body
    headers = {"Content-Type": page.content_type, "Content-Length": str(len(body)), **page.headers}
    response = StatusAndHeaders(f"{page.status} {HTTPStatus(page.status).phrase}", list(headers.items()), "HTTP/1.1")
    fields = {"WARC-Concurrent-To": request_id, "WARC-Identified-Payload-Type": page.content_type.partition(";")[0]}
    response_id = _write(writer, "response", page.url, page.fetched_at, body, fields, response)

    metadata = "fetchTimeMs: 100\r\n"
    if page.cld2:
        found = {"reliable": True, "text-bytes": len(body), "languages": [{"code": page.cld2, "text-covered": 0.99}]}
        metadata += f"languages-cld2: {json.dumps(found, separators=(',', ':'))}\r\n"
    _write(writer, "metadata", page.url, page.fetched_at, metadata.encode(), {"WARC-Concurrent-To": response_id})


def _write(
    writer: WARCWriter,
    kind: str,
    url: str,
    date: str,
    payload: bytes,
    fields: Mapping[str, str],
    http: StatusAndHeaders | None = None,
) -> str:
    """Returns the record's id."""
    record_id = f"<{uuid.uuid5(uuid.NAMESPACE_URL, f'{kind} {url} {date}').urn}>"
    record = writer.create_warc_record(
        url,
        kind,
        BytesIO(payload),
        len(payload),
        warc_content_type="" if http else "application/warc-fields",
        warc_headers_dict={"WARC-Type": kind, "WARC-Date": date, "WARC-Record-ID": record_id, **fields},
        http_headers=http,
    )
    writer.write_record(record)
    return record_id

"""Read the responses of a WARC file, or the texts of a WET file."""

import re
from collections.abc import Iterable, Iterator

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers import cld2, media
from lpdata.pipeline.inputs.readers.file import File
from lpdata.pipeline.inputs.readers.responses import parse_response
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, Row
from lpdata.pipeline.inputs.readers.times import parse_time
from lpdata.pipeline.inputs.readers.warc import RECORD_START, Record, split_records

_PAGE_RECORD = re.compile(rb"\nWARC-Type: *(?:request|response|conversion)", re.IGNORECASE)


def open_archive(file: File) -> Iterator[Row] | None:
    """An archive's first record may be damaged, but a document that merely quotes a record is no archive."""
    find_record = RECORD_START.match if file.document_type else RECORD_START.search
    if not find_record(file.head):
        return None
    if b'"Envelope":' in file.head and not _PAGE_RECORD.search(file.head):
        raise InputError(f"{file.name} is a WAT file, which holds no page text; use the WARC or WET file")
    return _rows(split_records(file.content, file.on_damage), file.name)


def _rows(records: Iterable[Record], name: str) -> Iterator[Row]:
    """Each response or conversion record gives a row, which waits for the metadata record that may follow it."""
    waiting = None
    for record in records:
        kind = record.fields["warc-type"].lower()
        if kind in ("response", "conversion"):
            if waiting:
                yield waiting
            waiting = _page(record, name) if kind == "response" else _text(record, name)
        elif kind == "metadata" and waiting and not waiting.cld2 and _url(record) == waiting.url:
            waiting = waiting._replace(cld2=cld2.from_metadata(record.block))
    if waiting:
        yield waiting


def _page(record: Record, name: str) -> Row:
    response = parse_response(record.block)
    row = Row(
        record.offset,
        name,
        _url(record),
        parse_time(record.fields.get("warc-date")),
        directives=response.directives(),
        truncated=_is_truncated(record) or response.is_cut,
    )
    identified_type = record.fields.get("warc-identified-payload-type", "")
    row = row.with_body(response.body, response.fields.get("content-type"), identified_type)
    if response.status != 200:
        return row._replace(payload=None, unusable="http_status")
    if not row.unusable and (record.is_too_large or len(response.body) > MAX_RECORD_BYTES):
        return row._replace(payload=None, unusable="too_large")
    if row.media_type == media.PDF and response.is_shorter_than_declared:
        return row._replace(truncated=True)
    return row


def _text(record: Record, name: str) -> Row:
    row = Row(
        record.offset,
        name,
        _url(record),
        parse_time(record.fields.get("warc-date")),
        media_type=media.PLAIN_TEXT,
        cld2=cld2.from_codes(record.fields.get("warc-identified-content-language", "").split(",")),
        truncated=_is_truncated(record),
    )
    if not record.fields.get("content-type", "text/plain").lower().startswith("text/plain"):
        return row._replace(media_type=None, unusable="no_text")
    if record.is_too_large:
        return row._replace(unusable="too_large")
    return row.with_text(str(record.block, "utf-8", "replace"))


def _url(record: Record) -> str | None:
    url = record.fields.get("warc-target-uri", "")
    if url.startswith("<") and url.endswith(">"):  # as WARC 1.0's grammar, and so Wget, has it
        url = url[1:-1]
    return url.replace(" ", "%20") or None


def _is_truncated(record: Record) -> bool:
    return "warc-truncated" in record.fields or "warc-segment-number" in record.fields

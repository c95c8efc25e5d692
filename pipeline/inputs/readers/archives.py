"""Rows from the records of a WARC or WET file."""

from collections.abc import Iterable, Iterator

from lpdata.pipeline.inputs.readers import cld2, media
from lpdata.pipeline.inputs.readers.responses import parse_response
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, Row, parse_time
from lpdata.pipeline.inputs.readers.warc import Record


def archive_rows(records: Iterable[Record]) -> Iterator[Row]:
    """A row for each response or conversion record. Each waits for the metadata record that may follow it."""
    waiting = None
    for record in records:
        kind = record.fields["warc-type"].lower()
        if kind in ("response", "conversion"):
            if waiting:
                yield waiting
            waiting = _page(record) if kind == "response" else _text(record)
        elif kind == "metadata" and waiting and not waiting.cld2 and _url(record) == waiting.url:
            waiting = waiting._replace(cld2=cld2.from_metadata(record.block))
    if waiting:
        yield waiting


def _page(record: Record) -> Row:
    response = parse_response(record.block)
    content_type = response.fields.get("content-type")
    identified_type = record.fields.get("warc-identified-payload-type", "")
    media_type = media.media_type(response.body, content_type or "", identified_type)
    is_cut = response.is_cut or (media_type == media.PDF and response.is_shorter_than_declared)
    unusable = None
    if response.status != 200:
        unusable = "http_status"
    elif media_type not in (media.HTML, media.PDF):
        unusable = "not_html"
    elif record.is_too_large or len(response.body) > MAX_RECORD_BYTES:
        unusable = "too_large"
    return Row(
        record.offset,
        _url(record),
        parse_time(record.fields.get("warc-date")),
        payload=None if unusable else response.body,
        media_type=media_type,
        content_type=content_type,
        directives=response.directives(),
        truncated=_is_truncated(record) or is_cut,
        unusable=unusable,
    )


def _text(record: Record) -> Row:
    row = Row(
        record.offset,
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

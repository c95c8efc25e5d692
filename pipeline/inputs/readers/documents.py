"""Read a file that is one document: a PDF, a page, plain text or Markdown."""

import re
import unicodedata
from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

from lpdata.pipeline.inputs.readers import media
from lpdata.pipeline.inputs.readers.file import File
from lpdata.pipeline.inputs.readers.rows import MAX_FILE_BYTES, MAX_RECORD_BYTES, Row

_MAX_TEXT_FILE_BYTES = 2 * MAX_RECORD_BYTES  # UTF-16 may shrink by half when it becomes UTF-8
_SNIFFED_CHARACTERS = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROL_SHARE = 0.02


def open_document(file: File) -> Iterator[Row] | None:
    return _rows(file) if file.document_type else None


def source_id_of(relative_name: str) -> str:
    return unicodedata.normalize("NFC", relative_name)  # macOS decomposes Korean names


def _rows(file: File) -> Iterator[Row]:
    is_text = file.document_type in (media.PLAIN_TEXT, media.MARKDOWN)
    limit = _MAX_TEXT_FILE_BYTES if is_text else MAX_FILE_BYTES
    body = file.content.peek(limit + 1)
    row = Row(
        0,
        file.name,
        media_type=file.document_type if is_text else media.media_type(body, file.document_type or ""),
        source_id=source_id_of(file.relative_name),
        truncated=file.content.gap is not None,
    )
    if file.content.gap:
        file.on_damage(file.content.gap.description)
    if len(body) > limit:
        yield row._replace(unusable="too_large")
    elif is_text or not body:
        yield row.with_text(_decode(bytes(body)))
    else:
        yield row._replace(payload=body)


def _decode(body: bytes) -> str | None:
    """Return None for a binary file. Lines that end in a bare carriage return get a line feed instead."""
    try:
        text = body.decode()  # as for pages, valid UTF-8 is taken as it is, whatever charset it mentions
    except UnicodeDecodeError:
        _, text = html_to_unicode(None, body)
    start = text[:_SNIFFED_CHARACTERS]
    if len(_CONTROL.findall(start)) > _MOST_CONTROL_SHARE * len(start):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")

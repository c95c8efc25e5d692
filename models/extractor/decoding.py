"""From an HTTP body to UTF-8."""

import re
from array import array

import pyarrow as pa
from w3lib.encoding import html_to_unicode

from lpdata.models.extractor.refusal import Refusal

_SNIFFED_BYTES = 2048
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_BINARY = re.compile(rb"\A%(?:PDF-|!PS)|[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_NOT_ASCII = bytes(range(0x80, 0x100))


def to_utf8(
    payload: bytes | memoryview, max_bytes: int, content_type: str | None = None, url: str | None = None
) -> bytes | memoryview:
    """The body may be cut short, and in any encoding. Valid UTF-8 is taken as it is, whatever its label."""
    if len(payload) > max_bytes:
        raise Refusal("too_large")
    html = payload if _is_utf8(payload) else _decode(bytes(payload), content_type, url)
    if not _MARKUP.search(html, 0, _SNIFFED_BYTES) and _BINARY.search(payload, 0, _SNIFFED_BYTES):
        raise Refusal("binary")
    return html


def _is_utf8(data: bytes | memoryview) -> bool:
    """Arrow checks without decoding, which is several times faster."""
    offsets = pa.py_buffer(array("q", (0, len(data))))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _decode(body: bytes, content_type: str | None, url: str | None) -> bytes:
    """The last word is read apart, since a character that the crawler cut in two would rule out the right encoding."""
    whole = body.rstrip(_NOT_ASCII)
    encoding, html = html_to_unicode(content_type, whole, url=url)
    return (html + body[len(whole) :].decode(encoding, "ignore")).encode(errors="replace")

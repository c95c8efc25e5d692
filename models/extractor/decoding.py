"""From an HTTP body to UTF-8."""

import re
from array import array

import pyarrow as pa

from models.extractor.refusal import Refusal

_SNIFFED_BYTES = 2048
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_BINARY = re.compile(rb"\A%(?:PDF-|!PS)|[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def to_utf8(payload: bytes | memoryview, max_bytes: int) -> bytes | memoryview:
    """The body may be compressed, and in any encoding. Labels are so often wrong that the bytes alone decide."""
    if len(payload) > max_bytes:
        raise Refusal("too_large")
    html = payload
    if not _is_utf8(payload):
        from trafilatura.utils import decode_file

        html = decode_file(bytes(payload), max_bytes).encode(errors="replace")
    if not _MARKUP.search(html, 0, _SNIFFED_BYTES) and _BINARY.search(payload, 0, _SNIFFED_BYTES):
        raise Refusal("binary")
    return html


def _is_utf8(data: bytes | memoryview) -> bool:
    offsets = pa.py_buffer(array("q", (0, len(data))))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True

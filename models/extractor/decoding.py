"""From an HTTP body to UTF-8."""

import re
from array import array
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
from w3lib.encoding import html_body_declared_encoding, html_encoding, read_bom, to_unicode

from models.extractor.refusal import Refusal

_SNIFFED_BYTES = 2048
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_BINARY = re.compile(rb"\A%(?:PDF-|!PS)|[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNREADABLE = "\ufffd"
_NOT_ASCII = re.compile(rb">[^<>\x80-\xff]*+[\x80-\xff][^<>]*+(?=<)")
_SAMPLED_RUNS = 30
_WESTERN = "cp1252"
_NOT_WESTERN = re.compile(rb"[\xa1-\xff]{8}")


def to_utf8(payload: bytes | memoryview, max_bytes: int) -> bytes | memoryview:
    """The body may be compressed, cut short, and in any encoding."""
    if len(payload) > max_bytes:
        raise Refusal("too_large")
    body = html = payload
    if not _is_utf8(payload):
        from trafilatura.utils import handle_compressed_file

        body = handle_compressed_file(bytes(payload), max_bytes)
        html = _decode(body).encode(errors="replace")
    if not _MARKUP.search(html, 0, _SNIFFED_BYTES) and _BINARY.search(body, 0, _SNIFFED_BYTES):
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


def _decode(body: bytes) -> str:
    """In the first encoding that fits most characters. A detector alone rules the right one out for one bad byte."""
    for encoding in filter(None, _encodings(body)):
        text = to_unicode(body, encoding).removesuffix(_UNREADABLE)  # the crawler may have cut the last character
        if text and 2 * text.count(_UNREADABLE) <= len(text) - len(text.encode("ascii", "ignore")):
            return text
    return to_unicode(body, _WESTERN)


def _encodings(body: bytes) -> Iterator[str | None]:
    """The bytes overrule a label of UTF-8 or Latin-1, which editors and servers add unasked."""
    yield read_bom(body)[0]
    yield "utf-8"
    label = html_body_declared_encoding(body)
    if not (label == _WESTERN and _NOT_WESTERN.search(body)):
        yield label
    sample = b" ".join(match[0] for match in islice(_NOT_ASCII.finditer(body), _SAMPLED_RUNS))
    yield html_encoding(None, sample)

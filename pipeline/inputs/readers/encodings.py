"""Undo the framing and the compression that HTTP puts around a body."""

import re
import zlib
from collections.abc import Callable
from functools import partial

import pyarrow as pa

_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LINE_END = re.compile(rb"\r?\n")
_LONGEST_CHUNK_LINE = 1024
_ZLIB_HEADER = re.compile(rb"\x78[\x01\x5e\x9c\xda]")
_ALREADY_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[!?a-zA-Z]|%PDF-)")
_STEP = 8 << 10  # a read that fails gives nothing, so each is small

Decoded = tuple[memoryview, bool]
"""The content, and whether it stops early."""


def dechunk(body: memoryview) -> Decoded:
    """Remove the chunk framing. Many crawlers keep the header but not the chunks."""
    joined = bytearray()
    at = 0
    while line := _CHUNK_SIZE.match(body, at, at + _LONGEST_CHUNK_LINE):
        end = line.end() + int(line[1], 16)
        if end == line.end():
            return memoryview(joined), False
        if end + 2 > len(body):
            return memoryview(joined + body[line.end() : end]), end > len(body)
        line_end = _LINE_END.match(body, end)
        if not line_end:
            break
        joined += body[line.end() : end]
        at = line_end.end()
    return (memoryview(joined), True) if at else (body, False)


def decompress(body: memoryview, content_encoding: str, limit: int) -> Decoded:
    """Stop soon after `limit` bytes. Many crawlers keep the header but store the body decompressed."""
    is_cut = False
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if coding not in _DECODERS or _ALREADY_PLAIN.match(body):
            continue
        content, stops_early = _DECODERS[coding](body, limit)
        if content:
            body = content
            is_cut |= stops_early
    return body, is_cut


def _inflate(body: memoryview, limit: int, window: int) -> Decoded:
    inflater = zlib.decompressobj(window)
    try:
        return memoryview(inflater.decompress(body, limit + 1)), not inflater.eof
    except zlib.error:
        return memoryview(b""), True


def _deflate(body: memoryview, limit: int) -> Decoded:
    """The standard asks for zlib's header, which some servers leave out."""
    return _inflate(body, limit, zlib.MAX_WBITS if _ZLIB_HEADER.match(body) else -zlib.MAX_WBITS)


def _through_arrow(body: memoryview, limit: int, codec: str) -> Decoded:
    content = bytearray()
    try:
        with pa.CompressedInputStream(pa.BufferReader(body), codec) as stream:
            while len(content) <= limit and (piece := stream.read(_STEP)):
                content += piece
    except OSError:
        return memoryview(content), True
    return memoryview(content), False


_gunzip = partial(_inflate, window=zlib.MAX_WBITS | 16)
_DECODERS: dict[str, Callable[[memoryview, int], Decoded]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _deflate,
    "br": partial(_through_arrow, codec="brotli"),
    "zstd": partial(_through_arrow, codec="zstd"),
}

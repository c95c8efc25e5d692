"""The HTTP response inside a WARC record."""

import re
from typing import NamedTuple

from lpdata.pipeline.inputs.readers.encodings import dechunk, decompress
from lpdata.pipeline.inputs.readers.headers import HEAD_END, MAX_HEAD_BYTES, Fields, field_reader
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES

DIRECTIVES = ("x-robots-tag", "tdm-reservation", "content-usage", "content-signal")

_STATUS = re.compile(rb"\s{0,8}HTTP/[\d.]{1,3} +(\d{3})\b", re.IGNORECASE)
_LENGTH = re.compile(r"[0-9]{1,18}")

_read_fields = field_reader("content-type", "content-length", "content-encoding", "transfer-encoding", *DIRECTIVES)


class Response(NamedTuple):
    status: int | None
    fields: Fields
    body: memoryview  # without framing or compression
    is_cut: bool = False

    @property
    def is_shorter_than_declared(self) -> bool:
        declared = self.fields.get("content-length", "")
        if "content-encoding" in self.fields or not _LENGTH.fullmatch(declared):
            return False
        return len(self.body) < int(declared)

    def directives(self) -> str | None:
        names = [name for name in DIRECTIVES if name in self.fields]
        lines = [f"{name}: {line}" for name in names for line in self.fields[name].split("\n") if line]
        return "\n".join(lines).lower() or None


def parse_response(block: memoryview) -> Response:
    while match := _STATUS.match(block):
        status = int(match[1])
        head = HEAD_END.search(block, match.end(), MAX_HEAD_BYTES)
        end = head.end() if head else len(block)
        if status >= 200:
            return _decoded(status, _read_fields(block[: min(end, MAX_HEAD_BYTES)]), block[end:])
        block = block[end:]  # it was an interim response, such as Early Hints
    return Response(None, {}, block)


def _decoded(status: int, fields: Fields, body: memoryview) -> Response:
    is_cut = False
    if "chunked" in fields.get("transfer-encoding", "").lower():
        body, is_cut = dechunk(body)
    if "content-encoding" in fields:
        body, stops_early = decompress(body, fields["content-encoding"], MAX_RECORD_BYTES)
        is_cut |= stops_early
    return Response(status, fields, body, is_cut)

"""The HTTP response inside a WARC record."""

import re
from typing import NamedTuple

from lpdata.pipeline.inputs.readers.headers import HEAD_END, MAX_HEAD_BYTES, Fields, field_reader

DIRECTIVES = ("x-robots-tag", "tdm-reservation")

_STATUS = re.compile(rb"\s{0,8}HTTP/[\d.]{1,3} +(\d{3})\b", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LINE_END = re.compile(rb"\r?\n")
_LONGEST_CHUNK_LINE = 1024
_HTML_TYPE = re.compile(r"text/html|application/xhtml\+xml", re.IGNORECASE)
_MARKUP = re.compile(rb"\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?\s*<")

_read_fields = field_reader("content-type", "content-encoding", "transfer-encoding", *DIRECTIVES)


class Response(NamedTuple):
    status: int | None
    fields: Fields
    body: memoryview
    is_cut: bool = False

    def is_html(self, identified_type: str) -> bool:
        """By the server's word or the crawler's; failing both, by the look of the body."""
        if types := self.fields.get("content-type", "") + identified_type:
            return bool(_HTML_TYPE.search(types))
        return "content-encoding" in self.fields or bool(_MARKUP.match(self.body))

    def directives(self) -> str | None:
        lines = [f"{name}: {line}" for name in DIRECTIVES for line in self.fields.get(name, "").split("\n") if line]
        return "\n".join(lines).lower() or None


def parse_response(block: memoryview) -> Response:
    while match := _STATUS.match(block):
        status = int(match[1])
        head = HEAD_END.search(block, match.end(), MAX_HEAD_BYTES)
        end = head.end() if head else len(block)
        if status < 200:  # an interim response, such as Early Hints
            block = block[end:]
            continue
        fields = _read_fields(block[: min(end, MAX_HEAD_BYTES)])
        if "chunked" in fields.get("transfer-encoding", "").lower():
            return Response(status, fields, *dechunk(block[end:]))
        return Response(status, fields, block[end:])
    return Response(None, {}, block)


def dechunk(body: memoryview) -> tuple[memoryview, bool]:
    """The body without its framing, and whether it stops early. Many crawlers keep the header but not the chunks."""
    joined = bytearray()
    at = 0
    while line := _CHUNK_SIZE.match(body, at, at + _LONGEST_CHUNK_LINE):
        end = line.end() + int(line[1], 16)
        if end == line.end():
            return memoryview(joined), False
        if end + 2 > len(body):
            return memoryview(joined + body[line.end() : end]), end > len(body)
        if not (line_end := _LINE_END.match(body, end)):
            break
        joined += body[line.end() : end]
        at = line_end.end()
    return (memoryview(joined), True) if at else (body, False)

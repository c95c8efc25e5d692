"""Read JSON Lines one line at a time, so that a bad line costs only itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from lpdata.models.support.files.cursor import Cursor

LINE_END = re.compile(rb"\n")

_DECODER = json.JSONDecoder(strict=False)  # orjson would refuse a lone surrogate, NaN or a bare tab
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
_EDGE_BYTES = 64 << 10
_SHORT_MEMBER = re.compile(r'[{,]\s*("[^"\\]{1,64}"\s*:\s*(?:"(?:[^"\\]|\\.){0,4096}"|-?\d{1,20}))(?=\s*[,}])')


class Line(NamedTuple):
    """This is one object of the file, or the reason why a line holds none."""

    number: int
    values: dict[str, Any]
    fault: Literal["bad_json", "not_utf8", "too_large"] | None = None
    cause: str = ""


def read_json_lines(content: Cursor, max_line_bytes: int) -> Iterator[Line]:
    """Blank lines are passed over. So is a line that a gap cuts, because the cursor reports the gap."""
    number = 0
    while content.has_more():
        number += 1
        end = content.search(LINE_END, max_line_bytes + 1)
        data = content.peek(end.end() if end else max_line_bytes + 1)
        if not end and len(data) > max_line_bytes:
            yield Line(number, _skip_long_line(content), "too_large", f"longer than {max_line_bytes >> 20} MiB")
            continue
        content.skip(len(data))
        is_cut = not end and content.gap is not None
        for line in parse_line(data, number):
            if not (line.fault and is_cut):
                yield line


def parse_line(data: bytes | memoryview, number: int = 1) -> Iterator[Line]:
    """A line holds several objects where files without a last line feed were joined."""
    try:
        text = str(data, "utf-8")
    except UnicodeDecodeError:
        yield Line(number, {}, "not_utf8", "not UTF-8; save the file again as UTF-8")
        return
    yield from parse_objects(text, number)


def parse_objects(text: str, number: int = 1) -> Iterator[Line]:
    """Parse objects that follow each other or stand in an array, up to the first fault. `number` is the first line."""
    counted_to = 0
    start = _after_separators(text, 0)
    if start == len(text) and text.count("[") != text.count("]"):
        yield Line(number, {}, "bad_json", "not valid JSON: a bracket has no partner")
    while start < len(text):
        number += text.count("\n", counted_to, start)
        counted_to = start
        try:
            values, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield _invalid(text, start, number, error)
            return
        if not isinstance(values, dict):
            yield Line(number, {}, "bad_json", 'expected an object such as {"text": "..."}')
            return
        yield Line(number, values)
        start = _after_separators(text, end)


def _after_separators(text: str, at: int) -> int:
    separators = _BETWEEN_OBJECTS.match(text, at)
    return separators.end() if separators else at


def _invalid(text: str, start: int, number: int, error: Exception) -> Line:
    if not isinstance(error, json.JSONDecodeError):
        return Line(number, {}, "bad_json", "not valid JSON: a value is nested too deeply or has too many digits")
    number += text.rstrip().count("\n", start, error.pos)
    return Line(number, {}, "bad_json", f"not valid JSON: {error.msg.removesuffix(' at')}")


def _skip_long_line(content: Cursor) -> dict[str, Any]:
    """Move past the line, and return the short values near its two ends, which say what document it was."""
    head = bytes(content.peek(_EDGE_BYTES))
    tail = b""
    while True:
        end = content.search(LINE_END, _EDGE_BYTES)
        piece = content.peek(end.end() if end else _EDGE_BYTES)
        tail = tail[-_EDGE_BYTES:] + piece
        content.skip(len(piece))
        if end or not piece:
            break
    values: dict[str, Any] = {}
    for member in _SHORT_MEMBER.findall((head + b"\n" + tail).decode(errors="replace")):
        with suppress(ValueError):
            values = _DECODER.decode(f"{{{member}}}") | values
    return values

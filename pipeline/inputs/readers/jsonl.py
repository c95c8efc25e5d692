"""Rows from JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from lpdata.pipeline.inputs.readers.cursor import Cursor
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, Row
from lpdata.pipeline.inputs.readers.tables import table_row

LINE_END = re.compile(rb"\n")

_BLANK = re.compile(rb"(?:\xef\xbb\xbf)?\s*")
_DAMAGE = {"bad_json": "is not a JSON object", "not_utf8": "is not UTF-8; save the file as UTF-8"}


def jsonl_rows(content: Cursor, on_damage: Callable[[str], None]) -> Iterator[Row]:
    """A row for each line that is not blank, numbered as the lines are."""
    number = 0
    while content.has_more():
        number += 1
        end = content.search(LINE_END, MAX_RECORD_BYTES + 1)
        line = content.peek(end.end() if end else MAX_RECORD_BYTES + 1)
        if not end and len(line) > MAX_RECORD_BYTES:
            content.skip_to(LINE_END)
            content.skip(1)
            yield Row(number, unusable="too_large")
            continue
        content.skip(len(line))
        row = _row(number, line)
        if row.unusable not in _DAMAGE:
            yield row
        elif not _BLANK.fullmatch(line) and (end or not content.gap):  # a line that a gap cuts is reported with it
            on_damage(f"line {number} {_DAMAGE[row.unusable]}")
            yield row


def _row(number: int, line: memoryview) -> Row:
    try:
        values = parse_object(str(line, "utf-8-sig"))
    except UnicodeDecodeError:
        return Row(number, unusable="not_utf8")
    return Row(number, unusable="bad_json") if values is None else table_row(number, values)


def parse_object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)  # orjson would refuse a lone surrogate, or NaN
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None

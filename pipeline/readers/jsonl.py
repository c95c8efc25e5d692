"""Rows from JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from pipeline.readers.cursor import Cursor
from pipeline.readers.rows import MAX_RECORD_BYTES, Row
from pipeline.readers.tables import table_row

LINE_END = re.compile(rb"\n")

_BLANK = re.compile(rb"(?:\xef\xbb\xbf)?\s*")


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
        if (values := parse_object(line)) is not None:
            yield table_row(number, values)
        elif not _BLANK.fullmatch(line) and (end or not content.gap):
            on_damage(f"line {number} is not a JSON object")
            yield Row(number, unusable="bad_json")


def parse_object(line: bytes | memoryview) -> dict[str, Any] | None:
    try:
        value = json.loads(str(line, "utf-8-sig", "replace"))  # orjson would refuse a lone surrogate, or NaN
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None

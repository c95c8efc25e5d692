"""The `Name: value` lines that open both a WARC record and an HTTP response."""

import re
from collections.abc import Callable

HEAD_END = re.compile(rb"\n\r?\n")
MAX_HEAD_BYTES = 256 << 10

Fields = dict[str, str]


def field_reader(*names: str) -> Callable[[memoryview], Fields]:
    """The reader gives the named fields alone, in lower case. Line feeds divide the values of a repeated field."""
    pattern = re.compile(rf"\n({'|'.join(names)})[ \t]*:(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.ASCII)

    def read(head: memoryview) -> Fields:
        values: dict[str, list[str]] = {}
        for name, value in pattern.findall(str(head, "utf-8", "replace")):
            values.setdefault(name.lower(), []).append(" ".join(map(str.strip, value.strip().split("\n"))))
        return {name: "\n".join(lines) for name, lines in values.items()}

    return read

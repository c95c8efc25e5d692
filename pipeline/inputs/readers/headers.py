"""The `Name: value` lines that open both a WARC record and an HTTP response."""

import re
from collections.abc import Callable

HEAD_END = re.compile(rb"\n\r?\n")
MAX_HEAD_BYTES = 256 << 10

_FOLD = re.compile(r"\n(?=[ \t])")

Fields = dict[str, str]


def field_reader(*names: str) -> Callable[[memoryview], Fields]:
    """The reader gives the named fields alone, in lower case. Line feeds divide the values of a repeated field."""
    pattern = re.compile(rf"\n({'|'.join(names)})[ \t]*:(.*)", re.IGNORECASE | re.ASCII)

    def read(head: memoryview) -> Fields:
        text = str(head, "utf-8", "replace")
        if "\n " in text or "\n\t" in text:
            text = _unfolded(text)
        found = pattern.findall(text)
        fields = {name.lower(): value.strip() for name, value in found}
        return fields if len(fields) == len(found) else _with_repeats(found)

    return read


def _unfolded(head: str) -> str:
    """A line that opens with white space continues the one before it."""
    return " ".join(part.strip(" \t\r") for part in _FOLD.split(head))


def _with_repeats(found: list[tuple[str, str]]) -> Fields:
    values: dict[str, list[str]] = {}
    for name, value in found:
        values.setdefault(name.lower(), []).append(value.strip())
    return {name: "\n".join(lines) for name, lines in values.items()}

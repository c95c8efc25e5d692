"""What a whole document says about a number, beyond the words next to it."""

import re
from bisect import bisect_right
from functools import cached_property

_TABLE = re.compile(rb"\n(\|.*)(?:\n\|.*)++")
_LONGEST_ROW = 4096
_STATE_CODES = (b"WAC", b"OAR")
_CITED_CHAPTER = re.compile(rb"(?:WAC|OAR) (\d{3}-\d{2,3})\b|hapter (\d{3}-\d{2,3})\b")


class Document:
    """Each fact is worked out when it is first needed, and for most documents that is never."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    def column_header(self, position: int) -> str:
        """Return the header, in lower case, of the pipe table's column that holds this byte, or an empty string."""
        earliest = max(position - _LONGEST_ROW, 0)
        row = self.content.rfind(b"\n", earliest, position) + 1
        if not row or not self.content.startswith(b"|", row):
            return ""
        starts, headers = self._tables
        table = bisect_right(starts, row) - 1
        if table < 0 or starts[table] == row:
            return ""
        column = self.content.count(b"|", row, position)
        return headers[table][column] if column < len(headers[table]) else ""

    @cached_property
    def cited_chapters(self) -> set[str]:
        """Washington and Oregon number their rules like telephones: WAC 246-341-0600 is in chapter 246-341."""
        if not any(code in self.content for code in _STATE_CODES):
            return set()
        return {b"".join(chapter).decode() for chapter in _CITED_CHAPTER.findall(self.content)}

    @cached_property
    def _tables(self) -> tuple[list[int], list[list[str]]]:
        """These are the first byte of each table, and the cells of its first row."""
        starts = []
        headers = []
        for table in _TABLE.finditer(b"\n" + self.content):
            starts.append(table.start())
            headers.append([cell.strip(" *:") for cell in table[1].decode().lower().split("|")])
        return starts, headers

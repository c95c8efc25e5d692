"""Split the content of a WARC or WET file into records, finding the next one after damage."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lpdata.models.support.files.cursor import Cursor
from lpdata.pipeline.inputs.readers.headers import HEAD_END, MAX_HEAD_BYTES, Fields, field_reader
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES

RECORD_START = re.compile(rb"WARC/\d\.\d\d?\r?\n")

_NOT_BLANK = re.compile(rb"[^\r\n]")
_RECORD_END = b"\r\n\r\n"
_LOOSE_END = re.compile(rb"[\r\n]*(?:WARC/\d\.\d|(?P<last>\Z))")
_LENGTH = re.compile(r"[0-9]{1,18}")

_read_fields = field_reader(
    "content-length",
    "content-type",
    "warc-type",
    "warc-date",
    "warc-target-uri",
    "warc-truncated",
    "warc-segment-number",
    "warc-identified-payload-type",
    "warc-identified-content-language",
)


class Record(NamedTuple):
    offset: int
    fields: Fields
    block: memoryview  # only its head, if the record is too large
    is_too_large: bool


def split_records(content: Cursor, on_damage: Callable[[str], None]) -> Iterator[Record]:
    is_lost = False
    while content.has_more():
        if not content.skip_to(RECORD_START if is_lost else _NOT_BLANK):
            is_lost = False
            continue
        offset = content.offset
        position = content.position
        if record := _take_record(content):
            is_lost = False
            yield record
            continue
        if not is_lost and not content.gap:
            on_damage(f"the record at byte {offset} is cut or corrupt")
        is_lost = True
        if content.position == position:  # what a cut record claims as its block holds the next ones
            content.skip(_next_candidate(content))


def _next_candidate(content: Cursor) -> int:
    """Only the last start in a bad head can be a record's. Trying each would take quadratic time."""
    head = content.search(HEAD_END, MAX_HEAD_BYTES)
    starts = RECORD_START.finditer(content.peek(head.end() if head else MAX_HEAD_BYTES), 1)
    return max((start.start() for start in starts), default=1)


def _take_record(content: Cursor) -> Record | None:
    offset = content.offset
    if not RECORD_START.match(content.peek(12)):
        return None
    head = content.search(HEAD_END, MAX_HEAD_BYTES)
    if not head:
        return None
    fields = _read_fields(content.peek(head.end()))
    if not _is_one_head(fields):
        return None
    length = int(fields["content-length"])
    end = head.end() + length
    if length > MAX_RECORD_BYTES:
        block = memoryview(bytes(content.peek(head.end() + MAX_HEAD_BYTES)[head.end() :]))
        return Record(offset, fields, block, True) if content.skip(end) and _ends_at(content, 0) else None
    if not _ends_at(content, end):
        return None
    record = content.peek(end + len(_RECORD_END))
    is_closed = record[end:] == _RECORD_END
    content.skip(len(record) if is_closed else end)  # bytes that were left over would be joined to the next record
    return Record(offset, fields, record[head.end() : end], False)


def _is_one_head(fields: Fields) -> bool:
    """A head that is cut runs into the next one, and so repeats its fields."""
    if "warc-type" not in fields:
        return False
    identity = fields["warc-type"] + fields.get("warc-date", "") + fields.get("warc-target-uri", "")
    return "\n" not in identity and bool(_LENGTH.fullmatch(fields.get("content-length", "")))


def _ends_at(content: Cursor, end: int) -> bool:
    """Say whether a block of the declared length is followed by what follows a record."""
    is_closed = content.peek(end + len(_RECORD_END))[end:] == _RECORD_END
    if is_closed and content.buffered == end + len(_RECORD_END):
        return True  # its gzip member ends here too, and looking beyond would copy the record
    ahead = content.peek(end + 32)
    match = _LOOSE_END.match(ahead, end) if len(ahead) >= end else None  # some writers miscount the blank lines
    if match:
        return is_closed or match["last"] is None or not content.gap
    return is_closed and not RECORD_START.search(ahead, 1, end)  # a cut record can end on a later one's blank line

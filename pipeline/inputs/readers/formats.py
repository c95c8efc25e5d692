"""Tell a file's format from its first bytes, and choose its reader."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers.archives import archive_rows
from lpdata.pipeline.inputs.readers.compression import GZIP_MAGIC, inflate_gzip, inflate_zstd
from lpdata.pipeline.inputs.readers.cursor import Cursor, Gap, Piece
from lpdata.pipeline.inputs.readers.jsonl import LINE_END, jsonl_rows, parse_object
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, Row
from lpdata.pipeline.inputs.readers.tables import no_text_column
from lpdata.pipeline.inputs.readers.warc import RECORD_START, split_records

_READ_BYTES = 256 << 10
_HEAD_BYTES = 256 << 10
_ZSTD_MAGICS = (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")  # a frame; the skippable frame that pzstd opens with
_PAGE_RECORD = re.compile(rb"\nWARC-Type: *(?:request|response|conversion)", re.IGNORECASE)
_FORMATS = "WARC, WET, JSON Lines or Parquet"

_FOREIGN = {
    rb"filedesc://": "is in the ARC format; convert it with `warcio recompress`",
    rb"PK\x03\x04": "is a zip archive; unpack it",
    rb"(?s:.{257})ustar *\x00": "is a tar archive; unpack it",
    rb"BZh[1-9]": "is compressed with bzip2; use gzip, zstd or no compression",
    rb"\xfd7zXZ": "is compressed with xz; use gzip, zstd or no compression",
    rb"\x5d\x2a\x4d\x18": "is zstd with a dictionary of its own; recompress it with gzip or plain zstd",
    rb"PAR1": "is Parquet inside a compressed file; unpack it",
    rb"\xff\xfe|\xfe\xff|\{\x00|\x00\{": "is UTF-16 or UTF-32 text; save it as UTF-8",
    rb"version https://git-lfs": "is a Git LFS pointer; fetch the data with `git lfs pull`",
}
_OTHER_TEXT = {
    b"<": f"is an HTML or XML page, perhaps an error from a server, not {_FORMATS}",
    b"[": "is a JSON array, not JSON Lines; write one object on each line",
    b"{": "is not JSON Lines: no line at its start is a whole JSON object",
}


def open_rows(stream: BinaryIO, name: str, on_damage: Callable[[str], None]) -> Iterator[Row]:
    """Checks the format at once; the rest of the file is read as the rows are."""
    file = Cursor(map(Piece, iter(partial(stream.read, _READ_BYTES), b"")))
    magic = bytes(file.peek(4))
    if magic == b"PAR1":
        from lpdata.pipeline.inputs.readers.parquet import open_parquet  # slow to import

        return open_parquet(stream, name, on_damage)
    content = file
    if magic in _ZSTD_MAGICS:
        content = Cursor(inflate_zstd(file), on_damage)
    elif magic.startswith(GZIP_MAGIC) or _is_gzip_with_lost_start(bytes(file.peek(_HEAD_BYTES))):
        content = Cursor(inflate_gzip(file), on_damage)
    return _open_content(content, name, on_damage)


def _open_content(content: Cursor, name: str, on_damage: Callable[[str], None]) -> Iterator[Row]:
    if not content.peek(1) and not content.gap:
        raise InputError(f"{name} is empty")
    while content.has_more():
        head = bytes(content.peek(_HEAD_BYTES))
        if cause := _foreign_format(head):
            raise InputError(f"{name} {cause}")
        if RECORD_START.search(head):
            if b'"Envelope":' in head and not _PAGE_RECORD.search(head):
                raise InputError(f"{name} is a WAT file, which holds no page text; use the WARC or WET file")
            return archive_rows(split_records(content, on_damage))
        if _is_jsonl(content, name):
            return jsonl_rows(content, on_damage)
        if not content.gap:
            first = head.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]
            raise InputError(f"{name} {_OTHER_TEXT.get(first, f'is not {_FORMATS}') if first else 'is empty'}")
        content.skip_to(RECORD_START)  # damage left too little to judge by, so look beyond it
    return iter(())


def _foreign_format(head: bytes) -> str | None:
    return next((cause for pattern, cause in _FOREIGN.items() if re.match(pattern, head)), None)


def _is_gzip_with_lost_start(head: bytes) -> bool:
    if GZIP_MAGIC not in head or _foreign_format(head) or RECORD_START.search(head):
        return False
    pieces = inflate_gzip(Cursor([Piece(head)]))
    return any(not isinstance(piece, Gap) and RECORD_START.match(piece.data) for piece in pieces)


def _is_jsonl(content: Cursor, name: str) -> bool:
    first_end = content.search(LINE_END, MAX_RECORD_BYTES)
    head = bytes(content.peek((first_end.end() if first_end else MAX_RECORD_BYTES) + _HEAD_BYTES))
    if head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"["):
        return False
    columns: dict[str, object] = {}
    for line in head.decode("utf-8-sig", "replace").split("\n"):
        columns |= parse_object(line) or {}
        if "text" in columns:
            return True
    if not first_end and len(head) > MAX_RECORD_BYTES:
        return head.startswith(b"{")
    if columns and not content.gap:
        raise no_text_column(name, columns)
    return False

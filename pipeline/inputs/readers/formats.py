"""Tell a file's format, and choose its reader."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import BinaryIO

from lpdata.models.support.errors import InputError
from lpdata.models.support.files.cursor import Cursor, Gap, Piece
from lpdata.pipeline.inputs.readers.archives import open_archive
from lpdata.pipeline.inputs.readers.compression import GZIP_MAGIC, inflate_gzip, inflate_zstd
from lpdata.pipeline.inputs.readers.documents import open_document
from lpdata.pipeline.inputs.readers.file import EmptyFileError, File
from lpdata.pipeline.inputs.readers.jsonl import open_jsonl
from lpdata.pipeline.inputs.readers.parquet import open_parquet
from lpdata.pipeline.inputs.readers.rows import Row
from lpdata.pipeline.inputs.readers.warc import RECORD_START
from lpdata.pipeline.inputs.settings import InputSettings

Format = Callable[[File], Iterator[Row] | None]
"""A format returns None for a file that is not its own, and otherwise reads no more than it must to check the file."""

FORMATS: Sequence[Format] = (
    open_parquet,
    open_archive,
    open_jsonl,
    open_document,
)

MAX_DAMAGE_REPORTS = 10

_READ_BYTES = 256 << 10
_HEAD_BYTES = 256 << 10
_ZSTD_MAGICS = (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")  # a frame; the skippable frame that pzstd opens with
_UNKNOWN = "is not WARC, WET, JSON Lines or Parquet, nor named .pdf, .html, .txt or .md; convert it or leave it out"

_FOREIGN = {
    rb"filedesc://": "is in the ARC format; convert it with `warcio recompress`",
    rb"PK\x03\x04": "is a zip archive or an office document; unpack it, or save it as PDF",
    rb"\xd0\xcf\x11\xe0": "is an office document, such as .doc or .hwp; save it as PDF",
    rb"(?s:.{257})ustar *\x00": "is a tar archive; unpack it",
    rb"BZh[1-9]": "is compressed with bzip2; use gzip, zstd or no compression",
    rb"\xfd7zXZ": "is compressed with xz; use gzip, zstd or no compression",
    rb"\x5d\x2a\x4d\x18": "is zstd with a dictionary of its own; recompress it with gzip or plain zstd",
    rb"\xff\xfe|\xfe\xff|\{\x00|\x00\{": "is UTF-16 or UTF-32 text; save it as UTF-8",
    rb"version https://git-lfs": "is a Git LFS pointer; fetch the data with `git lfs pull`",
}
_OTHER_TEXT = {
    b"<": "is an HTML or XML page, perhaps an error from a server; fetch it again, or name it .html if it is wanted",
    b"[": "is a JSON array, not JSON Lines; write one object on each line",
    b"{": "is not JSON Lines: no line at its start is a whole JSON object",
}


def open_rows(
    stream: BinaryIO, name: str, relative_name: str, settings: InputSettings, on_damage: Callable[[str], None]
) -> Iterator[Row]:
    """Check the format at once. The rest of the file is read as the rows are."""
    on_damage = _first_few(on_damage)
    stored = Cursor(map(Piece, iter(partial(stream.read, _READ_BYTES), b"")))
    content = _decompressed(stored, on_damage)
    head = bytes(content.peek(_HEAD_BYTES))
    file = File(name, relative_name, stream, content, head, content is not stored, settings, on_damage)
    while True:
        rows = _offer(file)
        if rows is not None:
            return rows
        if not content.gap:
            raise _refusal(file)
        content.skip_to(RECORD_START)  # damage left too little to judge by, so look beyond it
        if not content.has_more():
            return iter(())
        file = replace(file, head=bytes(content.peek(_HEAD_BYTES)))


def _first_few(on_damage: Callable[[str], None]) -> Callable[[str], None]:
    reports = count()

    def report(description: str) -> None:
        if next(reports) < MAX_DAMAGE_REPORTS:
            on_damage(description)

    return report


def _decompressed(stored: Cursor, on_damage: Callable[[str], None]) -> Cursor:
    head = bytes(stored.peek(_HEAD_BYTES))
    if head.startswith(_ZSTD_MAGICS):
        return Cursor(inflate_zstd(stored), on_damage)
    if head.startswith(GZIP_MAGIC) or _is_gzip_with_lost_start(head):
        return Cursor(inflate_gzip(stored), on_damage)
    return stored


def _offer(file: File) -> Iterator[Row] | None:
    """Offer the file to each format in turn."""
    cause = None if file.document_type else _foreign_format(file.head)
    if cause:
        raise InputError(f"{file.name} {cause}")
    opened = (open_format(file) for open_format in FORMATS)
    return next((rows for rows in opened if rows is not None), None)


def _refusal(file: File) -> InputError:
    if not file.opening and len(file.head) < _HEAD_BYTES:
        return EmptyFileError(file.name)
    return InputError(f"{file.name} {_OTHER_TEXT.get(file.opening, _UNKNOWN)}")


def _foreign_format(head: bytes) -> str | None:
    return next((cause for pattern, cause in _FOREIGN.items() if re.match(pattern, head)), None)


def _is_gzip_with_lost_start(head: bytes) -> bool:
    if head.startswith(b"PAR1") or GZIP_MAGIC not in head or _foreign_format(head) or RECORD_START.search(head):
        return False
    pieces = inflate_gzip(Cursor([Piece(head)]))
    return any(not isinstance(piece, Gap) and RECORD_START.match(piece.data) for piece in pieces)

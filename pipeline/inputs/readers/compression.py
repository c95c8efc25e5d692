"""The content of a plain, gzip or zstd file, with a gap wherever it is cut or corrupt."""

import re
from collections.abc import Generator, Iterator
from contextlib import suppress

import pyarrow as pa
from isal.igzip_lib import DECOMP_GZIP, IgzipDecompressor, IsalError

from lpdata.models.support.files.cursor import Cursor, Gap, Piece
from lpdata.models.support.files.guard import GuardedStream

GZIP_MAGIC = b"\x1f\x8b\x08"

_MEMBER_START = re.compile(GZIP_MAGIC + rb"[\x00-\x1f]")
_NOT_PADDING = re.compile(rb"[^\x00]")
_STEP = 128 << 10
_FINE_STEP = 64
_OUTPUT_STEP = 1 << 20
_HELD_BYTES = 6 << 20  # a member up to this size, as all of Common Crawl's are, is checked before it is used
_REREAD_BYTES = 16 << 20


def inflate_gzip(file: Cursor) -> Iterator[Piece | Gap]:
    """Yield the content of each member. After a bad one, the next is looked for from just past its first byte."""
    reread = 0
    while file.peek(1):
        start = file.position
        if file.peek(1)[0] == 0 and not file.skip_to(_NOT_PADDING):
            return
        if file.position == start and GZIP_MAGIC.startswith(file.peek(len(GZIP_MAGIC))):
            overrun = yield from _member(file)
            if not overrun:
                continue
            reread += overrun  # bounded, or a file made of false member headers would take quadratic time
            file.skip(1 if reread < _REREAD_BYTES + 16 * start else overrun)
        else:
            yield Gap(f"byte {start} does not start a gzip member")
        file.skip_to(_MEMBER_START)


def _member(file: Cursor) -> Generator[Piece | Gap, None, int]:
    """Move past a sound member and return 0, or return how far ahead of the cursor the member failed."""
    start = file.position
    member = _Inflater(file)
    held: list[bytes] = []
    size = 0
    offset: int | None = start
    try:
        for data in member.inflate(_STEP):
            if max(size, member.consumed) > _HELD_BYTES:
                yield Piece(b"".join(held), offset)
                member.release()
                held = []
                size = 0
                offset = None
            if data:
                held.append(data)
                size += len(data)
    except IsalError:  # type: ignore[misc]  # its stub declares an instance
        # The last piece is withheld, so that the record which ends a corrupt member never looks whole.
        yield Piece(b"".join((held if offset is None else _salvage(file))[:-1]), offset)
        yield Gap(f"the gzip member at byte {start} is corrupt")
        return max(member.consumed, 1)
    yield Piece(b"".join(held), offset)
    if not member.is_finished:
        yield Gap(f"the file ends inside the gzip member at byte {start}")
        return max(member.consumed, 1)
    member.release()
    return 0


def _salvage(file: Cursor) -> list[bytes]:
    """A step that fails gives no output, so go over the member again in small ones."""
    pieces: list[bytes] = []
    with suppress(IsalError):  # type: ignore[arg-type]
        pieces.extend(filter(None, _Inflater(file).inflate(_FINE_STEP)))
    return pieces


class _Inflater:
    """This inflates the member at the cursor, which stays where it is until `release`."""

    def __init__(self, file: Cursor) -> None:
        self.consumed = 0
        self.is_finished = False
        self._file = file

    def inflate(self, step: int) -> Iterator[bytes]:
        decompressor = IgzipDecompressor(DECOMP_GZIP)
        while not decompressor.eof:
            compressed = self._file.peek(self.consumed + step * decompressor.needs_input)[self.consumed :]
            if decompressor.needs_input and not compressed:
                return
            self.consumed += len(compressed)
            data = decompressor.decompress(compressed, _OUTPUT_STEP)
            self.consumed -= len(decompressor.unused_data)
            yield data
        self.is_finished = True

    def release(self) -> None:
        """Move the cursor up, short of the input that may yet prove to lie beyond the member."""
        done = self.consumed if self.is_finished else max(self.consumed - 2 * _STEP, 0)
        self._file.skip(done)
        self.consumed -= done


def inflate_zstd(file: Cursor) -> Iterator[Piece | Gap]:
    guard = GuardedStream(_Reader(file))
    with guard.catching_damage(), pa.CompressedInputStream(guard, "zstd") as content:
        while data := content.read(8 << 10):  # a read that fails gives nothing, so keep them small
            yield Piece(data)
    if guard.damage:
        yield Gap(f"the zstd data is cut or corrupt before byte {file.position}")


class _Reader:
    def __init__(self, file: Cursor) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        data = bytes(self._file.peek(size))
        self._file.skip(len(data))
        return data

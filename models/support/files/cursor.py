"""A forward-only window on a sequence of bytes that may have gaps."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

_SCAN_BYTES = 1 << 20
_LONGEST_MATCH = 64


class Piece(NamedTuple):
    data: bytes
    member_offset: int | None = None  # in the file, when `data` opens a gzip member


class Gap(NamedTuple):
    """Bytes are missing here."""

    description: str


class Cursor:
    """Every method but `has_more` treats a gap as the end, so no record is ever joined across one."""

    def __init__(self, pieces: Iterable[Piece | Gap], on_gap: Callable[[str], None] = lambda _: None) -> None:
        self.position = 0
        self.gap: Gap | None = None  # the one that ends the window, once it has been reached
        self._pieces = iter(pieces)
        self._on_gap = on_gap
        self._window = memoryview(b"")
        self._members: deque[tuple[int, int]] = deque()

    @property
    def offset(self) -> int:
        """A record that starts here has this offset: that of its gzip member if it opens one, else its position."""
        return self._members[0][1] if self._members and self._members[0][0] == self.position else self.position

    @property
    def buffered(self) -> int:
        return len(self._window)

    def has_more(self) -> bool:
        """Say whether any bytes are left, crossing and reporting the gaps that come before them."""
        while not self.peek(1):
            if not self.gap:
                return False
            self._on_gap(self.gap.description)
            self.gap = None
        return True

    def peek(self, size: int) -> memoryview:
        """Return the next `size` bytes, or as many as there are."""
        if len(self._window) < size:
            self._fill(max(size, 2 * len(self._window)))  # doubling keeps the copying linear
        return self._window[:size]

    def skip(self, size: int) -> bool:
        """Move on by `size` bytes, in constant memory. Return False if there were fewer."""
        while size and (self._window or self.peek(1)):
            step = min(size, len(self._window))
            self._window = self._window[step:]
            self.position += step
            size -= step
            while self._members and self._members[0][0] < self.position:
                self._members.popleft()
        return not size

    def search(self, pattern: re.Pattern[bytes], limit: int) -> re.Match[bytes] | None:
        """Find the first match in the next `limit` bytes, reading no further ahead than it must."""
        while not (match := pattern.search(self._window, 0, limit)):
            searched = len(self._window)
            if searched >= limit or len(self.peek(searched + 1)) == searched:
                break
        return match

    def skip_to(self, pattern: re.Pattern[bytes]) -> bool:
        """Move to the next match of a short pattern, or to the end if there is none."""
        while not (match := self.search(pattern, _SCAN_BYTES)):
            if len(self._window) < _SCAN_BYTES:
                self.skip(len(self._window))
                return False
            self.skip(_SCAN_BYTES - _LONGEST_MATCH)
        return self.skip(match.start())

    def _fill(self, size: int) -> None:
        parts: list[bytes | memoryview] = [self._window] if self._window else []
        held = len(self._window)
        while held < size and not self.gap:
            piece = next(self._pieces, None)
            if piece is None:
                break
            if isinstance(piece, Gap):
                self.gap = piece
            elif piece.data:
                if piece.member_offset is not None:
                    self._members.append((self.position + held, piece.member_offset))
                parts.append(piece.data)
                held += len(piece.data)
        if held > len(self._window):
            self._window = memoryview(b"".join(parts))  # joining a single piece copies nothing

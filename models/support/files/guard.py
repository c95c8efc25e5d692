"""Arrow raises `OSError` both for corrupt data and for a failed read. This tells the two apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from lpdata.models.support.errors import LpdataError


class GuardedStream:
    """A stream to hand to Arrow, which cannot close it."""

    closed = False

    def __init__(self, stream: Any) -> None:
        self.damage: str | None = None
        self._stream = stream
        self._failure: Exception | None = None

    @contextmanager
    def catching_damage(self) -> Iterator[None]:
        """Leave the block at corrupt data, with Arrow's words in `damage`. The stream's own errors pass."""
        self.damage = None
        try:
            yield
        except (OSError, pa.ArrowException, UnicodeDecodeError) as error:
            if self._failure:
                raise self._failure from self._failure.__cause__
            self.damage = str(error).partition("\n")[0] or type(error).__name__

    def read(self, size: int = -1) -> bytes:
        return self._call("read", size)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._call("seek", offset, whence)

    def tell(self) -> int:
        return self._call("tell")

    def close(self) -> None:
        """The stream belongs to the caller."""

    def _call(self, method: str, *arguments: int) -> Any:
        try:
            return getattr(self._stream, method)(*arguments)
        except (OSError, LpdataError) as error:
            self._failure = error
            raise

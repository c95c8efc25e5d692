"""A remote file as a seekable stream, over any protocol that has byte ranges."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

import urllib3

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.storage.addresses import redact
from lpdata.pipeline.storage.retry import TransientError, retry, root_cause
from lpdata.pipeline.storage.settings import StorageSettings

BUFFER_BYTES = 1 << 17
SMALL_BYTES = 1 << 20  # reading this much costs less than another request
WINDOW_GROWTH = 8


@dataclass
class Response:
    body: Any  # has `read` and `close`
    position: int  # in the file, of the body's next byte
    end: int | None
    size: int | None  # of the whole file; None if the server does not say
    version: str

    @classmethod
    def parse(cls, body: Any, headers: Mapping[str, str]) -> "Response":
        version = headers.get("etag") or headers.get("last-modified", "")
        if content_range := headers.get("content-range"):
            span, _, total = content_range.removeprefix("bytes ").partition("/")
            first, last = map(int, span.split("-"))
            return cls(body, first, last + 1, int(total) if total.isdigit() else None, version)
        size = int(headers["content-length"]) if "content-length" in headers else None
        return cls(body, 0, size, size, version)


Request = Callable[[str | None], Response]
"""A request makes one attempt at a GET with the given Range header."""


def changed(address: str) -> LpdataError:
    return LpdataError(f"{redact(address)} changed while it was being read; run the command again")


def open_download(
    address: str, request: Request, settings: StorageSettings, breaks: tuple[type[Exception], ...] = ()
) -> BinaryIO:
    """`breaks` are the errors, besides those of urllib3, that a body raises when its connection fails."""
    download = Download(address, request, settings, breaks)
    stream = io.BufferedReader(download, BUFFER_BYTES)
    if download.size is None or download.size > SMALL_BYTES:
        return stream
    with stream:
        return io.BufferedReader(io.BytesIO(stream.read()))


class Download(io.RawIOBase):
    """Reading from the start is one request. After a jump, ranges are as long as the read, and grow if it goes on."""

    def __init__(
        self, address: str, request: Request, settings: StorageSettings, breaks: tuple[type[Exception], ...]
    ) -> None:
        self._response: Response | None = None
        self._request = request
        self._breaks: tuple[type[Exception], ...] = (urllib3.exceptions.HTTPError, OSError, *breaks)
        self._address = address
        self._settings = settings
        self._position = 0
        self._window = range(0)  # the last range asked for
        self._response = retry(partial(request, None), "read", address, settings)
        self.size = self._response.size
        self._version = self._response.version
        self._streamed_to = 0  # how far the file has been read without a jump

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            while self.size is None:
                self.read(SMALL_BYTES)
            offset += self.size
        elif whence == io.SEEK_CUR:
            offset += self._position
        if offset < 0:
            raise OSError(f"cannot seek to {offset} in {redact(self._address)}")
        self._position = offset
        return offset

    def readinto(self, buffer: Any, /) -> int:
        if not len(buffer) or (self.size is not None and self._position >= self.size):
            return 0
        data = retry(partial(self._read, len(buffer)), "read", self._address, self._settings)
        buffer[: len(data)] = data
        if self._position <= self._streamed_to:
            self._streamed_to = self._position + len(data)
        self._position += len(data)
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(partial(self.read, SMALL_BYTES), b""))

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _read(self, wanted: int) -> bytes:
        response = self._response
        if not (response and self._reaches(response)):
            response = self._connect(wanted)
        try:
            while response.position < self._position and self._take(response, self._position - response.position):
                pass
            return self._take(response, wanted)
        except self._breaks as error:
            self._hang_up()
            raise TransientError(f"the download broke ({root_cause(error)})") from None

    def _take(self, response: Response, wanted: int) -> bytes:
        data: bytes = response.body.read(min(wanted, SMALL_BYTES))
        response.position += len(data)
        if not data:
            if response.end is not None:
                raise ConnectionError
            self.size = response.position
        return data

    def _reaches(self, response: Response) -> bool:
        near = 0 <= self._position - response.position <= SMALL_BYTES
        return near and (response.end is None or self._position < response.end)

    def _connect(self, wanted: int) -> Response:
        self._hang_up()
        start = self._position
        if start in (0, self._streamed_to):
            byte_range = f"bytes={start}-"
        else:
            grown = WINDOW_GROWTH * len(self._window) if start == self._window.stop else 0
            self._window = range(start, start + max(wanted + BUFFER_BYTES, grown))
            byte_range = f"bytes={start}-{self._window[-1]}"
        self._response = response = self._request(byte_range)
        resized = None not in (self.size, response.size) and response.size != self.size
        if resized or response.version != self._version or response.position > start:
            self._hang_up()
            raise changed(self._address)
        self.size = self.size or response.size
        return response

    def _hang_up(self) -> None:
        if self._response:
            self._response.body.close()
            self._response = None

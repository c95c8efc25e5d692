"""Cut URLs into hosts and paths. Every page's URL is cut several times, and a regular expression takes too long."""

import string

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.extractor.markup import COLON, SLASH, copy, is_letter, peek
from lpdata.models.support.text import Bytes, Offsets, Utf8, inlined, kernel

ByteSet = NDArray[np.bool_]

_AT, _OPEN_BRACKET, _CLOSE_BRACKET = b"@[]"
_BLANKS = " \t\n\f\r"


def _any_of(characters: str) -> ByteSet:
    return np.isin(np.arange(256), list(characters.encode()))


_PADDING = _any_of(f"{_BLANKS}<")
_SLASHES = _any_of("/")
_IN_SCHEME = _any_of(f"{string.ascii_letters}{string.digits}+.-")
_IN_AUTHORITY = ~_any_of("/?#")
_IN_HOST = ~_any_of(f"/?#:>{_BLANKS}")
_IN_BRACKETS = ~_any_of("]/")
_IN_PATH = ~_any_of("#")


def split_urls(urls: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """The parts are as they were written. A path has its query, but no leading slash and no fragment."""
    hosts, paths = _split(*Utf8.of(urls))
    return hosts.to_arrow(), paths.to_arrow()


@kernel
def _split(data: Bytes, bounds: Offsets) -> tuple[Utf8, Utf8]:
    hosts = Utf8(np.empty(bounds[-1] - bounds[0], np.uint8), np.zeros(len(bounds), np.int64))
    paths = Utf8(np.empty(bounds[-1] - bounds[0], np.uint8), np.zeros(len(bounds), np.int64))
    for row in range(len(bounds) - 1):
        url = data[bounds[row] : bounds[row + 1]]
        host_start = _after_user(url, _after_scheme(url, _skip(url, 0, _PADDING)))
        host_end = _host_end(url, host_start)
        path_start = _skip(url, _skip(url, host_end, _IN_AUTHORITY), _SLASHES)
        path_end = _skip(url, path_start, _IN_PATH)
        hosts.offsets[row + 1] = copy(hosts.data, hosts.offsets[row], url, host_start, host_end)
        paths.offsets[row + 1] = copy(paths.data, paths.offsets[row], url, path_start, path_end)
    return hosts, paths


@inlined
def _after_scheme(url: Bytes, start: int) -> int:
    """The scheme counts only with its two slashes, which may also stand alone."""
    slashes = start
    if is_letter(peek(url, start)):
        colon = _skip(url, start, _IN_SCHEME)
        if peek(url, colon) == COLON:
            slashes = colon + 1
    return slashes + 2 if peek(url, slashes) == SLASH and peek(url, slashes + 1) == SLASH else start


@inlined
def _after_user(url: Bytes, start: int) -> int:
    after = start
    for at in range(start, _skip(url, start, _IN_AUTHORITY)):
        if url[at] == _AT:
            after = at + 1
    return after


@inlined
def _host_end(url: Bytes, start: int) -> int:
    """An IPv6 address stands in brackets."""
    if peek(url, start) == _OPEN_BRACKET:
        bracket = _skip(url, start, _IN_BRACKETS)
        if peek(url, bracket) == _CLOSE_BRACKET:
            return bracket + 1
    return _skip(url, start, _IN_HOST)


@inlined
def _skip(url: Bytes, at: int, skipped: ByteSet) -> int:
    while at < len(url) and skipped[url[at]]:
        at += 1
    return at

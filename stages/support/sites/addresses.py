"""A set of domains and URL prefixes, held as sorted 64-bit hashes."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import NO_WORD, Bytes, Hashes, Offsets, Utf8, extend_hash, kernel, mix
from lpdata.stages.base import Mask
from lpdata.stages.support.sites.names import is_shared
from lpdata.stages.support.sites.parts import UrlParts, without_www

_HOST = r"^(?:(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:.]+\]|localhost)$"
_TOP_LEVEL_DOMAIN = r"^\*?\.[A-Za-z]{2,}$"
_EMAIL = r"^[^/]*@"
_DOT, _SLASH, _QUESTION_MARK, _AMPERSAND = b"./?&"


@dataclass(frozen=True)
class AddressList:
    """`example.com` covers that domain and its subdomains. `example.com/a` covers that page and those below it
    (`/a/b`, `/a?b`, but not `/ab`) on that host alone. Scheme, port, fragment and `www.` make no difference."""

    keys: Hashes

    @classmethod
    def of(cls, entries: Iterable[str]) -> "AddressList":
        written = pa.array(list(entries), pa.string())
        keys, valid = entry_keys(written)
        if not valid.all():
            raise InputError(f"{written[int(valid.argmin())].as_py()!r} is neither a domain nor a URL")
        return cls(np.sort(keys))

    @classmethod
    def load(cls, file: Path) -> "AddressList":
        """The file is mapped into memory, so that the workers of a machine share one copy."""
        return cls(np.load(file, mmap_mode="r"))

    def save(self, file: Path) -> None:
        with file.open("wb") as stream:
            np.save(stream, self.keys)

    def matches(self, urls: pa.Array) -> Mask:
        return self.covers(*covering_keys(UrlParts.of(urls)))

    def covers(self, keys: Hashes, offsets: Offsets) -> Mask:
        """Do what `matches` does, from the result of `covering_keys`, which several lists can share."""
        if not len(self.keys):
            return np.zeros(len(offsets) - 1, bool)
        listed = self.keys[np.searchsorted(self.keys[:-1], keys)] == keys
        return np.logical_or.reduceat(listed, offsets[:-1])


def entry_keys(entries: pa.StringArray) -> tuple[Hashes, Mask]:
    """Return the key of each entry of a list, and whether the entry is an address at all."""
    written, paths = UrlParts.of(entries)
    written = pc.ascii_ltrim(written, "*.")
    hosts = without_www(written)
    keys, offsets, domain_ends = _covering_keys(*Utf8.of(hosts), *Utf8.of(paths))
    is_domain = _mask(pc.equal(paths, ""))
    # `www.gov.uk` is one site, while `gov.uk` is thousands.
    had_www = np.flatnonzero(is_domain & _mask(pc.not_equal(written, hosts)))
    is_domain[had_www] = [not is_shared(host) for host in hosts.take(had_www).to_pylist()]
    valid = _mask(pc.match_substring_regex(hosts, _HOST)) | _mask(pc.match_substring_regex(entries, _TOP_LEVEL_DOMAIN))
    valid &= ~_mask(pc.match_substring_regex(entries, _EMAIL))  # which would be read as a user at a host
    return keys[np.where(is_domain, domain_ends, offsets[1:]) - 1], valid


def covering_keys(urls: UrlParts) -> tuple[Hashes, Offsets]:
    """The keys of all entries that would cover URL `i` are those from `offsets[i]` to `offsets[i + 1]`."""
    keys, offsets, _ = _covering_keys(*Utf8.of(without_www(urls.hosts)), *Utf8.of(urls.paths))
    return keys, offsets


def _mask(flags: pa.BooleanArray) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False, writable=True)


@kernel
def _covering_keys(
    hosts: Bytes, host_bounds: Offsets, paths: Bytes, path_bounds: Offsets
) -> tuple[Hashes, Offsets, NDArray[np.int64]]:
    """For a.b/c/d, give the hashes of b and a.b, which are the domains, and then of a.b/, a.b/c and a.b/c/d."""
    urls = len(host_bounds) - 1
    keys = np.empty(host_bounds[-1] - host_bounds[0] + path_bounds[-1] - path_bounds[0] + 3 * urls, np.uint64)
    offsets = np.zeros(urls + 1, np.int64)
    domain_ends = np.empty(urls, np.int64)
    count = 0
    for url in range(urls):
        state = NO_WORD
        for at in range(host_bounds[url + 1] - 1, host_bounds[url] - 1, -1):
            if hosts[at] == _DOT:
                keys[count] = mix(state)
                count += 1
            state = extend_hash(state, hosts[at])
        keys[count] = mix(state)
        domain_ends[url] = count + 1
        state = extend_hash(state, _SLASH)
        keys[count + 1] = mix(state)
        count += 2
        divider = _SLASH
        for at in range(path_bounds[url], path_bounds[url + 1]):
            if paths[at] == divider or paths[at] == _QUESTION_MARK:
                keys[count] = mix(state)
                count += 1
            if paths[at] == _QUESTION_MARK:
                divider = _AMPERSAND
            state = extend_hash(state, paths[at])
        keys[count] = mix(state)
        count += 1
        offsets[url + 1] = count
    return keys[:count], offsets, domain_ends

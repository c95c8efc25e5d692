"""One spelling for the many ways to write an address."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

import idna
import pyarrow as pa
import pyarrow.compute as pc

_URL = (
    r"^[\s<]*(?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//)?(?:[^/?#]*@)?"
    r"(?P<host>\[[^\]/]*\]|[^/?#:\s>]*)[^/?#]*/*(?P<path>[^#]*)"
)
_LONGEST_HOST = 253


class UrlParts(NamedTuple):
    """Neither part is ever null: what is missing is empty. Scheme, user, port and fragment are left out."""

    hosts: pa.StringArray  # lower-case Punycode
    paths: pa.StringArray  # with the query, percent-decoded, and without a slash at either end

    @classmethod
    def of(cls, urls: pa.Array) -> "UrlParts":
        hosts, paths = pc.extract_regex(urls.cast(pa.string()).fill_null(""), _URL).flatten()
        hosts = _rewrite(hosts, pc.match_substring_regex(hosts, r"[^\x00-\x24\x26-\x7f]"), _punycode)
        paths = pc.ascii_rtrim(paths, "/?&> \t\r\n")
        paths = _rewrite(paths, pc.match_substring(paths, "%"), unquote)
        return cls(pc.ascii_trim(pc.ascii_lower(hosts), "."), paths)


def without_www(hosts: pa.StringArray) -> pa.StringArray:
    return _rewrite(hosts, pc.starts_with(hosts, "www."), lambda host: host[4:] if "." in host[4:] else host)


def unicode_host(host: str) -> str:
    """The host as its readers see it."""
    try:
        return idna.decode(host) if "xn--" in host else host
    except UnicodeError:
        return host


def _punycode(host: str) -> str:
    """Not `idna.encode`, which refuses hosts that browsers accept, such as those with an emoji or an underscore."""
    labels = unicodedata.normalize("NFKC", unquote(host[-9 * _LONGEST_HOST :])).lower().replace("。", ".").split(".")
    return ".".join(label if label.isascii() else f"xn--{label[:63].encode('punycode').decode()}" for label in labels)


def _rewrite(values: pa.StringArray, chosen: pa.BooleanArray, change: Callable[[str], str]) -> pa.StringArray:
    changed = [change(value) for value in values.filter(chosen).to_pylist()]
    return pc.replace_with_mask(values, chosen, pa.array(changed, pa.string())) if changed else values

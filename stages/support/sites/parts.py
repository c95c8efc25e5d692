"""The one normaliser of URLs: it gives one spelling to the many ways of writing an address."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

import idna
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.support.sites.splitting import split_urls

_LONGEST_HOST = 253
_ESCAPED_OR_NOT_ASCII = r"[^\x00-\x24\x26-\x7f]"
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # as the error handler `surrogateescape` writes it


class UrlParts(NamedTuple):
    """Neither part is ever null: what is missing is empty. Scheme, user, port and fragment are left out."""

    hosts: pa.StringArray  # lower-case Punycode
    paths: pa.StringArray  # with the query, with UTF-8 escapes decoded, and without a slash at either end

    @classmethod
    def of(cls, urls: pa.Array) -> "UrlParts":
        hosts, paths = split_urls(urls.cast(pa.string()))
        hosts = rewrite(hosts, pc.match_substring_regex(hosts, _ESCAPED_OR_NOT_ASCII), _punycode)
        paths = pc.ascii_rtrim(paths, "/?&> \t\r\n")
        paths = rewrite(paths, pc.match_substring(paths, "%"), _decode_escapes)
        return cls(pc.ascii_trim(pc.ascii_lower(hosts), "."), paths)


def page_names(urls: pa.Array) -> pa.StringArray:
    """Give each page the one name that all spellings of its address share, such as `example.com/a?b=1`.

    An identifier that is no web address, such as `doi:10.1000/182`, is its own name. Stored ids derive from these
    names, so they must not change.
    """
    urls = urls.cast(pa.string())
    hosts, paths = UrlParts.of(urls)
    hosts = without_www(hosts)
    names = pc.if_else(pc.equal(paths, ""), hosts, pc.binary_join_element_wise(hosts, paths, "/"))
    is_web_address = pc.or_(pc.match_substring(hosts, "."), pc.match_substring(urls, "//"))
    return pc.if_else(is_web_address, names, pc.utf8_trim_whitespace(urls))


def without_www(hosts: pa.StringArray) -> pa.StringArray:
    return rewrite(hosts, pc.starts_with(hosts, "www."), lambda host: host[4:] if "." in host[4:] else host)


def unicode_host(host: str) -> str:
    """Write a host as its readers see it, and not in Punycode."""
    try:
        return idna.decode(host) if "xn--" in host else host
    except UnicodeError:
        return host


def _decode_escapes(path: str) -> str:
    """Bytes that are not UTF-8, as in an EUC-KR address, stay escaped, so that such addresses stay distinct."""
    decoded = unquote(path, errors="surrogateescape")
    return _UNDECODED_BYTE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", decoded)


def _punycode(host: str) -> str:
    """`idna.encode` would refuse hosts that browsers accept, such as those with an emoji or an underscore."""
    decoded = _decode_escapes(host[-9 * _LONGEST_HOST :])  # an escaped character takes up to nine
    labels = unicodedata.normalize("NFKC", decoded).lower().replace("。", ".").split(".")
    return ".".join(label if label.isascii() else f"xn--{label[:63].encode('punycode').decode()}" for label in labels)


def rewrite(values: pa.StringArray, chosen: pa.BooleanArray, change: Callable[[str], str]) -> pa.StringArray:
    """Pass only the chosen values through Python, which is slow."""
    changed = [change(value) for value in values.filter(chosen).to_pylist()]
    return pc.replace_with_mask(values, chosen, pa.array(changed, pa.string())) if changed else values

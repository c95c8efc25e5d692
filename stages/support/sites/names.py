"""The site of a page: the unit that has one publisher and one template."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import pyarrow as pa

from lpdata.stages.support.sites.parts import UrlParts, without_www

if TYPE_CHECKING:
    from tldextract import TLDExtract

# Platforms that give each publisher a subdomain, and that the Public Suffix List leaves out.
_BY_SUBDOMAIN = """
    tistory.com egloos.com blog.me modoo.at imweb.me cafe24.com postype.com
    wordpress.com tumblr.com substack.com medium.com weebly.com typepad.com livejournal.com squarespace.com
    ghost.io beehiiv.com blogs.com edublogs.org over-blog.com jimdofree.com fandom.com
"""
# Platforms that give each publisher a folder, with the pattern that finds its name in a path.
_NAVER_BLOG = re.compile(r"(?:[^?]*\?(?:.*&)?blogId=)?([\w-]+)(?:[/?&]|$)")
_FIRST_FOLDER = re.compile(r"(@?[\w-]+)(?:[/?]|$)")
_BY_PATH = {
    "blog.naver.com": _NAVER_BLOG,
    "cafe.naver.com": _FIRST_FOLDER,
    "blog.daum.net": _FIRST_FOLDER,
    "cafe.daum.net": _FIRST_FOLDER,
    "brunch.co.kr": _FIRST_FOLDER,
    "velog.io": _FIRST_FOLDER,
    "medium.com": re.compile(r"(@[\w.-]+)"),
    "sites.google.com": re.compile(r"((?:site|view)/[\w-]+)"),
}


def sites_of(urls: pa.Array) -> pa.StringArray:
    """A URL's site is its registered domain in Punycode, its publisher's part of a platform, or null without a host."""
    hosts, paths = UrlParts.of(urls)
    return pa.array(map(_site, without_www(hosts).to_pylist(), paths.to_pylist()), pa.string(), size=len(urls))


def is_shared(host: str) -> bool:
    """Tell whether the host's subdomains belong to different publishers, as with `gov.uk` or `tistory.com`."""
    return not _suffix_list()(host).domain


def _site(host: str, path: str) -> str | None:
    platform = host.removeprefix("m.")
    if platform in _BY_PATH and (publisher := _BY_PATH[platform].match(path)):
        return f"{platform}/{publisher[1].lower()}"
    return _registered_domain(host) or None


@lru_cache(maxsize=1 << 14)
def _registered_domain(host: str) -> str:
    parts = _suffix_list()(host)
    if parts.suffix:
        return parts.top_domain_under_public_suffix or host
    return f"{parts.subdomain.rpartition('.')[2]}.{parts.domain}" if parts.subdomain else host  # an unlisted suffix


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(
        cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True, extra_suffixes=_BY_SUBDOMAIN.split()
    )

"""Take passwords and e-mail addresses out of URLs."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.support.sites.parts import rewrite

FILE_EXTENSIONS = "png|jpe?g|gif|svg|webp|avif|ico|js|css|json|xml|pdf|txt|html?|php|aspx?|jsp"
"""A name such as `logo@2x.png` ends in one of these, and an e-mail address does not."""


def _escaped(codes: str) -> str:
    """A URL that stands in the query of another is escaped a second time."""
    return f"%(?:25)?(?:{codes})"


_ANY_ESCAPE = _escaped("[0-9a-f]{2}")
_AT = f"(?:[@＠]|{_escaped('40')})"
_DOT = rf"(?:\.|{_escaped('2e')})"
_LETTER = f"(?:[a-z0-9À-ɏ_-]|{_escaped('2d|5f')}|%c[3-5]%[89ab][0-9a-f])"
_MAILBOX = f"{_LETTER}(?:{_LETTER}|{_DOT}|[+']|{_escaped('2b|27')}){{0,63}}+"
_SCALE_OR_VERSION = r"\d(?:\.\d+)?x\b|v?\d+\.\d"  # logo@2x.min.png, jquery@3.7.1-rc.min.js
_DOMAIN = rf"(?!{_SCALE_OR_VERSION})(?:{_LETTER}{{1,63}}+{_DOT}){{1,6}}(?!(?:{FILE_EXTENSIONS})\b)[a-z]{{2,24}}+"
_SECRET_KEY = (
    r"[\w.\[\]-]{0,40}?(?:pass_?(?:word|wd|phrase|code)|pwd|secret|api[_-]?key|(?:access|auth|refresh)[_-]?token)"
    r"(?:[_-]?(?:\d|confirm(?:ation)?))?(?:\]|%5d)?|(?:(?:user|login|admin|member|mb)[_-]?)?(?:pw|pass)"
)

_FLAGS = re.IGNORECASE | re.ASCII
_SUSPECT = "(?i)[@＠]|%(?:25)?40|pass|pw|secret|key|token"
_USER = re.compile(r"(?:(?<=://)|(?<=^//)|^(?!mailto:)(?=[^/?#@]*:))[^/?#]*@(?!/)", _FLAGS)
_ESCAPED_USER = re.compile(r"(?<=%3a%2f%2f)(?:(?!%2f|%3f)[^/?#&])*%40", _FLAGS)
_SECRET = re.compile(rf"([?&;#](?:{_SECRET_KEY})=)[^&#]+", _FLAGS)
_ESCAPED_SECRET = re.compile(rf"({_escaped('3f|26')}(?:{_SECRET_KEY}){_escaped('3d')})(?:(?!%26)[^&#])+", _FLAGS)
# An escape or a handle such as /@jo@social.example is passed over whole, so that no address starts inside it.
_EMAIL = re.compile(f"(?P<address>{_MAILBOX}{_AT}{_DOMAIN})|/@{_MAILBOX}|{_ANY_ESCAPE}", _FLAGS)


def mask_urls(urls: pa.Array) -> pa.StringArray:
    """Remove `user:password@`, and write [EMAIL] and [PASSWORD] for e-mail addresses and for secrets in a query.

    Any other URL stays as it is, and so does one that was masked before.
    """
    urls = urls.cast(pa.string())
    return rewrite(urls, pc.match_substring_regex(urls, _SUSPECT).fill_null(False), _mask_url)


def _mask_url(url: str) -> str:
    for user in (_USER, _ESCAPED_USER):
        url = user.sub("", url)
    for secret in (_SECRET, _ESCAPED_SECRET):
        url = secret.sub(r"\1[PASSWORD]", url)
    return _EMAIL.sub(lambda found: "[EMAIL]" if found["address"] else found[0], url)

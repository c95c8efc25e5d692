"""When two URLs name one page."""

import re
from urllib.parse import unquote

_ADDRESS = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://)?(?:www\.)?([^/?#]*)([^#]*)", re.IGNORECASE)


def page_name(url: str) -> str:
    """The same with or without the scheme, `www.`, a fragment, a last slash or percent-encoding.

    Stored ids derive from it, so it must never change.
    """
    parts = _ADDRESS.match(url)
    assert parts  # every part of the pattern may be empty
    return unquote(parts[1].lower() + parts[2]).rstrip().rstrip("/")

"""An address is a string: an absolute local path, `s3://bucket/key` or `http(s)://...`."""

import os
import re
from urllib.parse import unquote

from lpdata.models.support.errors import InputError

SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://")
# The second branch is a password with a slash in it, as AWS secrets have: what follows its colon is no port.
USER_INFO = re.compile(r"[^/?#]*@|[^/?#:\[]*:(?!\d*(?:[/?#]|$)).*@")


def is_local(address: str) -> bool:
    return not SCHEME.match(address)


def is_http(address: str) -> bool:
    return address.startswith(("http://", "https://"))


def join(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}"


def absolute(address: str) -> str:
    """Turn what a user typed into an address."""
    if not address:
        raise InputError("a path is empty")
    match = SCHEME.match(address)
    if not match:
        return os.path.abspath(os.path.expanduser(address))  # noqa: PTH100, PTH111  pathlib keeps "..", or follows links
    scheme = match[1].lower()
    rest = address[match.end() :]
    if scheme == "file" and rest.startswith(("/", "localhost/")):
        return absolute(unquote(rest.removeprefix("localhost")))
    if scheme in ("s3", "s3a") and USER_INFO.match(rest):
        raise InputError(f"{redact(address)}: give S3 credentials in the environment or ~/.aws, not in the address")
    if scheme in ("s3", "s3a") and re.match(r"[\w.-]+(/|$)", rest):
        return f"s3://{rest.rstrip('/')}"
    if scheme in ("http", "https") and re.match(r"[^/?#]", rest):
        return f"{scheme}://{rest if '?' in rest else rest.rstrip('/')}"
    raise InputError(f"{redact(address)} is not a local path, an s3://bucket/key or an http(s):// address")


def redact(address: str) -> str:
    """Return the address without user info or query, fit for a log or a manifest."""
    match = SCHEME.match(address)
    if not match:
        return address
    rest = address[match.end() :]
    if user_info := USER_INFO.match(rest):
        rest = rest[user_info.end() :]
    if match[1].lower() not in ("s3", "s3a"):  # in a key, ? and # are ordinary characters
        rest = rest.partition("?")[0].partition("#")[0]
    return match[0] + rest

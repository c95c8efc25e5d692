"""Read-only files over HTTP and HTTPS."""

import errno
from functools import partial
from http import HTTPStatus
from http.client import responses as status_names
from typing import BinaryIO

import requests

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.storage.addresses import redact
from lpdata.pipeline.storage.backend import Entry, user_agent
from lpdata.pipeline.storage.download import Response, changed, open_download
from lpdata.pipeline.storage.retry import RateLimit, ThrottledError, TransientError, retry, root_cause
from lpdata.pipeline.storage.settings import StorageSettings


class Web:
    def __init__(self, settings: StorageSettings, workers: int) -> None:
        self._settings = settings
        self._rate = RateLimit(settings.requests_per_second, workers)
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": user_agent(), "Accept-Encoding": "identity"})

    def stat(self, address: str) -> Entry | None:
        """Ask with GET, since a signed address is not valid for HEAD. The size is 0 if the server gives none."""
        try:
            response = retry(partial(self._get, address, None), "read", address, self._settings)
        except FileNotFoundError:
            return None
        response.body.close()
        return Entry(address, response.size or 0, response.version)

    def open(self, address: str) -> BinaryIO:
        return open_download(address, partial(self._get, address), self._settings)

    def _get(self, address: str, byte_range: str | None) -> Response:
        self._rate.wait()
        headers = {"Range": byte_range} if byte_range else {}
        try:
            reply = self._session.get(address, headers=headers, stream=True, timeout=self._settings.timeout_seconds)
        except (requests.ConnectionError, requests.Timeout) as error:
            cause = root_cause(error)
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                raise LpdataError(f"cannot read {redact(address)}: {cause}") from None
            raise TransientError(cause) from None
        except (requests.RequestException, ValueError) as error:
            raise InputError(f"cannot read {redact(address)}: {type(error).__name__}") from None
        if reply.status_code in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
            return Response.parse(reply.raw, reply.headers)
        reply.close()
        raise _failure(address, reply.status_code, reply.headers.get("Retry-After", ""))


def _failure(address: str, status: int, retry_after: str) -> Exception:
    cause = f"HTTP {status} {status_names.get(status, '')}".strip()
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return FileNotFoundError(errno.ENOENT, cause, redact(address))
    if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        return changed(address)
    # Common Crawl answers 403 to too many requests. To an address with credentials, it means that they are wrong.
    rate_limited = status == HTTPStatus.FORBIDDEN and address == redact(address)
    if rate_limited or status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        return ThrottledError(cause, int(retry_after) if retry_after.isdecimal() else 0)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        return TransientError(cause)
    return LpdataError(f"cannot read {redact(address)}: {cause}")

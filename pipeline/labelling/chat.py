"""Put one question to a model behind an OpenAI-compatible endpoint."""

from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from urllib.parse import urlsplit

import requests

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.storage import StorageSettings, is_http, redact
from lpdata.pipeline.storage.retry import ThrottledError, TransientError, retry, root_cause

_ROUTE = "/chat/completions"
_ABOUT_THE_DOCUMENT = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)
_QUOTED_CHARACTERS = 200


class RefusedError(Exception):
    """The endpoint will not take this document, as when a content filter stops it. It may take others."""


@dataclass(frozen=True)
class Chat:
    endpoint: str
    model: str
    temperature: float
    timeout_seconds: float
    patience: StorageSettings
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        if not is_http(self.endpoint):
            raise InputError("the endpoint must be an http:// or https:// address, such as http://localhost:8000/v1")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError(
                "the API key holds a line break or another character that no key has; check OPENAI_API_KEY"
            )

    def ask(self, instructions: str, document: str) -> str:
        return retry(partial(self._post, instructions, document), "ask", self.endpoint, self.patience)

    def _post(self, instructions: str, document: str) -> str:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": document}]
        try:
            base = urlsplit(self.endpoint)
            reply = requests.post(
                base._replace(path=base.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE).geturl(),
                json={"model": self.model, "messages": messages, "temperature": self.temperature},
                headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                timeout=self.timeout_seconds,
                allow_redirects=False,  # documents go only where the user said
            )
        except ValueError:
            raise InputError(f"the endpoint {redact(self.endpoint)} is not a valid address; check --endpoint") from None
        except requests.RequestException as error:
            raise TransientError(root_cause(error)) from None
        if reply.status_code != HTTPStatus.OK:
            raise self._failure(reply)
        try:
            return str(reply.json()["choices"][0]["message"].get("content") or "")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise RefusedError(f"not a chat completion: {self._quote(reply)}") from None

    def _failure(self, reply: requests.Response) -> Exception:
        status = reply.status_code
        wait = reply.headers.get("Retry-After", "")
        cause = f"HTTP {status} {self._quote(reply)}".strip()
        if status in _ABOUT_THE_DOCUMENT:
            return RefusedError(cause)
        if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            return ThrottledError(cause, int(wait) if wait.isdecimal() else 0)
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
            return TransientError(cause)
        return LpdataError(f"{redact(self.endpoint)} answered {cause}; check --endpoint, --model and OPENAI_API_KEY")

    def _quote(self, reply: requests.Response) -> str:
        """Some servers repeat a wrong key in their complaint."""
        text = reply.text.replace(self.key, "[key]") if self.key else reply.text
        return "".join(filter(str.isprintable, " ".join(text.split())[:_QUOTED_CHARACTERS]))

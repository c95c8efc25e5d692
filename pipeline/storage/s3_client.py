"""Requests to S3: one client, one retry policy, and errors in the project's terms."""

import errno
from functools import partial
from http import HTTPStatus
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.storage.download import changed
from lpdata.pipeline.storage.retry import RateLimit, ThrottledError, TransientError, retry, root_cause
from lpdata.pipeline.storage.settings import StorageSettings

COMMON_CRAWL = "commoncrawl"
CONNECTIONS = 32
BREAKS = (exceptions.ConnectionError, exceptions.HTTPClientError, exceptions.IncompleteReadError)
TRANSIENT_CODES = {"RequestTimeout", "ConditionalRequestConflict", "OperationAborted", "InternalError", "BadDigest"}


def split(address: str) -> tuple[str, str]:
    bucket, _, key = address.removeprefix("s3://").partition("/")
    return bucket, key


def locate(address: str) -> dict[str, str]:
    bucket, key = split(address)
    return {"Bucket": bucket, "Key": key}


class S3Client:
    """A missing key raises FileNotFoundError, and a failed condition FileExistsError."""

    def __init__(self, settings: StorageSettings, workers: int) -> None:
        self.settings = settings
        self._rate = RateLimit(settings.requests_per_second, workers)
        config = Config(
            retries={"total_max_attempts": 1},  # `retry` does it, by time and not by count
            connect_timeout=settings.timeout_seconds,
            read_timeout=settings.timeout_seconds,
            max_pool_connections=CONNECTIONS,
        )
        try:
            self._client = boto3.Session().client("s3", endpoint_url=settings.endpoint_url, config=config)
        except exceptions.BotoCoreError as error:
            raise InputError(f"cannot use S3: {_one_line(error)}") from None
        except ValueError:
            raise InputError("cannot use S3: its endpoint is not a valid http(s):// address") from None

    def call(self, action: str, address: str, operation: str, **arguments: Any) -> Any:
        """Make the request, patiently. `action` and `address` word the error."""
        return retry(partial(self.attempt, action, address, operation, **arguments), action, address, self.settings)

    def attempt(self, action: str, address: str, operation: str, **arguments: Any) -> Any:
        if split(address)[0] == COMMON_CRAWL:
            self._rate.wait()
        try:
            return getattr(self._client, operation)(**arguments)
        except exceptions.ClientError as error:
            raise _failure(action, address, error.response) from None
        except (*BREAKS, exceptions.CredentialRetrievalError) as error:
            cause = root_cause(error)
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                raise LpdataError(f"cannot {action} {address}: {cause}") from None
            raise TransientError(f"no answer from S3 ({cause})") from None
        except exceptions.NoCredentialsError:
            advice = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
            raise LpdataError(f"cannot {action} {address}: found no AWS credentials; {advice}") from None
        except exceptions.BotoCoreError as error:
            raise LpdataError(f"cannot {action} {address}: {_one_line(error)}") from None


def _failure(action: str, address: str, response: Any) -> Exception:
    """Leaves out the server's message, which can quote the request's credentials."""
    status, code = response["ResponseMetadata"]["HTTPStatusCode"], response["Error"].get("Code", "")
    if not code or code.isdigit():  # the answer to HEAD has no body to give a code
        code = "AccessDenied" if status == HTTPStatus.FORBIDDEN else "an error"
    cause = f"S3 answered {code} (HTTP {status})"
    if code == "NoSuchBucket":
        return InputError(f"cannot {action} {address}: the bucket does not exist")
    if status == HTTPStatus.NOT_FOUND:
        return FileNotFoundError(errno.ENOENT, "No such key", address)
    if status == HTTPStatus.PRECONDITION_FAILED:
        return FileExistsError(errno.EEXIST, "Another writer was first", address)
    if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        return changed(address)
    if status == HTTPStatus.INSUFFICIENT_STORAGE:
        return LpdataError(f"cannot {action} {address}: the server's disk is full ({code})")
    rate_limited = code == "AccessDenied" and action == "read" and split(address)[0] == COMMON_CRAWL
    if rate_limited or status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        return ThrottledError(cause)
    if code in TRANSIENT_CODES or (status >= HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.NOT_IMPLEMENTED):
        return TransientError(cause)
    return LpdataError(f"cannot {action} {address}: {cause}")


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())

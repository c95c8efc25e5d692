"""Requests to S3: one client, one retry policy, and errors in the project's terms."""

import base64
import errno
import hashlib
import os
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any

import boto3
from botocore import exceptions
from botocore.awsrequest import AWSRequest
from botocore.config import Config

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.storage.backend import user_agent
from lpdata.pipeline.storage.download import changed
from lpdata.pipeline.storage.retry import RateLimit, ThrottledError, TransientError, retry, root_cause
from lpdata.pipeline.storage.settings import StorageSettings

COMMON_CRAWL = "commoncrawl"
CONNECTIONS = 32
ROLE_LOOKUPS = 4
BREAKS = (exceptions.ConnectionError, exceptions.HTTPClientError, exceptions.IncompleteReadError)
TRANSIENT_CODES = {"RequestTimeout", "ConditionalRequestConflict", "OperationAborted", "InternalError", "BadDigest"}


def split(address: str) -> tuple[str, str]:
    bucket, _, key = address.removeprefix("s3://").partition("/")
    return bucket, key


def locate(address: str) -> dict[str, str]:
    bucket, key = split(address)
    return {"Bucket": bucket, "Key": key}


class DeniedError(LpdataError):
    """The credentials are valid, but the policy does not allow the request."""


class S3Client:
    """A missing key raises FileNotFoundError, and a failed condition FileExistsError."""

    def __init__(self, settings: StorageSettings, workers: int) -> None:
        self.settings = settings
        self._rate = RateLimit(settings.requests_per_second, workers)
        self._client = _connect(settings)
        self._missed_lookups = 0

    def call(self, action: str, address: str, operation: str, **arguments: Any) -> Any:
        """Make the request, patiently. `action` and `address` word the error."""
        return retry(partial(self.attempt, action, address, operation, **arguments), action, address, self.settings)

    def attempt(self, action: str, address: str, operation: str, **arguments: Any) -> Any:
        try:
            return self._request(action, address, operation, **arguments)
        except DeniedError:
            if operation in ("head_object", "get_object") and self._is_missing(arguments["Bucket"], arguments["Key"]):
                raise FileNotFoundError(errno.ENOENT, "No such key", address) from None
            raise

    def _is_missing(self, bucket: str, key: str) -> bool:
        """Under a policy that is limited to a prefix, S3 answers 403 for a missing key, and only a listing can tell.

        The second listing is for the prefix itself, whose name without the slash lies outside the policy.
        """
        for prefix in (key, f"{key}/"):
            with suppress(LpdataError):  # then the first refusal stands
                arguments = {"Bucket": bucket, "Prefix": prefix, "MaxKeys": 1}
                page = self._request("list", f"s3://{bucket}/{prefix}", "list_objects_v2", **arguments)
                return all(item["Key"] != key for item in page.get("Contents", ()))
        return False

    def _request(self, action: str, address: str, operation: str, **arguments: Any) -> Any:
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
            raise self._look_up_again(action, address) from None
        except exceptions.BotoCoreError as error:
            raise LpdataError(f"cannot {action} {address}: {_one_line(error)}") from None

    def _look_up_again(self, action: str, address: str) -> Exception:
        """A client asks for the machine's role once, for a second, which fails when many workers start together."""
        self._client = _connect(self.settings)
        self._missed_lookups += 1
        may_have_role = os.environ.get("AWS_EC2_METADATA_DISABLED", "").lower() != "true"
        if may_have_role and self._missed_lookups % ROLE_LOOKUPS:
            return TransientError("found no AWS credentials")
        advice = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
        return LpdataError(f"cannot {action} {address}: found no AWS credentials; {advice}")


def _connect(settings: StorageSettings) -> Any:
    config = Config(
        retries={"total_max_attempts": 1},  # `retry` does it, by time and not by count
        connect_timeout=settings.timeout_seconds,
        read_timeout=settings.timeout_seconds,
        max_pool_connections=CONNECTIONS,
        user_agent_extra=user_agent(),
    )
    try:
        client = boto3.Session().client("s3", endpoint_url=settings.endpoint_url, config=config)
    except exceptions.BotoCoreError as error:
        raise InputError(f"cannot use S3: {_one_line(error)}") from None
    except ValueError:
        raise InputError("cannot use S3: its endpoint is not a valid http(s):// address") from None
    client.meta.events.register("before-sign.s3.DeleteObjects", _add_content_md5)
    return client


def _add_content_md5(request: AWSRequest, **_: Any) -> None:
    """boto3 stopped sending this header in 1.36, but older MinIO, OVH and CubeFS refuse to delete without it."""
    if "Content-MD5" not in request.headers:
        digest = hashlib.md5(request.body, usedforsecurity=False).digest()
        request.headers["Content-MD5"] = base64.b64encode(digest).decode()


def _failure(action: str, address: str, response: Any) -> Exception:
    """The error leaves out the server's message, which can quote the request's credentials."""
    status = response["ResponseMetadata"]["HTTPStatusCode"]
    code = response["Error"].get("Code", "")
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
    if code == "AccessDenied":
        return DeniedError(f"cannot {action} {address}: {cause}; check the credentials and the bucket's policy")
    return LpdataError(f"cannot {action} {address}: {cause}")


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())

"""A stream into an S3 object: one PUT if it is small, a multipart upload if not."""

import io
import secrets
from contextlib import suppress
from typing import Any

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.storage.retry import TransientError
from lpdata.pipeline.storage.s3_client import S3Client, locate

PART_BYTES = 16 << 20  # S3 takes 10,000 parts, so a file can have 156 GiB


class Upload(io.BufferedIOBase):
    """It holds at most one part in memory. Closing it does nothing to the object: `commit` or `abort` does."""

    def __init__(self, client: S3Client, address: str) -> None:
        self._client = client
        self._address = address
        self._pending = bytearray()
        self._written = 0
        self._upload_id: str | None = None
        self._parts: list[dict[str, Any]] = []
        self._metadata = {"writer": secrets.token_hex(16)}

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._written

    def write(self, data: Any, /) -> int:
        if self.closed:
            raise ValueError("write to a closed file")
        whole = memoryview(data).cast("B")
        rest = whole
        while len(self._pending) + len(rest) > PART_BYTES:
            room = PART_BYTES - len(self._pending)
            self._pending += rest[:room]
            rest = rest[room:]
            self._send_part()
        self._pending += rest
        self._written += len(whole)
        return len(whole)

    def commit(self, overwrite: bool) -> None:
        condition = {} if overwrite else {"IfNoneMatch": "*"}
        try:
            if self._upload_id is None:
                self._call("put_object", Body=self._pending, Metadata=self._metadata, **condition)
            else:
                self._send_part()
                parts = {"Parts": self._parts}
                self._call("complete_multipart_upload", UploadId=self._upload_id, MultipartUpload=parts, **condition)
        except (FileExistsError, FileNotFoundError) as error:
            # A request that succeeded, but whose answer was lost, fails in these ways when it is repeated.
            if not self._is_stored():
                raise error if isinstance(error, FileExistsError) else self._cancelled() from None
        self._upload_id = None

    def abort(self) -> None:
        """Try only once: the cause may be an outage, and `delete_folder` clears what is left."""
        if self._upload_id is not None:
            arguments = locate(self._address) | {"UploadId": self._upload_id}
            with suppress(TransientError, LpdataError, FileNotFoundError):
                self._client.attempt("write", self._address, "abort_multipart_upload", **arguments)

    def _send_part(self) -> None:
        if self._upload_id is None:
            started = self._call("create_multipart_upload", Metadata=self._metadata, ChecksumAlgorithm="CRC32")
            self._upload_id = started["UploadId"]
        part = {"PartNumber": len(self._parts) + 1}
        try:
            sent = self._call(
                "upload_part", UploadId=self._upload_id, Body=self._pending, ChecksumAlgorithm="CRC32", **part
            )
        except FileNotFoundError:
            raise self._cancelled() from None
        self._parts.append(part | {name: sent[name] for name in ("ETag", "ChecksumCRC32") if name in sent})
        self._pending = bytearray()

    def _is_stored(self) -> bool:
        try:
            stored = self._call("head_object")["Metadata"]
        except FileNotFoundError:
            return False
        return self._metadata["writer"] in stored.values()

    def _cancelled(self) -> LpdataError:
        return LpdataError(f"cannot write {self._address}: its upload was cancelled on the server")

    def _call(self, operation: str, **arguments: Any) -> Any:
        return self._client.call("write", self._address, operation, **locate(self._address), **arguments)

"""S3, and servers that speak its protocol."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any, BinaryIO, cast

from boto3.s3.transfer import TransferConfig

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.storage.addresses import join
from lpdata.pipeline.storage.backend import LOCK_NAME, Children, Entry, Lock
from lpdata.pipeline.storage.download import Response, open_download
from lpdata.pipeline.storage.lease import Lease
from lpdata.pipeline.storage.s3_client import BREAKS, S3Client, locate, split
from lpdata.pipeline.storage.settings import StorageSettings
from lpdata.pipeline.storage.upload import Upload

COPY = TransferConfig(multipart_threshold=5 << 30, multipart_chunksize=1 << 30, use_threads=False)  # CopyObject's limit


class S3:
    def __init__(self, settings: StorageSettings, workers: int) -> None:
        self._client = S3Client(settings, workers)

    def stat(self, address: str) -> Entry | None:
        if not split(address)[1]:
            return None
        try:
            head = self._client.call("read", address, "head_object", **locate(address))
        except FileNotFoundError:
            return None
        return Entry(address, head["ContentLength"], head["ETag"].strip('"'))

    def open(self, address: str) -> BinaryIO:
        return open_download(address, partial(self._get, address), self._client.settings, BREAKS)

    def children(self, folder: str) -> Children:
        found = Children([], [])
        for page in self._pages(folder, Delimiter="/"):
            found.folders.extend(item["Prefix"].split("/")[-2] for item in page.get("CommonPrefixes", ()))
            found.files.extend(_files(page))
        return Children([name for name in found.folders if name], found.files)

    def list(self, folder: str) -> Iterator[Entry]:
        for page in self._pages(folder):
            yield from _files(page)

    @contextmanager
    def create(self, address: str, overwrite: bool) -> Iterator[BinaryIO]:
        with Upload(self._client, address) as upload:
            try:
                yield cast(BinaryIO, upload)
                upload.commit(overwrite)
            finally:
                upload.abort()

    def move(self, source: str, target: str) -> None:
        self._client.call(f"move {source} to", target, "copy", CopySource=locate(source), Config=COPY, **locate(target))
        self.delete(source)

    def delete(self, address: str) -> None:
        with suppress(FileNotFoundError):
            self._client.call("delete", address, "delete_object", **locate(address))

    def delete_folder(self, folder: str) -> None:
        bucket = split(folder)[0]
        for page in self._pages(folder):
            if keys := [{"Key": item["Key"]} for item in page.get("Contents", ())]:
                batch = {"Objects": keys, "Quiet": True}
                reply = self._client.call("delete", folder, "delete_objects", Bucket=bucket, Delete=batch)
                for failure in reply.get("Errors", ()):  # alone, each is retried, or fails by name
                    self.delete(f"s3://{bucket}/{failure['Key']}")
        with suppress(LpdataError):  # listing uploads is a permission of its own, and they are invisible to readers
            self._abort_uploads(folder)

    def lock(self, folder: str) -> AbstractContextManager[Lock]:
        return Lease(self._client, folder).hold()

    def _get(self, address: str, byte_range: str | None) -> Response:
        arguments = locate(address) | ({"Range": byte_range} if byte_range else {})
        reply = self._client.attempt("read", address, "get_object", **arguments)
        return Response.parse(reply["Body"], reply["ResponseMetadata"]["HTTPHeaders"])

    def _pages(self, folder: str, **arguments: str) -> Iterator[Any]:
        """This stands in for boto3's paginator, which cannot go on after a failed request."""
        bucket, prefix = split(join(folder, ""))
        while True:
            page = self._client.call("list", folder, "list_objects_v2", Bucket=bucket, Prefix=prefix, **arguments)
            yield page
            if not page.get("IsTruncated"):
                return
            arguments["ContinuationToken"] = page["NextContinuationToken"]

    def _abort_uploads(self, folder: str) -> None:
        bucket, prefix = split(join(folder, ""))
        call = partial(self._client.call, "delete", folder, Bucket=bucket)
        while True:
            page = call("list_multipart_uploads", Prefix=prefix)
            for upload in page.get("Uploads", ()):
                with suppress(FileNotFoundError):
                    call("abort_multipart_upload", Key=upload["Key"], UploadId=upload["UploadId"])
            if not page.get("IsTruncated"):
                return


def _files(page: Any) -> list[Entry]:
    return [
        Entry(f"s3://{page['Name']}/{item['Key']}", item["Size"], item["ETag"].strip('"'))
        for item in page.get("Contents", ())
        if not item["Key"].endswith(("/", LOCK_NAME))  # consoles mark a folder with an empty object
    ]

"""All file access: local disk, S3 and read-only HTTP behind one class."""

from lpdata.pipeline.storage.addresses import absolute, is_http, is_local, redact
from lpdata.pipeline.storage.backend import Entry, Lock
from lpdata.pipeline.storage.settings import StorageSettings
from lpdata.pipeline.storage.storage import Storage

__all__ = ["Entry", "Lock", "Storage", "StorageSettings", "absolute", "is_http", "is_local", "redact"]

"""Tell lpdata's files from the user's, so that it overwrites and deletes only its own."""

from contextlib import suppress

from xxhash import xxh3_64_hexdigest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.storage import Storage
from lpdata.pipeline.storage.backend import LOCK_NAME


def check_own_folder(root: str, storage: Storage) -> None:
    """A folder is lpdata's once it has been locked, or if it holds a dump: a copy may lack the hidden lock file."""
    dumps = storage.children(f"{root}/{layout.DUMPS}").folders
    if storage.stat(root):
        raise InputError(f"{root} is a file; the output must be a folder")
    if any(storage.stat(f"{root}/{path}") for path in (LOCK_NAME, *map(layout.manifest, dumps))):
        return
    for name in layout.RESERVED:
        if storage.stat(f"{root}/{name}") or any(storage.list(f"{root}/{name}")):
            raise InputError(f"{root} holds {name}, which lpdata did not write and would change; choose another folder")


def write_signed(address: str, storage: Storage, content: str) -> None:
    """Write Markdown or HTML that ends with its checksum. A version that the user has edited is saved beside it."""
    with suppress(FileNotFoundError):
        stored = storage.read(address)
        if stored != _signed(stored.rpartition(b"\n<!--")[0]):
            stem, _, suffix = address.rpartition(".")
            storage.write(f"{stem}-edited-{xxh3_64_hexdigest(stored)[:8]}.{suffix}", stored)
    storage.write(address, _signed(content.encode(errors="replace")))


def _signed(content: bytes) -> bytes:
    return content + f"\n<!-- lpdata {xxh3_64_hexdigest(content)} -->\n".encode()

"""Read shards from their storage."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple, cast

import pyarrow as pa
import xxhash

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.inputs.readers.file import EmptyFileError
from lpdata.pipeline.inputs.readers.formats import open_rows
from lpdata.pipeline.inputs.readers.rows import Row, batches
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.storage import Storage

CHECKSUM_PREFIX = "xxh3:"  # tells these checksums from those of release 0.1, which covered the records
_ARCHIVE_MARKS = (".warc", ".wet")


class Receipt(NamedTuple):
    """This says what was read of one shard."""

    size: int
    checksum: str


def read_shards(
    shards: Iterable[Shard], storage: Storage, settings: InputSettings, on_damage: Callable[[str, str], None]
) -> Iterator[pa.RecordBatch]:
    """Yield the records of all the shards, in order. `on_damage` gets a shard's name and a description.

    Small files share a batch. If a shard fails, the records before it come first, and then the error.
    """
    failures: list[LpdataError] = []

    def rows() -> Iterator[Row]:
        for shard in shards:
            try:
                yield from shard_rows(shard, storage, settings, partial(on_damage, shard.name))
            except FileNotFoundError:
                failures.append(InputError(f"{shard.name} does not exist"))
                return
            except LpdataError as error:
                failures.append(error)
                return

    yield from batches(rows(), list(settings.carried))
    if failures:
        raise failures[0]


def shard_rows(
    shard: Shard, storage: Storage, settings: InputSettings, on_damage: Callable[[str], None]
) -> Generator[Row, None, Receipt]:
    with storage.open(shard.address) as stream:
        hashed = _HashedStream(stream)
        yield from _open(cast(BinaryIO, hashed), shard, settings, on_damage)
        return Receipt(shard.size or stream.tell(), CHECKSUM_PREFIX + hashed.digest.hexdigest())


def check_shard(shard: Shard, storage: Storage, settings: InputSettings) -> None:
    """Raise what reading the shard would, as far as its head (or Parquet's footer) shows."""
    with storage.open(shard.address) as stream:
        _open(stream, shard, settings, lambda _: None)


def _open(stream: BinaryIO, shard: Shard, settings: InputSettings, on_damage: Callable[[str], None]) -> Iterator[Row]:
    try:
        return open_rows(stream, shard.name, shard.relative_name, settings, on_damage)
    except EmptyFileError:
        if not shard.may_be_empty:
            raise
    if any(mark in shard.name.rpartition("/")[2].lower() for mark in _ARCHIVE_MARKS):
        on_damage("the archive is empty")  # exports have empty parts, but a crawler writes no empty file
    return iter(())


class _HashedStream:
    """The digest covers every byte that is read."""

    def __init__(self, stream: BinaryIO) -> None:
        self.digest = xxhash.xxh3_64()
        self.seek = stream.seek
        self.tell = stream.tell
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self.digest.update(data)
        return data

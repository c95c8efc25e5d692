"""What disk and S3 have in common."""

import io
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.inputs.sources import find_shards
from tests.storage_kit import NO_CRAWLS

AWKWARD_NAMES = ["a b", "a+b", "a%20b", "a=b&c", "a?b#c", "판결문", "a.b", "a/b", "a0"]
HOLD_LOCK = """
import pickle, sys
storage, folder = pickle.load(sys.stdin.buffer)
with storage.lock(folder), storage.create(f"{folder}/half") as file:
    file.write(bytes(1 << 20))
    print(flush=True)
    sys.stdin.read()
"""


def names(storage, folder):
    return [entry.address.removeprefix(f"{folder}/") for entry in storage.list(folder)]


def test_files_come_back_under_their_names_in_order(place):
    storage, folder = place
    for name in AWKWARD_NAMES:
        storage.write(f"{folder}/{name}", name.encode())
    storage.write(f"{folder}-neighbour/file", b"")
    assert names(storage, folder) == sorted(AWKWARD_NAMES)
    assert storage.folders(folder) == ["a"]
    for entry in storage.list(folder):
        assert storage.stat(entry.address) == entry
        assert f"{folder}/{storage.read(entry.address).decode()}" == entry.address


def test_missing_things(place):
    storage, folder = place
    storage.write(f"{folder}/sub/empty", b"")
    assert storage.read(f"{folder}/sub/empty") == b""
    assert storage.stat(f"{folder}/none") is storage.stat(f"{folder}/sub") is None
    assert names(storage, f"{folder}/none") == []
    storage.delete(f"{folder}/none")
    storage.delete_folder(f"{folder}/none")
    with pytest.raises(FileNotFoundError):
        storage.read(f"{folder}/none")
    with pytest.raises(FileNotFoundError):
        storage.move(f"{folder}/none", f"{folder}/other")


def test_a_failed_write_leaves_the_old_file(place):
    storage, folder = place
    storage.write(f"{folder}/file", b"old")
    with suppress(KeyboardInterrupt), storage.create(f"{folder}/file") as stream:
        stream.write(bytes(1 << 20))
        assert names(storage, folder) == ["file"]
        raise KeyboardInterrupt
    assert storage.read(f"{folder}/file") == b"old"


def test_only_the_first_exclusive_write_counts(place):
    storage, folder = place
    with pytest.raises(FileExistsError), storage.create(f"{folder}/file", overwrite=False) as slow:
        slow.write(b"slow")
        storage.write(f"{folder}/file", b"quick", overwrite=False)
    assert storage.read(f"{folder}/file") == b"quick"


def test_a_wrapper_may_close_the_stream(place):
    storage, folder = place
    with storage.create(f"{folder}/file") as stream, io.TextIOWrapper(stream, "utf-8") as text:
        text.write("법")
    assert storage.read(f"{folder}/file") == "법".encode()


def test_move_replaces_and_delete_folder_spares_neighbours(place):
    storage, folder = place
    for name in ("a/one", "a/deep/two", "ab/three"):
        storage.write(f"{folder}/{name}", name.encode())
    storage.move(f"{folder}/a/one", f"{folder}/ab/three")
    assert storage.stat(f"{folder}/a/one") is None
    storage.delete_folder(f"{folder}/a")
    assert names(storage, folder) == ["ab/three"]
    assert storage.read(f"{folder}/ab/three") == b"a/one"


def test_parquet_is_read_by_column(place):
    storage, folder = place
    noise = random.Random(0)
    table = pa.table({"id": range(3000), "blob": [noise.randbytes(1000) for _ in range(3000)]})
    with storage.create(f"{folder}/table") as stream:
        pq.write_table(table, stream, row_group_size=1500)
    with pickle.loads(pickle.dumps(storage)).open(f"{folder}/table") as stream:
        assert pq.ParquetFile(stream).read(["id"]) == table.select(["id"])
        assert pq.ParquetFile(stream).read() == table


def test_globs(place):
    storage, folder = place
    for name in ("2024/a.warc", "2024/b.txt", "2025/deep/c.warc", "old/d.warc"):
        storage.write(f"{folder}/{name}", b"x")
    shards = find_shards([f"{folder}/20*/**/*.warc"], storage, NO_CRAWLS).shards
    assert [shard.name for shard in shards] == [f"{folder}/2024/a.warc", f"{folder}/2025/deep/c.warc"]


def test_a_live_lock_is_refused_and_a_dead_one_is_taken_over(place):
    storage, folder = place
    with subprocess.Popen([sys.executable, "-c", HOLD_LOCK], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdin.write(pickle.dumps(place))
        holder.stdin.flush()
        holder.stdout.readline()
        with pytest.raises(LpdataError, match=f"locked by another run .process {holder.pid} "), storage.lock(folder):
            pass
        holder.kill()
    with storage.lock(folder) as lock:
        lock.verify()
        assert names(storage, folder) == []


def test_a_released_lock_is_free_at_once(place, caplog):
    storage, folder = place
    for _ in range(2):
        with storage.lock(folder) as lock:
            lock.verify()
    assert not caplog.records


def test_a_lock_that_was_deleted_and_retaken_is_lost(place):
    storage, folder = place
    with storage.lock(folder) as first:
        storage.delete(f"{folder}/.lpdata.lock")
        with storage.lock(folder) as second:
            with pytest.raises(LpdataError, match="was lost"):
                first.verify()
            second.verify()


@pytest.mark.parametrize("place", ["disk", pytest.param("minio", marks=pytest.mark.cluster)], indirect=True)
def test_one_of_many_takers_gets_the_lock(place):
    """Not on moto, whose conditional writes are not atomic."""
    storage, folder = place
    with ExitStack() as held, ThreadPoolExecutor(8) as pool:
        takers = [pool.submit(held.enter_context, storage.lock(folder)) for _ in range(8)]
        refusals = [str(error) for taker in takers if (error := taker.exception())]
    assert len(refusals) == 7
    assert all("locked by another run" in refusal for refusal in refusals)

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.storage import upload
from lpdata.pipeline.storage.s3_client import locate
from tests.servers import Fault, InstanceMetadata
from tests.storage_kit import storage_with

PART = 5 << 20  # the least that S3 takes
DATA = random.Random(0).randbytes(2 * PART + 1000)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(upload, "PART_BYTES", PART)


@pytest.fixture
def storage(relay):
    return storage_with(endpoint_url=relay.url, lease_seconds=1)


@pytest.fixture
def file(s3):
    return f"{s3.new_bucket()}/file"


def path(address):
    return address.removeprefix("s3://")


def test_a_large_file_goes_up_in_parts_and_comes_down_through_faults(s3, relay, storage, file, clock):
    relay.faults[path(file)] += [Fault(), Fault(503), Fault(unanswered=True), Fault(500)]
    storage.write(file, DATA)
    assert storage.stat(file).version.endswith("-3")
    relay.always[path(file)] = Fault(cut=PART)
    assert storage.read(file) == DATA
    assert relay.requests[-1].range == f"bytes={2 * PART}-"


def test_a_failed_upload_is_aborted(s3, storage, file):
    with suppress(KeyboardInterrupt), storage.create(file) as stream:
        stream.write(DATA[: PART + 1])
        raise KeyboardInterrupt
    assert storage.stat(file) is None
    assert "Uploads" not in s3.client.list_multipart_uploads(Bucket=locate(file)["Bucket"], Prefix="file")


@pytest.mark.parametrize(("size", "earlier_requests"), [(10, 0), (PART + 1, 3)], ids=["whole", "in parts"])
def test_a_write_whose_answer_is_lost_is_not_taken_for_a_rival(relay, storage, file, size, earlier_requests, clock):
    relay.faults[path(file)] += [Fault()] * earlier_requests + [Fault(unanswered=True)]
    storage.write(file, DATA[:size], overwrite=False)
    with pytest.raises(FileExistsError):
        storage.write(file, DATA[1 : size + 1], overwrite=False)
    assert storage.read(file) == DATA[:size]


def test_a_lease_outlives_lost_answers_and_an_outage(relay, storage, file, clock):
    lock_path = f"{path(file)}/.lpdata.lock"
    relay.faults[lock_path] += [Fault(), Fault(unanswered=True)]
    with storage.lock(file) as lock:
        relay.faults[lock_path] += [Fault(unanswered=True), Fault(500), Fault(503)]
        lock.verify()


def test_a_holder_that_was_cut_off_learns_that_it_lost_the_lease(s3, relay, storage, file):
    with storage.lock(file) as first:
        relay.always[f"{path(file)}/.lpdata.lock"] = Fault(500)
        with storage_with(endpoint_url=s3.url).lock(file) as second:
            relay.always.clear()
            with pytest.raises(LpdataError, match="was lost"):
                first.verify()
            second.verify()


@pytest.mark.parametrize("s3", ["moto"], indirect=True)  # MinIO would miss the header in the signature
def test_a_server_that_ignores_conditions_is_refused(relay, storage, file):
    relay.hidden_headers = {"If-None-Match"}
    with pytest.raises(LpdataError, match="ignores conditional writes"), storage.lock(file):
        pass


def test_folder_markers_are_no_files(s3, storage, file):
    s3.client.put_object(**locate(f"{file}/marked/"))
    assert list(storage.list(file)) == []


def test_a_missing_bucket_is_wrong_input(storage):
    with pytest.raises(InputError, match="the bucket does not exist"):
        storage.write("s3://no-such-bucket/file", b"")


def test_missing_credentials_are_explained(storage, file, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(LpdataError, match="found no AWS credentials"):
        storage.read(file)


@pytest.mark.parametrize("s3", ["moto"], indirect=True)  # MinIO would not know the session's token
def test_a_missed_look_up_of_the_machines_role_is_repeated_and_not_remembered(storage, file, monkeypatch, clock):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with InstanceMetadata() as metadata:
        monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadata.url)
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "false")
        metadata.always[metadata.ROLES] = Fault(503)
        with pytest.raises(LpdataError, match="found no AWS credentials"):
            storage.stat(file)
        metadata.always.clear()
        metadata.faults[metadata.ROLES].append(Fault(503))
        storage.write(file, b"data")
    assert storage.read(file) == b"data"


def test_a_policy_that_is_limited_to_a_prefix_is_enough(relay, storage, file):
    relay.allowed_prefix = "file/"
    assert storage.stat(file) is None
    assert storage.stat(f"{file}/a") is None
    with storage.lock(file):
        storage.write(f"{file}/ab", b"data", overwrite=False)
    with pytest.raises(FileNotFoundError):
        storage.read(f"{file}/a")
    with pytest.raises(LpdataError, match="AccessDenied"):
        storage.stat(f"{file}-elsewhere/a")


def test_a_file_that_may_be_listed_but_not_read_is_not_taken_for_missing(relay, storage, file):
    storage.write(file, b"data")
    relay.always[path(file)] = Fault(403)
    with pytest.raises(LpdataError, match="AccessDenied"):
        storage.stat(file)


def test_a_store_that_needs_content_md5_can_delete_a_folder(relay, storage, file):
    relay.needs_content_md5 = True
    storage.write(f"{file}/a", b"data")
    storage.delete_folder(file)
    assert list(storage.list(file)) == []


def test_the_endpoint_may_come_from_the_environment(s3, storage, file, monkeypatch):
    storage.write(file, b"data")
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.url)
    assert storage_with().read(file) == b"data"


def test_common_crawls_bucket_is_asked_again_after_403(s3, relay, storage, clock):
    file = f"{s3.new_bucket('commoncrawl')}/shard"
    storage.write(file, b"data")
    relay.faults[path(file)] += [Fault(403), Fault(503)]
    assert storage.read(file) == b"data"


@pytest.mark.cluster
def test_wrong_credentials_fail_without_being_quoted(minio, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2-is-wrong")
    with pytest.raises(LpdataError, match=r"S3 answered SignatureDoesNotMatch \(HTTP 403\)$"):
        storage_with(endpoint_url=minio.url).read(f"{minio.new_bucket()}/file")


@pytest.mark.cluster
def test_more_keys_than_one_listing_holds(minio):
    storage, bucket = storage_with(endpoint_url=minio.url), minio.new_bucket()
    files = [f"{bucket}/many/{number:04}/file" for number in range(1100)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(storage.write, files, [b"x"] * len(files)))
    assert [entry.address for entry in storage.list(bucket)] == files
    assert len(storage.folders(f"{bucket}/many")) == len(files)
    storage.delete_folder(f"{bucket}/many")
    assert list(storage.list(bucket)) == []


@pytest.mark.cluster
def test_an_upload_outlives_a_restart_of_the_server(minio):
    storage, file = storage_with(endpoint_url=minio.url, patience_seconds=120), f"{minio.new_bucket()}/file"
    with storage.create(file) as stream:
        stream.write(DATA[: PART + 1])
        minio.kill()
        (restart := threading.Timer(1, minio.start)).start()
        stream.write(DATA[PART + 1 :])
    restart.join()
    assert storage.read(file) == DATA

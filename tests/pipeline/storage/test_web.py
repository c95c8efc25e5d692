import io
import random
import threading
from importlib.metadata import version
from itertools import pairwise

import pytest

from lpdata.models.support.errors import InputError, LpdataError
from tests.servers import HOST, Fault, WebServer, free_port
from tests.storage_kit import storage_with

DATA = random.Random(0).randbytes(5 << 20)
storage = storage_with(patience_seconds=300, throttled_patience_seconds=300)
pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def web():
    with WebServer() as server:
        server.files["shard"] = DATA
        yield server


def test_a_shard_is_one_request(web):
    assert storage.read(f"{web.url}/shard") == DATA
    assert [request.headers["User-Agent"] for request in web.requests] == [f"lpdata/{version('lpdata')}"]


def test_a_broken_download_resumes_where_it_broke(web):
    web.always["shard"] = Fault(cut=2_000_000)
    assert storage.read(f"{web.url}/shard") == DATA
    assert [request.range for request in web.requests] == [None, "bytes=2000000-", "bytes=4000000-"]


def test_a_server_without_ranges_is_read_again_from_the_start(web):
    web.honours_ranges = False
    web.faults["shard"] += [Fault(cut=3_000_000), Fault(cut=1000)]
    assert storage.read(f"{web.url}/shard") == DATA


def test_a_silent_server_is_asked_again(web):
    web.faults["shard"].append(Fault(stall=(silence := threading.Event())))
    assert storage_with(timeout_seconds=0.3).read(f"{web.url}/shard") == DATA
    silence.set()


@pytest.mark.parametrize("replacement", [DATA[::-1], DATA[:1000]], ids=["same size", "shorter"])
def test_two_versions_are_never_spliced(web, replacement):
    web.faults["shard"].append(Fault(cut=2_000_000))
    with storage.open(f"{web.url}/shard") as stream, pytest.raises(LpdataError, match="changed while"):
        web.files["shard"] = replacement
        stream.read()


@pytest.mark.parametrize("ability", ["all", "honours_ranges", "tells_length"])
def test_seeks_and_reads_agree_with_a_file(web, ability):
    setattr(web, ability, False)
    choices, file = random.Random(1), io.BytesIO(DATA)
    with storage.open(f"{web.url}/shard") as stream:
        for _ in range(25):
            offset, size = choices.randrange(len(DATA)), choices.choice([1, 5000, 2 << 20])
            jump = choices.choice([(offset, io.SEEK_SET), (-offset, io.SEEK_END), (offset // 100, io.SEEK_CUR)])
            assert stream.seek(*jump) == file.seek(*jump)
            assert stream.read(size) == file.read(size)


@pytest.mark.parametrize("status", [403, 429, 500, 503])
def test_refusals_are_met_with_growing_pauses(web, clock, status):
    web.faults["shard"] += [Fault(status)] * 6
    assert storage.read(f"{web.url}/shard") == DATA
    assert len(clock.pauses) == 6
    assert clock.pauses == sorted(clock.pauses)
    assert min(clock.pauses) >= 1


def test_retry_after_is_obeyed(web, clock):
    web.faults["shard"].append(Fault(503, (("Retry-After", "7"),)))
    assert storage.read(f"{web.url}/shard") == DATA
    assert clock.pauses == [7]


@pytest.mark.parametrize(("fault", "seconds"), [(Fault(503), 300), (Fault(502), 120), (Fault(cut=0), 120)])
def test_patience_ends_with_the_name_and_without_the_secret(web, clock, caplog, fault, seconds):
    web.always["shard"] = fault
    patient = storage_with(patience_seconds=120, throttled_patience_seconds=300)
    with pytest.raises(
        LpdataError, match=f"cannot read {web.url}/shard: .*tried for ({seconds}|{seconds + 1}) s"
    ) as error:
        patient.read(f"{web.url}/shard?token=hunter2")
    assert "shard" in caplog.text
    assert "hunter2" not in caplog.text + str(error.value)


def test_a_closed_port_is_named(clock):
    with pytest.raises(LpdataError, match="Connection refused"):
        storage.read(f"http://{HOST}:{free_port()}/shard")


@pytest.mark.parametrize(("query", "status"), [("", 401), ("?signature=expired", 403)])
def test_wrong_credentials_fail_at_once(web, query, status):
    web.always["shard"] = Fault(status)
    with pytest.raises(LpdataError, match=f"HTTP {status}"):
        storage.read(f"{web.url}/shard{query}")
    assert len(web.requests) == 1


def test_missing_files_and_writes(web):
    assert storage.stat(f"{web.url}/shard").size == len(DATA)
    assert storage.stat(f"{web.url}/none") is None
    with pytest.raises(FileNotFoundError):
        storage.open(f"{web.url}/none")
    with pytest.raises(InputError, match="cannot be listed or written to"):
        storage.write(f"{web.url}/shard", b"")


def test_workers_share_the_request_rate(web, clock):
    one_of_eight = storage_with(workers=8, requests_per_second=4)
    times = [one_of_eight.stat(f"{web.url}/shard") and clock.now for _ in range(4)]
    assert [later - earlier for earlier, later in pairwise(times)] == pytest.approx([2, 2, 2])

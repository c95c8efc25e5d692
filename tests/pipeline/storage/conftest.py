import pytest

from lpdata.pipeline.storage import storage
from tests import servers
from tests.storage_kit import skip_pauses, storage_with

REAL_S3 = pytest.param("minio", marks=pytest.mark.cluster)


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with servers.Minio(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture(scope="session")
def moto():
    with servers.moto() as server:
        yield server


@pytest.fixture(autouse=True)
def fresh_clients(monkeypatch):
    storage._web.cache_clear()
    storage._s3.cache_clear()
    servers.use_credentials(monkeypatch)


@pytest.fixture
def clock(monkeypatch):
    return skip_pauses(monkeypatch)


@pytest.fixture(params=["moto", REAL_S3])
def s3(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def relay(s3):
    with servers.Relay(s3) as server:
        yield server


@pytest.fixture(params=["disk", "moto", REAL_S3])
def place(request, tmp_path):
    """A storage and an empty folder on it."""
    if request.param == "disk":
        return storage_with(), str(tmp_path / "folder")
    server = request.getfixturevalue(request.param)
    return storage_with(endpoint_url=server.url, lease_seconds=1), f"{server.new_bucket()}/folder"

"""Every test builds the same crawl, and must end with what an undisturbed run gives."""

import pytest

from tests import servers
from tests.cluster.scene import Scene


@pytest.fixture(scope="session", autouse=True)
def credentials():
    with pytest.MonkeyPatch.context() as patch:
        servers.use_credentials(patch)
        yield


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with servers.Minio(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture
def scene(tmp_path):
    with Scene(tmp_path) as scene:
        yield scene


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    with Scene(tmp_path_factory.mktemp("undisturbed")) as scene:
        scene.start().ends()
    manifest = scene.manifest()
    assert manifest["kept"] > manifest["records"] / 2
    assert {rule.partition("/")[0] for rule in manifest["dropped"]} >= {"url", "minhash"}
    return scene

import io
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config import assets
from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.config.steps import Recipe, fingerprint_of
from lpdata.pipeline.storage import Storage
from scripts.write_defaults import REFERENCE
from tests.servers import CREDENTIALS, WebServer, moto


def tarball(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_the_common_crawl_config_fetches_its_blocklist_once(tmp_path):
    shipped = (REFERENCE.parent / "commoncrawl.yaml").read_text()
    lists = {"blacklists/gambling/domains": b"lucky.example\n", "blacklists/bank/domains": b"bank.example\n"}
    with WebServer() as server:
        server.files["blacklists/download/blacklists.tar.gz"] = tarball(lists)
        (tmp_path / "config.yaml").write_text(shipped.replace("https://dsi.ut-capitole.fr", server.url))
        config = load_config(tmp_path / "config.yaml")
        assert [address.startswith(server.url) for address in config.url.blocklists] == [True]
        first, second = Recipe.of(config), Recipe.of(config)
    assert len(server.requests) == 1
    assert fingerprint_of(first.steps) == fingerprint_of(second.steps)
    outcome = second.extract[0].stage.apply(pa.record_batch({"url": ["http://lucky.example", "http://bank.example"]}))
    assert outcome.checks[0].failed.tolist() == [True, False]


def test_a_failed_download_is_not_cached_and_shows_no_secret():
    storage = Storage(load_config().storage)
    with WebServer() as server:
        address = f"{server.url}/list.txt?signature=hunter2"
        with pytest.raises(InputError, match=r"list\.txt does not exist"):
            assets.fetch(address, storage)
        server.files["list.txt"] = b"a.example"
        assert Path(assets.fetch(address, storage)).read_bytes() == b"a.example"
    assert assets.public_name(address) == f"{server.url}/list.txt"


def test_a_folder_on_s3_is_fetched_again_when_it_changes(monkeypatch):
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)
    with moto() as server:
        storage = Storage(load_config(None, [f"storage.endpoint_url={server.url}"]).storage)
        model = f"{server.new_bucket()}/model"
        with pytest.raises(InputError, match="does not exist"):
            assets.fetch(model, storage)
        for content in b"first", b"second":
            storage.write(f"{model}/parts/weights", content)
            assert Path(assets.fetch(model, storage), "parts/weights").read_bytes() == content


def test_a_hub_id_stands_for_its_model_or_tokenizer(monkeypatch):
    def download(repository, file):
        if file == "model.bin":
            raise FileNotFoundError("404\nand more")
        return f"/hub/{repository}/{file}"

    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(hf_hub_download=download))
    assert assets.fetch("hf://jo/lm", None) == "/hub/jo/lm/tokenizer.json"
    assert assets.fetch("hf://jo/lm/v2/lid.ftz", None) == "/hub/jo/lm/v2/lid.ftz"
    with pytest.raises(InputError, match=r"from Hugging Face: 404$"):
        assets.fetch("hf://jo/lm/model.bin", None)


def test_a_list_counts_by_its_content_and_not_its_path(tmp_path):
    def fingerprint(name, content):
        (tmp_path / name).write_text(content)
        return fingerprint_of(Recipe.of(load_config(None, [f"url.blocklists={tmp_path / name}"])).extract)

    assert fingerprint("a.txt", "a.example") == fingerprint("b.txt", "a.example") != fingerprint("b.txt", "b.example")


def test_one_temporary_folder_stands_in_for_a_cache_that_cannot_be_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert assets.cache_folder() == assets.cache_folder()
    assert assets.cache_folder().is_dir()

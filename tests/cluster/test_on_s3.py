"""Input, working files and output all on a real S3 server."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cluster.crawl import CRAWL, SHARDS, make_shard
from tests.servers import CREDENTIALS

pytestmark = pytest.mark.cluster
NEXT_CRAWL = "CC-MAIN-2024-18"


def test_sync_finishes_a_trial_and_adds_the_next_dump(scene, minio, undisturbed):
    scene.use_s3(minio)
    storage = scene.output.storage
    scene.start("--limit", "2").ends()
    assert sum(scene.downloads()) == 2

    scene.server.publish(NEXT_CRAWL, [make_shard(0), make_shard(SHARDS + 1)])
    scene.config["run"]["keep_work_dumps"] = 1
    scene.start(words=["sync"]).ends()
    assert scene.result() == undisturbed.result()
    assert scene.downloads() == [1] * SHARDS
    added = scene.output.manifest(NEXT_CRAWL)
    assert 0 < added["kept"] <= added["records"] / 2
    assert added["favoured"][CRAWL] > added["records"] / 3
    assert storage.folders(f"{scene.output.address}/work") == [NEXT_CRAWL]

    before = list(storage.list(scene.output.address))
    assert "up to date" in scene.start(words=["sync"]).ends()
    assert list(storage.list(scene.output.address)) == before
    written = [
        *map(scene.output.read, scene.output.paths("*")),
        *(log.read_bytes() for log in scene.folder.rglob("*.log")),
    ]
    assert not any(CREDENTIALS["AWS_SECRET_ACCESS_KEY"].encode() in content for content in written)


def test_more_than_1000_keys_and_a_multipart_upload(scene, minio):
    scene.use_s3(minio)
    storage, bucket, noise = scene.output.storage, minio.new_bucket(), random.Random(0)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: storage.write(f"{bucket}/a/{key}.jsonl", b'{"text": "Short."}'), range(1000)))
    rows = (json.dumps({"text": noise.randbytes(10_000).hex(" ", 4)}) for _ in range(1000))
    storage.write(f"{bucket}/b/large.jsonl", "\n".join(rows).encode())

    scene.config["run"].clear()
    scene.start("--limit", "2", words=["run", bucket]).ends()
    manifest = scene.output.manifest("local")
    assert (manifest["available_shards"], manifest["records"]) == (1001, 1001)
    assert any(entry.version.endswith("-2") for entry in storage.list(f"{scene.output.address}/work"))

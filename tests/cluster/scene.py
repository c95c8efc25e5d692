import json
import shutil
import threading
from contextlib import ExitStack, contextmanager
from itertools import count

from lpdata.models.support.folder import locate
from tests import servers
from tests.cluster.crawl import CRAWL, SHARDS, make_shard
from tests.cluster.runs import LPDATA, Output, Run
from tests.storage_kit import storage_with


class Scene(ExitStack):
    """A Common Crawl server, an output on disk, and the user's folder with a config, a model and a blocklist."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self._numbers = folder, count()
        self.server = self.enter_context(servers.CommonCrawl())
        self.shards = self.server.publish(CRAWL, [make_shard(number) for number in range(SHARDS)])
        self.output = Output(folder / "output", storage_with())
        shutil.copytree(locate("bundled:domain-en"), folder / "my-model")
        (folder / "blocked.txt").write_text("journal0.example\n")
        self.config = {
            "url": {"blocklists": ["blocked.txt"]},
            "domain": {"models": {"en": "my-model"}},
            "run": {"task_megabytes": 0.3},  # several tasks in every pass
            "storage": {"timeout_seconds": 600, "lease_seconds": 5},  # a held request stays held
            "commoncrawl": self.server.settings,
        }

    def use_s3(self, server):
        self.output = Output(f"{server.new_bucket()}/output", storage_with(endpoint_url=server.url))
        self.config["storage"]["endpoint_url"] = server.url

    def start(self, *options, words=("run", f"cc:{CRAWL}"), launcher=(LPDATA,), master="local[2,3]"):
        (self.folder / "config.yaml").write_text(json.dumps(self.config))
        command = [*launcher, *words, "--output", self.output.address, "--config", "config.yaml", *options]
        run = Run([*command, *(["--master", master] if master else [])], self.folder / f"{next(self._numbers)}.log")
        self.callback(run.kill)
        return run

    @contextmanager
    def holding(self, server, path):
        """The next request for the path hangs until the block ends. Yields whether it has come."""
        release = threading.Event()
        server.faults[path].append(servers.Fault(stall=release))
        try:
            yield lambda: not server.faults[path]
        finally:
            release.set()

    def downloads(self):
        return [len(self.server.requests_for(shard)) for shard in self.shards]

    def extracted(self):
        return len(self.output.paths("work/*/extract-*.parquet"))

    def manifest(self):
        return self.output.manifest(CRAWL)

    def result(self):
        return self.output.result(CRAWL)

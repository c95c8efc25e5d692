"""A storage with the default settings, but with little patience and no rate limit to speak of."""

from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.inputs.commoncrawl import CommonCrawlSettings
from lpdata.pipeline.storage import Storage, retry

HASTE = {"patience_seconds": 20, "throttled_patience_seconds": 20, "requests_per_second": 10_000}
DEFAULTS = load_config(None, []).storage
NO_CRAWLS = CommonCrawlSettings(base_url="/no/crawls", index_url="/no/crawls/collinfo.json")


def storage_with(workers=1, **settings):
    return Storage(DEFAULTS.model_copy(update=HASTE | settings), workers)


class Clock:
    """Stands for the `time` module, and passes only in sleep."""

    def __init__(self):
        self.now = 1.0
        self.pauses = []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.pauses += [seconds] if seconds > 0.01 else []


def skip_pauses(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(retry, "time", clock)
    return clock

"""A storage with the default settings, but with little patience and no rate limit to speak of."""

from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.inputs.commoncrawl import CommonCrawlSettings
from lpdata.pipeline.storage import Storage

HASTE = {"patience_seconds": 10, "throttled_patience_seconds": 10, "requests_per_second": 10_000}
DEFAULTS = load_config(None, []).storage
NO_CRAWLS = CommonCrawlSettings(base_url="/no/crawls", index_url="/no/crawls/collinfo.json")


def storage_with(workers=1, **settings):
    return Storage(DEFAULTS.model_copy(update=HASTE | settings), workers)

"""The config's section `storage`."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from lpdata.stages.base import Section


class StorageSettings(Section):
    """Credentials are no setting: they come from the standard AWS sources."""

    endpoint_url: Annotated[str, Field(pattern=r"^https?://[^@?\s]+$")] | None = None
    """This names an S3 server other than AWS. With null, AWS_ENDPOINT_URL and ~/.aws/config decide."""

    timeout_seconds: PositiveFloat = 30
    """A connection that is silent for this long is dropped, and the request is repeated."""

    patience_seconds: NonNegativeFloat = 120
    """A request is retried until it has made no progress for this long. The default outlasts a server's restart."""

    throttled_patience_seconds: NonNegativeFloat = 300
    """This patience applies when the server asks to slow down, which is routine at Common Crawl."""

    requests_per_second: PositiveFloat = 50
    """All workers together send at most this many requests to HTTP servers and s3://commoncrawl. A shard is one
    request."""

    crawl_connections: PositiveInt = 10
    """At most this many of a crawl's files are read over HTTP at once, as Common Crawl asks. S3 has no such limit."""

    lease_seconds: PositiveFloat = 30
    """The next run waits this long for the S3 lock of one that died. A live run renews it six times as often."""

    check_shuffle_space: bool = True
    """A large run stops after its first shards if the executors' disks cannot hold its shuffle. Turn this off for a
    cluster that grows during the run, or that shuffles through a remote service."""

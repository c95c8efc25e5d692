from pathlib import Path

import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.storage import absolute, redact


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("out/../in/", f"{Path.cwd()}/in"),
        ("~/in", f"{Path.home()}/in"),
        ("file:///data/a%20b", "/data/a b"),
        ("S3A://bucket/key/", "s3://bucket/key"),
        ("s3://bucket/at@sign:colon", "s3://bucket/at@sign:colon"),
        ("https://example.org/a?signature=b/", "https://example.org/a?signature=b/"),
    ],
)
def test_absolute(typed, address):
    assert absolute(typed) == address


@pytest.mark.parametrize("typed", ["", "hdfs://node/a", "s3://", "https://", "s3://key:hunter2/x@bucket/a"])
def test_other_addresses_are_refused_without_their_secret(typed):
    with pytest.raises(InputError) as error:
        absolute(typed)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://me:hunter2@example.org:8443/a?token=hunter2", "https://example.org:8443/a"),
        ("https://me:hun/ter2@example.org/a", "https://example.org/a"),
        ("https://example.org:8443/@me/a", "https://example.org:8443/@me/a"),
        ("s3://bucket/what?", "s3://bucket/what?"),
        ("/data/what?", "/data/what?"),
    ],
)
def test_redact(address, shown):
    assert redact(address) == shown

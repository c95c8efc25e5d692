import pyarrow as pa
import pytest

from lpdata.stages.optout import OptOut
from tests.stage_kit import batch, build, failures


@pytest.mark.parametrize(
    ("directives", "rules"),
    [
        ("robots: noai", ["noai"]),
        ("robots: index\nx-robots-tag: ccbot: noarchive,noai,noimageai", ["noai", "crawler_tag"]),
        ("tdm-reservation: 1\ntdm-reservation: 0", ["tdm_reservation"]),
        ("robots: noimageai, max-snippet:1\ntdm-reservation: 0", []),
        ("ccbot: noai", ["noai"]),
        ("robots: max-snippet: 0, unavailable_after: 2030-01-01 10:00:00, noai", ["noai"]),
        ("x-robots-tag: gptbot: noindex, *: noai", ["noai"]),
        ("gptbot: noai, noindex\nx-robots-tag: googlebot: nofollow, noai", []),
        ("ccbot: noindex, nofollow", ["crawler_tag"]),
        ("x-robots-tag: googlebot: all, ccbot/2.0: none", ["crawler_tag"]),
        ("robots: noindex\nccbot: nofollow, max-image-preview:none", []),
        ("content-usage: search=y, train-ai=n", ["content_usage"]),
        ("content-usage: bots=n", ["content_usage"]),
        ("content-usage: bots=n, train-ai=y\ncontent-usage: search=n", []),
        ("content-signal: search=yes, ai-train = no", ["content_signal"]),
        ("content-signal: ai-input=no, ai-train=yes", []),
        (None, []),
    ],
)
def test_signals(directives, rules):
    documents = batch(["text"], directives=pa.array([directives], pa.string()))
    assert failures(build(OptOut).apply(documents)) == rules
    assert failures(build(OptOut, signals=[]).apply(documents)) == []

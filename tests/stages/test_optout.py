import pyarrow as pa
import pytest

from lpdata.stages.optout import OptOut
from tests.stage_kit import batch, build, failures


@pytest.mark.parametrize(
    ("directives", "rules"),
    [
        ("robots: noai", ["noai"]),
        ("robots: index\nx-robots-tag: ccbot: noarchive,noai,noimageai", ["noai"]),
        ("tdm-reservation: 1\ntdm-reservation: 0", ["tdm_reservation"]),
        ("robots: noimageai, max-snippet:1\ntdm-reservation: 0", []),
        (None, []),
    ],
)
def test_signals(directives, rules):
    documents = batch(["text"], directives=pa.array([directives], pa.string()))
    assert failures(build(OptOut).apply(documents)) == rules
    assert failures(build(OptOut, signals=[]).apply(documents)) == []

from pathlib import Path
from typing import NamedTuple

import pytest

from tests.corpus_kit import run, succeeded, write_articles


class Stored(NamedTuple):
    """Shared between tests, so copy the output before changing it."""

    inputs: Path
    output: Path


@pytest.fixture(scope="session")
def two_dumps(spark, tmp_path_factory):
    """Dump `b` has copies of articles 0 and 1 of dump `a`."""
    inputs, output = tmp_path_factory.mktemp("inputs"), tmp_path_factory.mktemp("two-dumps")
    write_articles(inputs / "a/first.jsonl", "first.example", [0, 1, 2])
    write_articles(inputs / "a/second.jsonl", "second.example", [2, 3])
    write_articles(inputs / "b/mirror.jsonl", "mirror.example", [0, 1, 4])
    for dump in "ab":
        succeeded(run(inputs / dump, output, "--dump", dump))
    return Stored(inputs, output)


@pytest.fixture
def no_spark(monkeypatch):
    monkeypatch.setattr("lpdata.pipeline.spark.engine.spark_session", lambda *_: pytest.fail("Spark was started"))

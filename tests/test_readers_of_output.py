"""Other tools read a corpus as it stands."""

from collections import Counter

import datasets
import duckdb
import pyarrow.dataset
import pytest

from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.records.schema import CORPUS


@pytest.fixture(scope="module")
def manifest(demo_corpus):
    (file,) = demo_corpus.glob("dumps/*/manifest.json")
    return Manifest.parse(file.read_bytes(), str(file))


def test_pyarrow(demo_corpus, manifest):
    table = pyarrow.dataset.dataset(demo_corpus / "corpus", partitioning="hive").to_table()
    assert table.column_names == [*CORPUS.names, "language", "domain", "dump"]
    assert Counter((row["language"], row["domain"]) for row in table.to_pylist()) == manifest.totals("rows")


def test_duckdb(demo_corpus, manifest):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        query = f"select language, domain, sum(words) from '{demo_corpus}/corpus/**/*.parquet' group by all"
        rows = database.sql(query).fetchall()
    assert {(language, domain): words for language, domain, words in rows} == manifest.totals("words")


def test_spark(demo_corpus, manifest, spark):
    rows = spark.read.parquet(str(demo_corpus / "corpus")).collect()
    assert Counter((row.language, row.domain) for row in rows) == manifest.totals("rows")
    assert all(row.text and row.fetched_at for row in rows)


def test_datasets_finds_a_config_for_each_part(demo_corpus, manifest, tmp_path):
    def load(config=None):
        return datasets.load_dataset(str(demo_corpus), config, split="train", cache_dir=str(tmp_path))

    everything = load()
    assert (len(everything), everything.column_names) == (manifest.kept, CORPUS.names)
    for (language, domain), words in manifest.totals("words").items():
        assert sum(load(f"{language}-{domain}")["words"]) == words

import pytest

from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.evaluation.projection import Cluster, project
from lpdata.pipeline.evaluation.workload import Workload
from scripts.bench.projection import RECORDS, print_table, whole_dump
from tests.run_kit import manifest_of


def test_a_projection_counts_pdfs_and_publishing(demo_corpus):
    measured = {"input_bytes": 1000, "seconds": {"pdf": 18, "extract": 54}}
    sample = Manifest(**manifest_of(demo_corpus) | measured)
    projection = project(sample, 1_000_000, Cluster(machines=2, cores=5, gigabits=0.001, price=1))
    assert (projection.pdf.files, projection.pdf.pages, projection.pdf.core_hours) == (3000, 2000, 5)
    stored = projection.corpus_bytes + projection.index_bytes + projection.ledger_bytes
    assert projection.publish_hours == pytest.approx(stored / 250_000 / 3600)
    assert projection.hours == pytest.approx(2 + projection.publish_hours)


def test_earlier_dumps_add_the_reading_of_their_indexes_and_the_rewriting_of_their_files(demo_corpus):
    sample = Manifest(**manifest_of(demo_corpus))
    cluster = Cluster(machines=2, cores=5, gigabits=0.001, price=1)
    first = project(sample, None, cluster)
    later = project(sample, None, cluster, earlier_dumps=19)
    index = [*demo_corpus.glob("index/*/*"), *demo_corpus.glob("dumps/*/captures/*")]
    history = later.history
    assert history.read_bytes == 19 * sum(file.stat().st_size for file in index)
    assert history.read_hours > cluster.hours_to_move(history.read_bytes)
    assert history.rewritten_bytes > 19 * first.corpus_bytes
    assert later.hours == pytest.approx(first.hours + history.read_hours + history.rewrite_hours)


def test_a_whole_dump_mixes_pages_and_pdfs(demo_corpus, capsys):
    amounts = Workload.of(Manifest(**manifest_of(demo_corpus))).amounts
    dump = whole_dump(Workload(amounts, {"extract": 0.001}), 2, Workload(amounts, {"pdf": 0.1}))
    assert dump.seconds == pytest.approx({"extract": 0.002 * 0.993 * RECORDS, "pdf": 0.1 * 0.007 * RECORDS})
    print_table({"lpdata": dump}, 19)
    assert "93.0 TB, 31 min" in capsys.readouterr().out

import pytest

from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.evaluation.projection import Cluster, project
from tests.run_kit import manifest_of


def test_a_projection_counts_pdfs_and_publishing(demo_corpus):
    measured = {"input_bytes": 1000, "seconds": {"pdf": 18, "extract": 54}}
    sample = Manifest(**manifest_of(demo_corpus) | measured)
    projection = project(sample, 1_000_000, Cluster(machines=2, cores=5, gigabits=0.001, price=1))
    assert (projection.pdf.files, projection.pdf.pages, projection.pdf.core_hours) == (3000, 2000, 5)
    stored = projection.corpus_bytes + projection.index_bytes + projection.ledger_bytes
    assert projection.publish_hours == pytest.approx(stored / 250_000 / 3600)
    assert projection.hours == pytest.approx(2 + projection.publish_hours)

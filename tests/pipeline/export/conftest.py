import pytest

from tests.export_kit import made_up_documents, write_corpus


@pytest.fixture(scope="session")
def documents():
    return list(made_up_documents())


@pytest.fixture(scope="session")
def made_up_corpus(documents, tmp_path_factory):
    """Shared between tests, so copy it before changing it."""
    return write_corpus(tmp_path_factory.mktemp("made-up"), documents)

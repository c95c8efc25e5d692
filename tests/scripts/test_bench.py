import pytest

from scripts.bench import generated
from scripts.bench.paths import with_references
from tests.corpus_kit import run, succeeded
from tests.run_kit import manifest_of


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize(("has_same_urls", "retired"), [(True, {"input": 4}), (False, {})])
def test_revisions_are_kept_and_replace_only_their_own_addresses(tmp_path, has_same_urls, retired):
    generated.write_texts(tmp_path / "input", 4)
    generated.write_revisions(tmp_path / "input", tmp_path / "later", has_same_urls)
    for dump in ("input", "later"):
        succeeded(run(tmp_path / dump, tmp_path / "out", "--dump", dump))
    manifest = manifest_of(tmp_path / "out", "later")
    assert (manifest["kept"], manifest["retired"]) == (4, retired)


def test_a_case_is_timed_after_those_that_it_is_compared_with():
    assert with_references(["new-versions"]) == ["texts", "new-pages", "new-versions"]

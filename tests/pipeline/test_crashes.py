"""Whichever change to the output folder is the last before a crash, the same command ends with the same corpus."""

import itertools
import shutil

import pytest

from lpdata.pipeline.storage import Storage
from scripts.sample import write_warc
from tests.corpus_kit import files_quoting, page, prose, run, succeeded, write_captures
from tests.pipeline.test_format_1 import FIXTURE
from tests.pipeline.test_reconciliation import HISTORY
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

pytestmark = pytest.mark.usefixtures("in_process")

EVERY = pytest.mark.parametrize("stride", [11, pytest.param(1, marks=pytest.mark.cluster)], ids=["some", "all"])


def state_of(output):
    dumps = sorted(folder.name for folder in (output / "dumps").iterdir())
    manifests = [manifest_of(output, dump) for dump in dumps]
    listed = {path for manifest in manifests for path in manifest["files"]}
    assert listed == {str(file.relative_to(output)) for file in output.glob("[cdi]*/**/*.parquet")}
    counts = [(manifest["kept"], manifest["dropped"], manifest["stale"]) for manifest in manifests]
    return corpus_of(output), [ledger_of(output, dump) for dump in dumps], counts


def crashing_at(moment, patch):
    """From that change on, none takes effect, as if the process were gone."""
    changes = itertools.count()

    def failing(method):
        def change(*arguments, **options):
            if next(changes) >= moment:
                raise KeyboardInterrupt
            return method(*arguments, **options)

        return change

    for name in "create", "move", "delete", "delete_folder":
        patch.setattr(Storage, name, failing(getattr(Storage, name)))


def check_convergence(before, command, stride, tmp_path, barred=None):
    undisturbed = shutil.copytree(before, tmp_path / "undisturbed")
    succeeded(command(undisturbed))
    for moment in itertools.count(stride // 2, stride):
        output = shutil.copytree(before, tmp_path / f"crash-{moment}")
        with pytest.MonkeyPatch.context() as patch:
            crashing_at(moment, patch)
            if command(output).status == 0:
                break
        succeeded(command(output))
        assert state_of(output) == state_of(undisturbed), moment
        assert not (barred and files_quoting(barred, output)), moment
    assert moment > stride


@pytest.fixture
def first_dump(tmp_path):
    pages = [page(f"https://a.example/{number}", 2024, prose(number)) for number in range(4)]
    succeeded(run(write_warc(tmp_path / "a.warc", pages), tmp_path / "before", "--dump", "a"))
    return tmp_path / "before"


@EVERY
def test_a_run_that_replaces_one_page_and_retires_another(first_dump, tmp_path, stride):
    pages = [
        page("https://a.example/0", 2025, f"{prose(0)} Amended."),
        page("https://a.example/1", 2025, "", opts_out=True),
    ]
    later = write_warc(tmp_path / "b.warc", pages)
    check_convergence(first_dump, lambda output: run(later, output, "--dump", "b"), stride, tmp_path, prose(1)[100:160])
    assert manifest_of(tmp_path / "undisturbed", "a")["dropped"] == {"versions/replaced": 1, "optout/later": 1}


@EVERY
def test_a_removal(first_dump, tmp_path, stride):
    check_convergence(
        first_dump, lambda output: lpdata("remove", output, "a.example/2"), stride, tmp_path, prose(2)[100:160]
    )


@EVERY
def test_a_migration(tmp_path, stride):
    check_convergence(FIXTURE, lambda output: lpdata("report", output), stride, tmp_path)


@pytest.mark.cluster
def test_the_reconciliation_of_migrated_dumps(tmp_path):
    migrated = shutil.copytree(HISTORY, tmp_path / "migrated")
    succeeded(lpdata("report", migrated))
    rows = write_captures(tmp_path / "new.jsonl", (None, None, prose("new")))
    check_convergence(migrated, lambda output: run(rows, output), 3, tmp_path, prose("opts-out")[100:160])

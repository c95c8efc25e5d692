"""`fixtures/format-1-history` has three dumps of a.example as lpdata 0.1.0 wrote them, without models. Never remake it.

| Page | Dump a, 2024 | Dump b, 2025 | Dump c, 2026 |
|---|---|---|---|
| `revised` | With a tracking parameter | A third is rewritten | |
| `opts-out` | Kept | Opts out | |
| `opted-out` | Opts out | Kept | |
| `unrelated` | Kept | Another text | |
| `dose` | 4000 mg | | 3000 mg, dropped as a copy |
| `port` | With a port | | |
"""

import shutil

import pytest

from lpdata.pipeline.records.ids import id_prefix
from scripts.sample import write_warc
from tests.corpus_kit import (
    explained,
    files_quoting,
    page,
    prose,
    published,
    run,
    settings,
    succeeded,
    sync_stale,
    texts_of,
    write_captures,
)
from tests.pipeline.test_format_1 import FIXTURE
from tests.run_kit import lpdata, manifest_of

pytestmark = pytest.mark.usefixtures("in_process")

HISTORY = FIXTURE.with_name("format-1-history")
OLD_DOSE = f"{prose('dose')} Take at most 4000 mg."
NEW_DOSE = f"{prose('dose')} Take at most 3000 mg."
REVISION = f"{prose('revised')[:930]} {prose('rewrittenrevised', 66)}"
CURRENT = [REVISION, *map(prose, ["opted-out", "unrelated", "other", "port"])]


@pytest.fixture
def output(tmp_path):
    return shutil.copytree(HISTORY, tmp_path / "out")


def test_a_run_retires_what_was_revised_or_opted_out_and_asks_for_what_was_dropped(output, tmp_path):
    told = succeeded(run(write_captures(tmp_path / "new.jsonl", (None, None, prose("new"))), output)).stderr
    assert texts_of(output) == sorted([*CURRENT, OLD_DOSE, prose("new")])
    assert not files_quoting(prose("opts-out")[100:160], output)
    old, new = explained(output, "https://a.example/revised?utm_source=mail")[0], explained(output, "a.example/revised")
    assert (old["rule"], old["replacement"]["id"]) == ("replaced", new[0]["id"])

    assert "Dump c is stale" in told
    revised = write_warc(tmp_path / "c.warc", [page("https://a.example/dose", 2026, NEW_DOSE)])
    succeeded(run(revised, output, "--dump", "c", "--replace"))
    assert texts_of(output) == sorted([*CURRENT, NEW_DOSE, prose("new")])


def test_a_run_that_keeps_every_version_honours_only_the_opt_outs(output, tmp_path):
    rows = write_captures(tmp_path / "new.jsonl", (None, None, prose("new")))
    succeeded(run(rows, output, *settings("versions.keep=all")))
    assert texts_of(output) == sorted([*CURRENT, OLD_DOSE, prose("revised"), prose("new")])


def test_other_commands_leave_it_to_sync(output):
    for folder in "dumps/c", "index/dump=c":  # or sync would fetch its input
        shutil.rmtree(output / folder)
    before = texts_of(output)
    assert "`lpdata sync` retires them" in succeeded(lpdata("report", output)).stderr
    assert texts_of(output) == before
    sync_stale(output)
    assert texts_of(output) == sorted([*CURRENT, OLD_DOSE])
    assert manifest_of(output, "a")["dropped"] == {"optout/noai": 1, "optout/later": 1, "versions/replaced": 1}
    after = published(output)
    assert "retires them" not in sync_stale(output).stderr
    assert published(output) == after


@pytest.mark.parametrize("entry", ["https://a.example/port", id_prefix("https://a.example/port")])
def test_a_page_whose_id_would_be_another_today_is_removed(output, entry):
    assert "dump a: 1" in succeeded(lpdata("remove", output, entry)).stderr
    assert prose("port") not in texts_of(output)

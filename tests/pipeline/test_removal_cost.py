"""A takedown reads what it touches, and still leaves its text in no file."""

import json
from unittest.mock import Mock

import pytest

from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.storage import Storage
from tests.corpus_kit import files_quoting, prose, run, settings, succeeded, write_captures
from tests.run_kit import ledger_of, lpdata
from tests.storage_kit import storage_with

pytestmark = pytest.mark.usefixtures("in_process")

URL = "https://news.example/story"
STORY = prose("story")
QUESTION = prose("benchmark", 13)
INDEXED = settings("run.task_megabytes=0.01")


@pytest.fixture
def inputs(tmp_path):
    """One copy fails a filter, and another is unlike the story until line dedup has cut its site's footer."""
    footer = "\n".join(prose(f"footer {line}", 20) for line in range(6))
    shards = {
        "story": [(URL, 2024, f"{STORY} Ask us.")],
        "filtered": [("https://spam.example/", 2024, f"{STORY} {QUESTION}")],
        "mirror": [(f"https://mirror.example/{n}", 2024, f"{prose(n or 'story')}\n{footer}") for n in range(8)],
        "other": [("https://other.example/", 2024, prose("other"))],
    }
    for name, captures in shards.items():
        write_captures(tmp_path / f"in/{name}.jsonl", *captures)
    return tmp_path / "in"


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    open_file = Storage.open
    monkeypatch.setattr(Storage, "open", lambda self, address: addresses.append(address) or open_file(self, address))
    return addresses


@pytest.mark.parametrize(("options", "files_read"), [(INDEXED, 3), ((), 4)], ids=["indexed", "small"])
def test_only_the_working_files_with_the_text_go(inputs, tmp_path, opened, options, files_read):
    output = tmp_path / "out"
    (tmp_path / "benchmark.txt").write_text(QUESTION)
    succeeded(run(inputs, output, *options, *settings(f"decontaminate.benchmarks.quiz={tmp_path}/benchmark.txt")))
    assert sorted(row["rule"] for row in ledger_of(output)) == ["near_duplicate", "quiz"]
    opened.clear()
    succeeded(lpdata("remove", output, URL))
    assert len({address for address in opened if "/extract-" in address}) == files_read
    assert not files_quoting(STORY[100:160], output)
    assert len(list(output.glob("work/local/extract-*/*"))) == 1

    succeeded(lpdata("remove", output, "https://other.example/", "https://mirror.example/1"))
    assert not files_quoting(prose("other")[100:160], output)


@pytest.mark.parametrize("fault", ["a run that failed", "a deleted file"])
def test_an_index_that_may_be_incomplete_is_not_trusted(inputs, tmp_path, fault):
    output = tmp_path / "out"
    succeeded(run(inputs, output, *INDEXED))
    if fault == "a deleted file":
        next(output.glob("work/local/keys/*.parquet")).unlink()
    else:
        write_captures(inputs / "new.jsonl", ("https://new.example/", 2024, STORY))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("lpdata.pipeline.job.clean", Mock(side_effect=KeyboardInterrupt))
            assert run(inputs, output, *INDEXED).status
    succeeded(lpdata("remove", output, URL))
    assert not files_quoting(STORY[100:160], output)


def test_a_summary_is_read_without_the_shards_however_the_manifest_is_arranged(inputs, tmp_path):
    output = tmp_path / "out"
    succeeded(run(inputs, output))
    file = output / "dumps/local/manifest.json"
    stored = file.read_text()
    without_shards = stored[: stored.index("filtered.jsonl")]
    for content in without_shards, json.dumps(json.loads(stored), indent=1, sort_keys=True):
        file.write_text(content)
        summary = Corpus(str(output), storage_with()).summary("local")
        assert summary.model_dump(include=set(Summary.model_fields)) == Summary.parse(stored, "").model_dump()

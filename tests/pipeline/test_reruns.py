import os
import shutil

import pytest

from lpdata.pipeline.storage import Storage
from tests.corpus_kit import (
    NO_CRAWLS,
    copy_of,
    explained,
    published,
    refusal,
    run,
    settings,
    succeeded,
    urls_of,
    write_articles,
)
from tests.run_kit import lpdata, manifest_of


def test_a_later_dump_drops_what_an_earlier_one_published(two_dumps):
    first, second = (manifest_of(two_dumps.output, dump) for dump in "ab")
    assert (first["kept"], first["dropped"]) == (4, {"minhash/near_duplicate": 1})
    assert (second["kept"], second["dropped"], second["favoured"]) == (1, {"minhash/in_other_dump": 2}, {"a": 2})
    assert not first["stale"]
    assert not second["stale"]


@pytest.mark.usefixtures("no_spark")
def test_a_moved_dump_without_its_work_is_still_up_to_date(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    shutil.rmtree(output / "work")
    (output / ".lpdata.lock").unlink()
    assert "up to date" in succeeded(run(two_dumps.inputs / "a", output, "--dump", "a")).stderr
    assert published(output) == published(two_dumps.output)


def test_a_threshold_redoes_one_pass_and_sync_the_dump_that_it_left_stale(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    benchmark = write_articles(tmp_path / "exam.jsonl", "exam.example", [0])
    change = settings(f"decontaminate.benchmarks.exam={benchmark}")
    summary = succeeded(run(two_dumps.inputs / "a", output, "--dump", "a", *change)).stderr
    redone = manifest_of(output, "a")
    assert redone["reused_passes"] == ["extract", "clean"]
    assert redone["dropped"]["decontaminate/exam"] == redone["counts"]["decontaminate/exam"] == 1
    assert len(list((output / "work/a").iterdir())) == 4
    assert manifest_of(output, "b")["stale"]
    assert "Dump b is stale" in summary

    assert "holds no Common Crawl dump" in succeeded(lpdata("sync", "--output", output, *NO_CRAWLS)).stderr
    mended = manifest_of(output, "b")
    assert (mended["stale"], mended["reused_passes"]) == (False, ["extract", "clean", "select"])
    assert "mirror.example/0" in urls_of(output)
    assert "mirror.example/1" not in urls_of(output)


def test_a_crash_while_publishing_rolls_forward(two_dumps, tmp_path, monkeypatch):
    output = copy_of(two_dumps.output, tmp_path)
    (output / "README.md").write_text("Our own words.")
    with monkeypatch.context() as patch:
        patch.setattr(Storage, "move", _crash)
        assert run(two_dumps.inputs / "b", output, "--dump", "b", *settings("minhash.scope=dump")).status == 130
    assert manifest_of(output, "b")["kept"] == 1
    assert "being published" in lpdata("explain", output, "mirror.example/0").stderr

    output = output.rename(tmp_path / "moved")
    (output / "dumps/a/insights.json").unlink()
    succeeded(lpdata("report", output))
    assert manifest_of(output, "b")["kept"] == 3
    assert explained(output, "mirror.example/0")[0]["kept"]
    assert not (output / "_staging").exists()
    assert [file.read_text() for file in output.glob("README-edited-*.md")] == ["Our own words."]


@pytest.mark.usefixtures("spark")
def test_added_touched_and_altered_files(tmp_path):
    inputs, output = tmp_path / "in", tmp_path / "out"
    touched = write_articles(inputs / "1.jsonl", "one.example", [1])
    succeeded(run(inputs, output))
    os.utime(touched, (0, 0))
    added = write_articles(inputs / "2.jsonl", "two.example", [2])
    succeeded(run(inputs, output))
    assert urls_of(output) == ["one.example/1", "two.example/2"]

    before = published(output)
    added.write_text(added.read_text().replace("Article", "Chapter"))
    altered = run(inputs, output)
    assert (altered.status, "alters 1 of the files" in altered.stderr) == (2, True)
    write_articles(added, "two.example", [2, 3])
    assert "alters 1 of the files" in refusal(run(inputs, output))
    assert published(output) == before

    touched.unlink()
    succeeded(run(inputs, output, "--replace"))
    assert urls_of(output) == ["two.example/2", "two.example/3"]


def test_lost_files_are_written_again_and_stray_ones_deleted(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    (part,) = output.glob("corpus/*/*/dump=b/*.parquet")
    part.rename(part.with_name("part-00007.parquet"))
    part.with_name("notes.txt").write_text("mine")
    assert "is missing or damaged" in lpdata("explain", output, "mirror.example/4").stderr
    succeeded(run(two_dumps.inputs / "b", output, "--dump", "b"))
    assert sorted(file.name for file in part.parent.iterdir()) == ["notes.txt", part.name]
    assert manifest_of(output, "b")["reused_passes"] == ["extract", "clean", "select", "choose"]
    assert not list(output.glob("README-*"))


def _crash(*_):
    raise KeyboardInterrupt

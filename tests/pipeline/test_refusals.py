"""What stops a run with one line, before Spark starts and before any file changes."""

import shutil

import pytest

from tests.corpus_kit import copy_of, published, refusal, run, settings, write_articles
from tests.run_kit import lpdata

pytestmark = pytest.mark.usefixtures("no_spark")


@pytest.fixture
def rows(tmp_path):
    return write_articles(tmp_path / "rows.jsonl", "first.example", [0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (settings("qualty.min_score=1"), "unknown config key qualty"),
        (settings("quality.models.en=/no/such/model"), "/no/such/model does not exist"),
        (settings("language.model=owner/name"), "hf://owner/name"),
        (settings("language.keep=en,de"), "models.de is not set"),
        (settings("url.blocklists=/no/list.txt"), "/no/list.txt does not exist"),
        (settings("domain.keep=lwa"), "domain.keep names lwa"),
        (settings("plugins=no_such_module:Stage"), "cannot load the plugin"),
        (["--config", "/no/config.yaml"], "cannot read the config"),
        (["--dump", "../up"], "cannot name a dump"),
        (["--dump", ""], "cannot name a dump"),
        (["--limit", "0"], "at least 1"),
        (["/no/such.warc.gz"], "/no/such.warc.gz does not exist"),
    ],
)
def test_a_wrong_command_makes_no_output_folder(rows, tmp_path, options, message):
    assert message in refusal(lpdata("run", rows, "--output", tmp_path / "out", *options))
    assert not (tmp_path / "out").exists()


def test_no_java(rows, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert "needs Java 17" in refusal(run(rows, tmp_path / "out"))


def test_input_that_is_empty_or_of_no_known_format(tmp_path):
    (tmp_path / "in").mkdir()
    assert "holds no input files" in refusal(run(tmp_path / "in", tmp_path / "out"))
    (tmp_path / "in/minutes.docx").write_bytes(b"PK\x03\x04")
    assert "minutes.docx" in refusal(run(tmp_path / "in", tmp_path / "out"))


@pytest.mark.parametrize(
    "own", ["README.md", "removed.txt", "work/local/a.txt", "corpus/a.parquet", "dumps/db/a.sql", "_staging/a", "index"]
)
def test_a_folder_with_the_users_own_files_is_left_alone(rows, tmp_path, own):
    file = tmp_path / "out" / own
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    assert "choose another folder" in refusal(run(rows, tmp_path / "out"))
    assert [path for path in (tmp_path / "out").rglob("*") if path.is_file()] == [file]


def test_an_output_that_is_a_file_or_the_input(rows, tmp_path):
    assert "is a file" in refusal(run(rows, rows))
    assert "both input and output" in refusal(run(tmp_path, tmp_path))


def test_a_dump_is_protected_from_other_input(two_dumps, rows, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    assert "lacks 2 of the files" in refusal(run(rows, output, "--dump", "a"))
    assert "lacks 1 of the files" in refusal(run(two_dumps.inputs / "a", output, "--dump", "a", "--limit", 1))
    assert published(output) == published(two_dumps.output)


def test_an_index_is_not_used_with_other_minhash_settings_or_in_part(two_dumps, rows, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    assert "other MinHash settings" in refusal(run(rows, output, *settings("minhash.rows=4")))
    shutil.rmtree(output / "index/dump=a")
    assert "index of dump a are missing" in refusal(run(rows, output))


def test_a_dump_is_not_deduplicated_against_its_backup(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    shutil.copytree(output / "dumps/a", output / "dumps/a.bak")
    assert "describes dump a" in refusal(run(two_dumps.inputs / "a", output, "--dump", "a"))


@pytest.mark.parametrize(
    ("content", "message"), [('{"format_version": 3}', "newer lpdata"), ("[1", "not an lpdata manifest")]
)
def test_a_manifest_that_cannot_be_understood(two_dumps, rows, tmp_path, content, message):
    output = copy_of(two_dumps.output, tmp_path)
    (output / "dumps/b/manifest.json").write_text(content)
    assert message in refusal(run(rows, output))


@pytest.mark.parametrize("command", [["explain", "a.example"], ["remove", "a.example"], ["report"]])
def test_a_folder_without_a_dump(tmp_path, command):
    assert "holds no finished dump" in refusal(lpdata(command[0], tmp_path, *command[1:]))
    assert not list(tmp_path.iterdir())

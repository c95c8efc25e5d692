"""What an export writes, and what it refuses to touch."""

import json
import shutil
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lpdata import InputError, LpdataError, export
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.records.schema import CORPUS
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.storage import Storage
from tests.corpus_kit import copy_of, published, refusal, settings, succeeded
from tests.export_kit import by_cell, exported, ids, total, write_corpus
from tests.run_kit import corpus_of, lpdata
from tests.servers import CREDENTIALS, moto

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"
OPTIONS = ["--format=parquet", "--validation=0.2", "--shard-words=10000"]


@pytest.fixture(scope="module")
def finished(spark, made_up_corpus, tmp_path_factory):
    output = tmp_path_factory.mktemp("export")
    succeeded(lpdata("export", made_up_corpus, "--output", output, *OPTIONS))
    return output


def shards_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/part-*")}


def test_rows_are_the_corpuss_own_and_are_shuffled(finished, documents):
    rows = exported(finished)
    expected = [dict.fromkeys(CORPUS.names) | row for row in documents if row["domain"] != "other"]
    assert {row["id"]: row for row in rows} == {row["id"]: row for row in expected}
    assert len(rows) == len(expected)
    opening = exported(finished, "train")[:30]
    assert len(by_cell(opening)) >= 4
    assert [row["id"] for row in opening] != ids(opening)


def test_the_manifest_describes_the_files(finished):
    manifest = json.loads((finished / "manifest.json").read_bytes())
    sizes = {path: len(content) for path, content in shards_of(finished).items()}
    assert {path: file["bytes"] for path, file in manifest["files"].items()} == sizes
    assert len(sizes) == 5
    for split in ("train", "validation"):
        assert manifest["splits"][split] == {
            cell: {"documents": len(rows), "words": total(rows), "tokens": total(rows, "tokens")}
            for cell, rows in by_cell(exported(finished, split)).items()
        }
    assert manifest["corpus_revision"] in (finished / "README.md").read_text()


def test_the_seed_alone_decides_the_files(finished, made_up_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("lpdata.pipeline.export.job._DOCUMENTS_PER_TASK", 90)
    succeeded(lpdata("export", made_up_corpus, "--output", tmp_path / "same", *OPTIONS))
    assert shards_of(tmp_path / "same") == shards_of(finished)
    monkeypatch.undo()
    succeeded(lpdata("export", made_up_corpus, "--output", tmp_path / "other", *OPTIONS, "--seed=1"))
    assert ids(exported(tmp_path / "other", "validation")) != ids(exported(finished, "validation"))


def load(folder, tmp_path):
    return datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))


def test_datasets_loads_parquet(finished, tmp_path):
    loaded = load(finished, tmp_path)
    assert {split: rows.to_list() for split, rows in loaded.items()} == {
        split: exported(finished, split) for split in ("train", "validation")
    }


def test_datasets_loads_json_lines_with_a_plugins_column_that_one_dump_lacks(spark, documents, tmp_path, capfd):
    plain = [row for row in documents[:40] if row["dump"] == "a"]
    tagged = [row | {"tickers": ["ACME"]} for row in documents[:40] if row["dump"] == "b"]
    write_corpus(tmp_path / "corpus", plain)
    write_corpus(tmp_path / "corpus", tagged, CORPUS.append(pa.field("tickers", pa.list_(pa.string()))))
    manifest = export(tmp_path / "corpus", tmp_path / "set", shard_words=300)
    assert (manifest.documents, *capfd.readouterr()) == (40, "", "")
    empty = dict.fromkeys([*CORPUS.names, "tickers"])
    loaded = load(tmp_path / "set", tmp_path)["train"]
    assert {row["id"]: row for row in loaded} == {row["id"]: empty | row for row in plain + tagged}


def test_a_folder_of_release_0_1_is_read_and_not_changed_and_its_takedowns_hold(spark, tmp_path):
    corpus = copy_of(FORMAT_1, tmp_path)
    gone, *rest = (row for row in corpus_of(corpus) if row["domain"] != "other")
    (corpus / layout.REMOVED).write_text(gone["url"])
    before = published(corpus)
    succeeded(lpdata("export", corpus, "--output", tmp_path / "set"))
    rows = exported(tmp_path / "set")
    assert {row["id"]: (row["text"], row["title"]) for row in rows} == {row["id"]: (row["text"], None) for row in rest}
    assert published(corpus) == before
    assert "no token counts" in refusal(lpdata("export", corpus, "--output", tmp_path / "new", "--tokens=9"))


def test_secrets_in_the_urls_of_release_0_1_are_masked(spark, tmp_path):
    corpus = copy_of(FORMAT_1, tmp_path)
    (file,) = corpus.glob("corpus/language=en/domain=law/*/*.parquet")
    table = pq.ParquetFile(file).read()
    urls = pa.repeat("https://jo:hunter2@law.example/a?to=jo@mail.example&password=hunter2", len(table))
    pq.write_table(table.set_column(table.column_names.index("url"), "url", urls), file)
    succeeded(lpdata("export", corpus, "--output", tmp_path / "set", "--language=en", "--domain=law"))
    assert {row["url"] for row in exported(tmp_path / "set")} == {
        "https://law.example/a?to=[EMAIL]&password=[PASSWORD]"
    }


def test_from_s3_to_s3(spark, finished, made_up_corpus, monkeypatch):
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setitem(spark.sparkContext.environment, name, value)
    with moto() as server:
        root = server.new_bucket()
        bucket = root.removeprefix("s3://")
        for path, content in published(made_up_corpus).items():
            server.client.put_object(Bucket=bucket, Key=f"corpus/{path}", Body=content)
        endpoint = settings(f"storage.endpoint_url={server.url}")
        succeeded(lpdata("export", f"{root}/corpus", "--output", f"{root}/set", *OPTIONS, *endpoint))
        for path, content in shards_of(finished).items():
            assert server.client.get_object(Bucket=bucket, Key=f"set/{path}")["Body"].read() == content


def test_a_finished_export_is_replaced_only_on_request(finished, made_up_corpus, tmp_path, no_spark):
    output = copy_of(finished, tmp_path)
    succeeded(lpdata("export", made_up_corpus, "--output", output, *OPTIONS))
    assert "--replace" in refusal(lpdata("export", made_up_corpus, "--output", output))
    changed = shutil.copytree(made_up_corpus, tmp_path / "changed")
    shutil.rmtree(changed / "dumps/b")
    assert "another revision" in refusal(lpdata("export", changed, "--output", output, *OPTIONS))
    (output / "train/mine.jsonl").touch()
    assert "train/mine.jsonl" in refusal(lpdata("export", made_up_corpus, "--output", output, "--replace"))
    assert shards_of(output) == shards_of(finished)


def test_an_export_that_dies_while_it_replaces_another_is_redone(finished, made_up_corpus, tmp_path, monkeypatch):
    output = copy_of(finished, tmp_path)
    (output / "notes.txt").write_text("mine")
    with monkeypatch.context() as patch:
        patch.setattr(Storage, "move", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            lpdata("export", made_up_corpus, "--output", output, "--replace", "--language=ko")
    assert not (output / "manifest.json").exists()
    succeeded(lpdata("export", made_up_corpus, "--output", output, "--language=ko"))
    assert published(output).keys() == {"README.md", "manifest.json", "notes.txt", "train/part-00000.jsonl"}


def test_a_corpus_that_changes_meanwhile_gives_no_export(spark, made_up_corpus, tmp_path, monkeypatch):
    corpus = copy_of(made_up_corpus, tmp_path)
    monkeypatch.setattr(Progress, "say", lambda *_: (corpus / layout.REMOVED).write_text("blog.test"))
    with pytest.raises(LpdataError, match="changed during the export"):
        export(corpus, tmp_path / "set")
    assert not list(tmp_path.glob("set/**/part-*"))


def test_the_function_refuses_an_unknown_format(made_up_corpus, tmp_path):
    with pytest.raises(InputError, match="'jsonl' or 'parquet'"):
        export(made_up_corpus, tmp_path, format="csv")


def test_a_missing_file_is_named(spark, made_up_corpus, tmp_path):
    corpus = copy_of(made_up_corpus, tmp_path)
    (lost,) = corpus.glob("corpus/language=en/domain=law/dump=a/*")
    lost.unlink()
    result = lpdata("export", corpus, "--output", tmp_path / "set")
    assert result.status == 1
    assert f"{lost} is missing" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("path", ["notes.txt", "train/part-00000.jsonl", "manifest.json", "README.md"])
def test_a_users_folder_is_never_written_to(made_up_corpus, tmp_path, path, no_spark):
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text("{}")
    assert path in refusal(lpdata("export", made_up_corpus, "--output", tmp_path, "--replace"))
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [tmp_path / path]


def test_a_corpus_that_is_being_published_is_refused(made_up_corpus, tmp_path, no_spark):
    corpus = copy_of(made_up_corpus, tmp_path)
    assert "among the files of the corpus" in refusal(lpdata("export", corpus, "--output", corpus / "corpus/set"))
    (corpus / layout.STAGING).mkdir()
    (corpus / layout.PUBLISH_RECORD).touch()
    assert "being published" in lpdata("export", corpus, "--output", tmp_path / "set").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--words=5 --best=0.5", "only one of them"),
        ("--words=0", "greater than 0"),
        ("--validation=10", "less than 1"),
        ("--best=nan", "best cannot be nan"),
        ("--mix=law=50", "less than or equal to 1"),
        ("--since=01/02/2024", "valid date"),
        ("--since=2024-02-01 --until=2024-01-01", "no day lies between"),
        ("--domain=legal", "choose among finance, law, medical, other"),
        ("--language=ko --domain=medical", "no document in those"),
        ("--mix=law", "with its share"),
        ("--mix=law=0.2,law=0.3", "each name once"),
        ("--mix=legal=0.5", "the mix names 'legal'"),
        ("--mix=law=0.7,finance=0.7", "add up to 1.4"),
    ],
)
def test_bad_options_are_refused_at_once(made_up_corpus, tmp_path, no_spark, options, message):
    assert message in refusal(lpdata("export", made_up_corpus, "--output", tmp_path / "set", *options.split()))
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--since=2030-01-01", "widen the range"),
        ("--words=3", "not one document fits"),
        ("--language=ko --domain=finance --max-site-share=0.5", "a larger share"),
        ("--language=ko --domain=finance --validation=0.5", "from one site"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(spark, made_up_corpus, tmp_path, options, message):
    result = lpdata("export", made_up_corpus, "--output", tmp_path, *options.split())
    assert result.status == 2
    assert message in result.stderr

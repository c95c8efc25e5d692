import json

import pytest

from tests.corpus_kit import article, refusal, run, settings, succeeded
from tests.run_kit import corpus_of, ledger_of, manifest_of

pytestmark = pytest.mark.usefixtures("in_process")


def test_a_folder_of_documents_shares_working_files_and_loses_only_a_missing_one(tmp_path):
    folder = tmp_path / "in"
    (folder / "acts").mkdir(parents=True)
    names = [f"acts/{number:02}.txt" for number in range(40)]
    for number, name in enumerate(names):
        (folder / name).write_text(article(number))
    (folder / "page.html").write_text(f"<main><article><p>{article(40)}</p></article></main>")
    (folder / "blank.md").touch()
    (folder / "acts/20-gone.txt").symlink_to("nowhere")
    output = tmp_path / "out"

    succeeded(run(folder, output, *settings("run.max_unreachable_shards=1")))

    rows = corpus_of(output)
    assert sorted(row["source_id"] for row in rows) == [*names, "page.html"]
    assert all(row["source_file"] == f"{folder}/{row['source_id']}" for row in rows)
    assert [(row["source_id"], row["rule"]) for row in ledger_of(output)] == [("blank.md", "no_text")]
    manifest = manifest_of(output)
    assert len({shard["checksum"] for shard in manifest["shards"].values()}) == 42
    assert list(manifest["unreachable"]) == [f"{folder}/acts/20-gone.txt"]
    assert manifest["counts"]["read/no_address"] == 41
    assert len(list(output.glob("work/local/extract-*/*.parquet"))) <= 3


def test_named_and_carried_columns_reach_the_corpus_masked(tmp_path):
    row = {
        "body": article(0),
        "no": "2019-1",
        "title": "Write to jane.roe@mail.com",
        "published_at": "2019-05-01",
        "case": {
            "where": "https://court.example/1",
            "clerk": "jane.roe@mail.com",
            "copy": "https://u:hunter2@a.example/",
        },
    }
    source = tmp_path / "rows.jsonl"
    source.write_text(json.dumps(row))
    output = tmp_path / "out"
    options = settings("input.text=body", "input.id=no", "input.carry=case.clerk,case.copy")

    assert "'case.were'" in refusal(run(source, output, *options, *settings("input.url=case.were")))
    succeeded(run(source, output, *options))
    succeeded(run(source, output, *options, *settings("input.url=case.where")))

    [kept] = corpus_of(output)
    assert (kept["url"], kept["source_id"], kept["published_at"].year) == ("https://court.example/1", "2019-1", 2019)
    assert (kept["title"], kept["clerk"]) == ("Write to [EMAIL]", "[EMAIL]")
    assert "hunter2" not in kept["copy"]
    assert manifest_of(output)["counts"]["read/no_date"] == 1

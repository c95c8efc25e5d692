import pyarrow.parquet as pq
import pytest

from tests.corpus_kit import (
    article,
    copy_of,
    explained,
    published,
    refusal,
    run,
    settings,
    succeeded,
    urls_of,
    write_articles,
    write_rows,
)
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of
from tests.servers import CREDENTIALS, moto


def files_quoting(text, output):
    def content(file):
        if file.suffix != ".parquet":
            return file.read_text()
        return f"{pq.ParquetFile(file).read().to_pylist()} {pq.read_metadata(file).metadata}"

    return [file for file in output.rglob("*") if file.is_file() and text in content(file)]


def test_nothing_of_a_removed_page_is_left_but_its_ledger_row(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    assert {file.suffix for file in files_quoting(article(3)[:60], output)} == {".parquet", ".json", ".html"}
    result = succeeded(lpdata("remove", output, "http://www.second.example/3", "https://typo.example"))
    assert not files_quoting(article(3)[:60], output)
    assert urls_of(output) == [url for url in urls_of(two_dumps.output) if url != "second.example/3"]
    assert explained(output, "second.example/3")[0]["rule"] == "removed"
    manifest = manifest_of(output, "a")
    assert (manifest["kept"], manifest["dropped"]["optout/removed"], len(ledger_of(output, "a"))) == (3, 1, 2)
    assert result.stderr.splitlines() == [
        "Documents removed from dump a: 1",
        "Documents removed from dump b: 0",
        "No stored document matched https://typo.example; later dumps will go without it.",
        "https://typo.example is one page. For the whole site, give typo.example",
    ]
    assert len(list(output.glob("work/a/extract-*/*.parquet"))) == 1  # that of the other shard

    before = published(output)
    succeeded(lpdata("remove", output, "http://www.second.example/3"))
    assert published(output) == before


def test_a_removed_site_stays_out_and_no_longer_displaces_copies(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    (tmp_path / "list.txt").write_text("first.example\nmirror.example/*\n")
    succeeded(lpdata("remove", output, "--from", tmp_path / "list.txt"))
    assert manifest_of(output, "b")["kept"] == 0
    assert not list(output.glob("corpus/*/*/dump=b/*"))
    assert explained(output, "mirror.example/0")[0]["original"]["rule"] == "removed"

    texts = {"https://news.first.example/9": article(9), "https://xn--3e0b707e.kr/0": article(0)}
    succeeded(run(write_rows(tmp_path / "later.jsonl", texts), output))
    assert manifest_of(output)["dropped"] == {"optout/removed": 1}
    assert explained(output, "https://한국.kr/0")[0]["kept"]
    for name in "insights.json", "report.html":
        assert "first.example/9" not in (output / "dumps/local" / name).read_text()
        assert "Article 9" not in (output / "dumps/local" / name).read_text()


def test_the_report_stops_quoting_a_removed_pages_copies(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    succeeded(lpdata("remove", output, "first.example/0"))
    assert not files_quoting(article(0)[:60], output / "dumps")
    assert files_quoting(article(1)[:60], output / "dumps/b")


def test_the_demo_keeps_its_columns_and_counts(demo_corpus, tmp_path):
    output, before = copy_of(demo_corpus, tmp_path), corpus_of(demo_corpus)
    succeeded(lpdata("remove", output, before[0]["url"]))
    assert corpus_of(output) == before[1:]
    manifest = manifest_of(output)
    assert manifest["records"] == manifest["kept"] + sum(manifest["dropped"].values())
    assert sum(file["words"] for file in manifest["files"].values()) == sum(row["words"] for row in before[1:])
    assert before[0]["url"] not in (output / "dumps/local/insights.json").read_text()


def test_a_corpus_that_was_copied_to_s3(two_dumps, monkeypatch):
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)
    with moto() as server:
        bucket, endpoint = server.new_bucket(), settings(f"storage.endpoint_url={server.url}")
        for path, content in published(two_dumps.output).items():
            server.client.put_object(Bucket=bucket.removeprefix("s3://"), Key=path, Body=content)
        assert (
            "dump a: 3" in succeeded(lpdata("remove", bucket, "first.example/*", "second.example/2", *endpoint)).stderr
        )
        assert "optout/removed" in succeeded(lpdata("explain", bucket, "first.example/1", *endpoint)).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "at least one address"),
        (["first.example", "not an address"], "is not one page's URL"),
        (["list.txt"], "give it with --from"),
        (["--from", "missing.txt"], "cannot read missing.txt"),
        (["--from", "list.txt"], "one address on each line"),
    ],
)
def test_a_wrong_request_removes_nothing(two_dumps, tmp_path, monkeypatch, arguments, message):
    output = copy_of(two_dumps.output, tmp_path)
    monkeypatch.chdir(tmp_path)
    write_articles(tmp_path / "list.txt", "first.example", [0])
    assert message in refusal(lpdata("remove", output, *arguments))
    assert published(output) == published(two_dumps.output)

from urllib.parse import quote

import pytest

from scripts.sample import write_warc
from tests.corpus_kit import (
    article,
    copy_of,
    explained,
    files_quoting,
    page,
    prose,
    published,
    refusal,
    run,
    settings,
    succeeded,
    sync_stale,
    texts_of,
    urls_of,
    write_articles,
    write_captures,
    write_rows,
)
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of
from tests.servers import CREDENTIALS, moto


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


@pytest.mark.usefixtures("in_process")
class TestCopies:
    SHORT = ("https://news.example/story", 2024, prose("story"))
    LONG = ("https://mirror.example/story", 2024, f"{prose('story')} Read more here.")
    OTHER = ("https://news.example/other", 2024, prose("other"))

    @pytest.mark.parametrize("removed", [SHORT, LONG], ids=["the copy", "the original"])
    def test_a_pages_text_goes_wherever_it_was_kept_and_stays_out(self, tmp_path, removed):
        rows, output = write_captures(tmp_path / "a.jsonl", self.SHORT, self.LONG, self.OTHER), tmp_path / "out"
        succeeded(run(rows, output))
        assert "No stored document" not in succeeded(lpdata("remove", output, removed[0])).stderr
        assert texts_of(output) == [prose("other")]
        assert not files_quoting(prose("story")[100:160], output)

        later = write_captures(tmp_path / "b.jsonl", ("https://third.example/", 2025, f"Reposted. {prose('story')}"))
        succeeded(run(later, output, "--dump", "later"))
        succeeded(run(rows, output, *settings("lines.min_pages=4")))
        assert texts_of(output) == [prose("other")]
        assert not files_quoting(prose("story")[100:160], output)
        assert f"for the entry {removed[0]} of" in lpdata("explain", output, "https://third.example/").stdout

    def test_emptying_the_list_undoes_it(self, tmp_path):
        rows, output = write_captures(tmp_path / "a.jsonl", self.SHORT, self.OTHER), tmp_path / "out"
        succeeded(run(rows, output))
        for redo in (lambda: succeeded(run(rows, output))), (lambda: sync_stale(output)):
            succeeded(lpdata("remove", output, self.SHORT[0]))
            assert "up to date" in run(rows, output).stderr
            (output / "removed.txt").write_text("")
            redo()
            assert texts_of(output) == sorted([prose("story"), prose("other")])

    def test_a_page_that_is_listed_before_it_is_seen_takes_its_stored_copy_with_it(self, tmp_path):
        output = tmp_path / "out"
        succeeded(run(write_captures(tmp_path / "a.jsonl", self.LONG, self.OTHER), output))
        (output / "removed.txt").write_text(self.SHORT[0])
        succeeded(run(write_captures(tmp_path / "b.jsonl", self.SHORT), output, "--dump", "later"))
        assert texts_of(output) == [prose("other")]
        assert not files_quoting(prose("story")[100:160], output)

    @pytest.mark.parametrize("options", [settings("minhash.scope=dump"), settings("minhash.enabled=false")])
    def test_copies_that_deduplication_left_go_too(self, tmp_path, options):
        output = tmp_path / "out"
        for name, capture in ("a", self.SHORT), ("b", self.LONG):
            succeeded(run(write_captures(tmp_path / f"{name}.jsonl", capture), output, "--dump", name, *options))
        succeeded(lpdata("remove", output, self.SHORT[0]))
        assert texts_of(output) == []

    @pytest.mark.parametrize(("site", "left"), [("news.example", LONG), ("mirror.example", SHORT)])
    def test_a_site_leaves_other_sites_their_copies(self, tmp_path, site, left):
        output = tmp_path / "out"
        succeeded(run(write_captures(tmp_path / "a.jsonl", self.SHORT, self.LONG), output))
        succeeded(lpdata("remove", output, site))
        sync_stale(output)
        assert texts_of(output) == [left[2]]


@pytest.mark.usefixtures("in_process")
def test_ids_and_source_ids_name_documents(tmp_path):
    captures = [
        (f"https://a.example/{n}" if n else None, None, prose(n), ("id", f"acts/act {n}.pdf")) for n in range(4)
    ]
    rows, output = write_captures(tmp_path / "a.jsonl", *captures), tmp_path / "out"
    succeeded(run(rows, output))
    (first,) = explained(output, "acts/act 1.pdf")
    assert first["url"] == "https://a.example/1"
    succeeded(lpdata("remove", output, first["id"], "acts/act 0.pdf", "acts/act 2.pdf"))
    assert texts_of(output) == [prose(3)]
    succeeded(run(rows, output, *settings("lines.min_pages=4")))
    assert texts_of(output) == [prose(3)]


@pytest.mark.usefixtures("in_process")
def test_a_source_id_that_is_an_e_mail_address_is_masked_and_still_names_its_row(tmp_path):
    captures = [(None, None, prose(name), ("id", f"{name}@mail.example")) for name in ("pat", "kim")]
    output = tmp_path / "out"
    succeeded(run(write_captures(tmp_path / "a.jsonl", *captures), output))
    succeeded(lpdata("remove", output, "pat@mail.example"))
    assert texts_of(output) == [prose("kim")]
    assert not files_quoting("mail.example", output)


@pytest.mark.usefixtures("in_process")
def test_an_address_matches_no_other_and_its_secrets_are_not_stored(tmp_path):
    in_euc_kr = [f"https://dic.example/view?word={quote(word, encoding='euc-kr')}" for word in ("형법", "세법", "보험")]
    with_secrets = [f"https://jo:hunter2@list.example/r?email={name}%40mail.example" for name in ("pat", "kim", "lee")]
    urls = [*in_euc_kr, *with_secrets]
    pages, output = write_warc(tmp_path / "a.warc", [page(url, 2024, prose(url)) for url in urls]), tmp_path / "out"
    succeeded(run(pages, output))
    assert [fate["kept"] for fate in explained(output, with_secrets[0])] == [True]
    succeeded(lpdata("remove", output, in_euc_kr[0], with_secrets[0]))
    for _ in range(2):
        assert texts_of(output) == sorted(map(prose, [*in_euc_kr[1:], *with_secrets[1:]]))
        assert not files_quoting("hunter2", output) + files_quoting("mail.example", output)
        succeeded(run(pages, output, *settings("lines.min_pages=4")))
    succeeded(lpdata("remove", output, "https://list.example/r?email=[EMAIL]"))
    assert texts_of(output) == sorted(map(prose, in_euc_kr[1:]))


@pytest.mark.usefixtures("in_process")
def test_a_removal_does_not_grow_when_the_dump_is_redone(tmp_path):
    template = prose("template", 170)
    rulings = [(f"https://court{number}.example/", 2024, f"{template} {prose(number, 35)}") for number in range(8)]
    rows, output = write_captures(tmp_path / "a.jsonl", *rulings), tmp_path / "out"
    succeeded(run(rows, output))
    before = corpus_of(output)
    succeeded(lpdata("remove", output, before[0]["url"]))
    succeeded(run(rows, output, *settings("lines.min_pages=4")))
    assert [row["id"] for row in corpus_of(output)] == [row["id"] for row in before[1:]]


@pytest.mark.usefixtures("in_process")
def test_the_version_that_a_removed_document_replaced_stays_out(tmp_path):
    old, new = prose("leaflet"), f"{prose('leaflet')[:930]} {prose('rewritten', 66)}"
    rows = write_captures(tmp_path / "a.jsonl", ("https://a.example/", 2024, old), ("https://a.example/", 2026, new))
    output = tmp_path / "out"
    succeeded(run(rows, output))
    succeeded(lpdata("remove", output, corpus_of(output)[0]["id"]))
    succeeded(run(rows, output, *settings("lines.min_pages=4")))
    succeeded(run(write_captures(tmp_path / "b.jsonl", ("https://mirror.example/", 2026, old)), output, "--dump", "b"))
    assert texts_of(output) == []


def test_the_lists_comments_stay_and_its_secrets_go(two_dumps, tmp_path):
    output = copy_of(two_dumps.output, tmp_path)
    (output / "removed.txt").write_text("# March\nhttps://jo:hunter2@first.example/0  # by mail\n")
    succeeded(lpdata("remove", output, "first.example/1"))
    assert (output / "removed.txt").read_text() == "# March\nhttps://first.example/0  # by mail\nfirst.example/1\n"
    assert "name its pages" in refusal(lpdata("remove", output, "a.example/u/kim@corp.example/*"))

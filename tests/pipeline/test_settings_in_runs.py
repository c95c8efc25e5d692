"""Stages that are turned off or on, and inputs from which nothing is kept."""

import json

import pytest

from scripts.sample import Page, write_warc
from tests.corpus_kit import STAGES, article, run, settings, succeeded, turned_off, write_rows
from tests.run_kit import corpus_of, ledger_of, lpdata, manifest_of

SCORES = ["language_score", "uniblock_score", "quality_score", "domain_score"]


@pytest.mark.usefixtures("spark")
def test_with_every_stage_off_text_passes_through(tmp_path):
    texts = {"https://casino-slots.example/1": "Mail jo@example.org", "https://b.example/1": "Mail jo@example.org"}
    write_rows(tmp_path / "in/rows.jsonl", texts)
    write_warc(tmp_path / "in/pages.warc", [Page("https://c.example/", "<p>A page</p>")])
    missing_model = settings("quality.models.en=/no/such/model")
    succeeded(lpdata("run", tmp_path / "in", "--output", tmp_path / "out", *turned_off(*STAGES), *missing_model))
    rows = corpus_of(tmp_path / "out")
    assert {row["url"]: row["text"] for row in rows} == texts
    assert {row["site"] for row in rows} == {"casino-slots.example", "b.example"}
    assert {(row["language"], row["domain"], row["words"], *map(row.get, SCORES)) for row in rows} == {
        ("und", "other", 2, None, None, None, None)
    }
    assert manifest_of(tmp_path / "out")["dropped"] == {"extract/turned_off": 1}
    assert not (tmp_path / "out/index").exists()


@pytest.mark.parametrize("stage", STAGES)
def test_score_works_with_any_one_stage_off(demo_crawl, stage):
    lines = succeeded(lpdata("score", demo_crawl, *turned_off(stage))).stdout.splitlines()
    failed = {rule for line in lines for rule in json.loads(line)["failed"] if rule.startswith(f"{stage}/")}
    assert lines
    assert failed <= {"extract/turned_off", "pdf/turned_off"}


def test_score_and_extract_agree_with_run(demo_crawl, demo_corpus):
    def lines(command):
        return list(map(json.loads, succeeded(lpdata(command, demo_crawl)).stdout.splitlines()))

    pages = {page["url"]: page | scores for page, scores in zip(lines("extract"), lines("score"), strict=True)}
    for row in corpus_of(demo_corpus):
        assert (pages[row["url"]]["failed"], pages[row["url"]]["language"]) == ([], row["language"])
    for row in ledger_of(demo_corpus):
        if row["stage"] not in ("read", "lines", "minhash", "versions"):
            assert any(rule.startswith(row["stage"]) for rule in pages[row["url"]]["failed"])
    assert all((page["text"] is None) == (page["error"] is not None) for page in pages.values())
    assert all(page["quality_score"] is None for page in pages.values() if page["language"] not in ("en", "ko"))


@pytest.mark.usefixtures("spark")
@pytest.mark.parametrize("pages", [[], [Page("https://a.example/", "<p> </p>")]], ids=["no records", "all dropped"])
def test_an_empty_dump_is_published_with_a_warning(tmp_path, pages):
    summary = succeeded(run(write_warc(tmp_path / "pages.warc", pages), tmp_path / "out")).stderr
    manifest = manifest_of(tmp_path / "out")
    assert (manifest["records"], manifest["kept"], len(ledger_of(tmp_path / "out"))) == (len(pages), 0, len(pages))
    assert "The dump is empty" in summary
    succeeded(lpdata("remove", tmp_path / "out", "a.example"))


@pytest.mark.usefixtures("spark")
def test_tokens_are_counted_and_nothing_private_is_quoted(tmp_path):
    def page(name, opening, head="", headers=()):
        body = f"<head>{head}</head><main><article><p>{opening} {article(name)}</p></article></main>"
        return Page(f"https://a.example/{name}", body, headers=dict(headers))

    pages = [
        page("kept", "Write to jo.secret@example.org."),
        page("meta", "Reserved words.", head='<meta name="robots" content="noai">'),
        page("header", "Reserved words.", headers={"TDM-Reservation": "1"}),
    ]
    model = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": model, "pre_tokenizer": {"type": "WhitespaceSplit"}}))
    output = tmp_path / "out"
    succeeded(
        run(write_warc(tmp_path / "a.warc", pages), output, *settings(f"tokens.tokenizer={tmp_path}/tokenizer.json"))
    )
    (row,) = corpus_of(output)
    assert row["tokens"] == len(row["text"].split())
    assert sum(file["tokens"] for file in manifest_of(output)["files"].values()) == row["tokens"]
    for name in "insights.json", "report.html":
        shown = (output / "dumps/local" / name).read_text()
        assert "Write to [EMAIL]" in shown
        assert "jo.secret" not in shown
        assert "Reserved words" not in shown


@pytest.mark.usefixtures("in_process")
def test_a_run_that_forgets_its_config_keeps_the_lists(tmp_path):
    texts = {f"https://{site}.example/": article(site) for site in ("blocked", "benchmark", "fine")}
    write_rows(tmp_path / "in/rows.jsonl", texts)
    (tmp_path / "blocked.txt").write_text("blocked.example\n")
    write_rows(tmp_path / "exam.jsonl", {"https://exam.example/": article("benchmark")})
    config = tmp_path / "config.yaml"
    config.write_text(f"url.blocklists: [{tmp_path}/blocked.txt]\ndecontaminate.benchmarks.exam: {tmp_path}/exam.jsonl")

    def barred(dump, *options):
        succeeded(run(tmp_path / "in", tmp_path / "out", "--dump", dump, *options))
        return {row["stage"] for row in ledger_of(tmp_path / "out", dump)} & {"url", "decontaminate"}

    assert barred("first", "--config", config) == {"url", "decontaminate"}
    assert barred("first") == {"url", "decontaminate"}
    assert barred("second") == {"url", "decontaminate"}
    assert barred("second", *settings("url.blocklists=[]")) == {"decontaminate"}
    assert barred("first") == {"url", "decontaminate"}
    config.write_text("url.blocklists: []")
    assert barred("first", "--config", config) == set()

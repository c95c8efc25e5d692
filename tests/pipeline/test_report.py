import shutil
from collections import Counter
from datetime import UTC, datetime, timedelta

import datasets
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from ruamel.yaml import YAML
from selectolax.lexbor import LexborHTMLParser

from lpdata.pipeline.config.layers import merge
from lpdata.pipeline.config.settings import defaults
from lpdata.pipeline.corpus.insights import Example, Histogram, Insights
from lpdata.pipeline.corpus.manifest import CoveredShard, Manifest, StoredFile
from lpdata.pipeline.corpus.profiles import Profile, Totals
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.records.schema import CORPUS
from lpdata.pipeline.report import render_card, render_overview, render_report, warnings
from lpdata.pipeline.report.files import write_overview
from lpdata.pipeline.report.histograms import MOST_BARS, chart_of
from lpdata.pipeline.report.rules import meaning
from tests.export_kit import made_up_documents, write_corpus
from tests.run_kit import corpus_of, manifest_of
from tests.storage_kit import storage_with

PARTS = [(language, domain) for language in ("en", "ko") for domain in ("finance", "law", "medical", "other")]
FINISHED = datetime(2024, 3, 1, tzinfo=UTC)
MARKUP = '</blockquote></style><script>document.title="ran"</script><img src=x onerror="alert(1)">{{ 7 * 7 }}'
KOREAN = "대법원은 임대차 계약이 유효하다고 판단하였다."


def manifest(dump="first", parts=PARTS, dropped=None, settings=None, scale=1, **fields):
    dropped = dropped or {"language/cld2": 900, "heuristics/min_words": 30, "quality/min_score": 20}
    files = {
        f"corpus/language={language}/domain={domain}/dump={dump}/0.parquet": StoredFile(
            kind="corpus",
            rows=10 * scale,
            words=3000 * scale,
            bytes=1,
            first="",
            last="",
            language=language,
            domain=domain,
        )
        for language, domain in parts
    }
    made = {
        "dump": dump,
        "lpdata_version": "0.1.0",
        "finished_at": FINISHED,
        "records": (10 * len(parts) + sum(dropped.values())) * scale,
        "kept": 10 * len(parts) * scale,
        "dropped": {rule: count * scale for rule, count in dropped.items()},
        "counts": {"pii/email": 3},
        "stages": ["read", "url", "language", "heuristics", "quality", "domain"],
        "seconds": {"shuffle": 1800, "read": 5400},
        "wall_seconds": 60,
        "reused_passes": [],
        "damaged": [],
        "damage": {},
        "unreachable": {},
        "revision": "r",
        "compared": {},
        "favoured": {},
        "minhash_scheme": None,
        "fingerprint": "f",
        "config": merge(defaults(), settings or {}),
        "models": {},
        "inputs": ["/home/private/crawl.warc.gz", "cc:CC-MAIN-2024-10"],
        "limit": None,
        "available_shards": 1,
        "shards": {"crawl.warc.gz": CoveredShard(size=1, version="1", checksum="c")},
        "files": files,
    }
    return Manifest(**made | fields)


def example(text, url="https://a.test/", language="en"):
    return Example(id="1", url=url, language=language, text=text, value=49, threshold=50)


def rows(html, section):
    found = LexborHTMLParser(html).css(f"#{section} tbody tr")
    return [[text for cell in row.css("th, td") if (text := cell.text(strip=True))] for row in found]


def profile(**words_by_site):
    sites = {f"{name}.test": Totals(10, words, 1, 10, 600, 50) for name, words in words_by_site.items()}
    total = Totals()
    for totals in sites.values():
        total.add(totals)
    return Profile(totals=total, sites=sites, quality=Counter({60: total.scored}))


def test_tables_give_the_manifests_figures():
    html = render_report(manifest(), Insights())
    assert rows(html, "funnel")[:4] == [
        ["language", "900", "87.4%", "130"],
        ["cld2", "The crawler found none of the wanted languages in it", "900", "87.4%"],
        ["heuristics", "30", "23.1%", "100"],
        ["min_words", "It is too short", "30", "23.1%"],
    ]
    assert rows(html, "corpus")[1] == ["English law", "3,000", "10"]
    assert rows(html, "time") == [["read", "90.0 min", "75.0%"], ["shuffle", "30.0 min", "25.0%"]]
    assert "costs $0.17" in html


def test_the_overview_sums_the_dumps_and_keeps_other_apart():
    second = manifest("second", PARTS[:1], finished_at=FINISHED + timedelta(1))
    html = render_overview([manifest(), second], Insights())
    headline = LexborHTMLParser(html).css_first(".lead").text(separator=" ").split()
    assert " ".join(headline) == "In finance, law and medical 21,000 words 70 documents"
    assert rows(html, "corpus")[0] == ["English finance", "6,000", "20"]
    assert rows(html, "corpus")[6:8] == [["Together", "21,000", "70"], ["English other", "3,000", "10"]]
    assert rows(html, "funnel")[0] == ["language", "1,800", "90.5%", "190"]
    assert rows(html, "dumps") == [["second", "960", "3,000", "0"], ["first", "1,030", "18,000", "6,000"]]
    assert "Dump second: The language ko came out empty." in html


def test_a_site_that_fills_a_domain_stands_out():
    insights = Insights(profiles={"en/law": profile(small=300, spam=2700)}, farms=Counter({"farm.test": 40}))
    html = render_report(manifest(), insights)
    assert rows(html, "corpus")[1] == ["English law", "3,000", "10", "10.0%", "0.60", "spam.test, 90.0%"]
    assert rows(html, "domains") == [
        ["spam.test", "90.0%", "10", "0.60", "0.05"],
        ["small.test", "10.0%", "10", "0.60", "0.05"],
    ]
    assert [found.text() for found in LexborHTMLParser(html).css(".dominant bdi")] == ["spam.test"] * 2
    assert rows(html, "farms") == [["farm.test", "40"]]


def test_no_abusive_text_is_shown_even_if_it_was_stored():
    stored = {
        "heuristics/min_words": [example("Hot porn for you"), example("A short notice")],
        "language/other_language": [example("Unlesbar")],
        "optout/noai": [example("Reserved", "https://reserved.test/")],
    }
    html = render_report(manifest(dropped=dict.fromkeys(stored, 1)), Insights(dropped=stored))
    assert [quote.text() for quote in LexborHTMLParser(html).css("blockquote")] == ["A short notice"]
    assert "reserved.test" not in html


def test_every_rule_of_the_demo_and_of_the_heuristics_has_a_phrase_of_its_own(demo_corpus):
    names = [
        *manifest_of(demo_corpus)["dropped"],
        *(f"heuristics/{rule}" for rule in defaults()["heuristics"]["rules"]),
    ]
    for stage, rule in (name.split("/") for name in names):
        assert meaning(stage, rule) != meaning("plugin", rule).replace("plugin", stage)


def test_a_plugins_rule_is_explained_by_its_name():
    assert meaning("tickers", "min_ticker_symbols") == "Its measure of ticker symbols is too low"
    assert meaning("tickers", "advert") == "It failed this check of the stage tickers"


def test_a_run_writes_the_overview_from_what_it_kept(demo_corpus):
    words = Counter()
    for row in corpus_of(demo_corpus):
        if (row["language"], row["domain"]) == ("en", "law"):
            words[row["site"]] += row["words"]
    html = (demo_corpus / "report.html").read_text()
    shown = {row[0]: row[1] for row in rows(html, r"en\/law")}
    assert shown == {site: f"{count / words.total():.1%}" for site, count in words.items()} != {}


def test_a_dump_without_records_has_a_report_and_a_card():
    empty = manifest(parts=[], records=0, seconds={"read": 0}).model_copy(update={"dropped": {}})
    assert "The dump is empty" in render_overview([empty], Insights())
    assert "configs" not in front_matter(render_card([empty]))


def test_the_size_does_not_grow_with_the_corpus():
    def size(scale):
        dump = manifest(scale=scale, damaged=[f"{n}.warc.gz" for n in range(scale)])
        insights = Insights(
            profiles={"en/law": profile(**{f"site{n}": n for n in range(scale)})},
            farms=Counter({f"{n}.test": n for n in range(scale)}),
            histograms={"quality_score/en": Histogram(counts=Counter({n / 100: 1 for n in range(scale)}))},
            passed={"quality/min_score": [example("word " * scale)] * scale},
        )
        return len(render_overview([dump] * scale, insights))

    assert size(4000) < 1.05 * size(400)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, None),
        ({"parts": PARTS[:4]}, "The language ko came out empty"),
        ({"parts": PARTS[:5]}, "In ko, law, medical came out empty"),
        ({"parts": PARTS[:5], "settings": {"domain": {"keep": ["finance"]}}}, None),
        ({"parts": PARTS[:5], "settings": {"domain": {"models": {"ko": None}}}}, None),
        ({"dropped": {"quality/min_score": 320}}, "quality/min_score dropped 320 of the 400 records"),
        ({"dropped": {"minhash/in_other_dump": 320}, "stages": ["read", "minhash"]}, None),
        ({"damaged": list("abcde")}, "a, b, c and 2 more"),
        ({"unreachable": {"lost.warc.gz": "HTTP 404"}, "available_shards": 2}, "left out: lost.warc.gz"),
        ({"available_shards": 9}, "covers 1 of 9 shards"),
        ({"stale": True}, "stale"),
        ({"counts": {"read/no_address": 12}}, "12 of the 1,030 records have no address"),
        ({"counts": {"read/no_date": 5}}, "5 of the 1,030 records have no readable date"),
    ],
)
def test_warnings(changes, expected):
    assert [expected in warning for warning in warnings(manifest(**changes))] == ([True] if expected else [])


hundredths = st.integers(-(10**7), 10**4).map(lambda number: number / 100)


@given(st.dictionaries(hundredths, st.integers(1, 1000), min_size=1), st.none() | hundredths, st.booleans())
def test_bars_hold_every_document_on_its_side_of_the_threshold(counts, threshold, drops_above):
    bars = chart_of(Histogram(counts=Counter(counts), threshold=threshold, drops_above=drops_above)).bars
    dropped = [score for score in counts if threshold is not None and (score < threshold) != drops_above]
    assert len(bars) <= MOST_BARS
    assert sum(bar.documents for bar in bars) == sum(counts.values())
    assert sum(bar.documents for bar in bars if bar.dropped) == sum(counts[score] for score in dropped)


def front_matter(card):
    return YAML(typ="safe").load(card.split("---\n")[1])


def test_the_card_sums_dumps_and_names_no_private_folder():
    unmasked = manifest("a|<b>", [("en", "law"), ("no", "law")], settings={"pii": {"enabled": False}})
    card = render_card([manifest(parts=PARTS[1:2]), unmasked])
    assert front_matter(card)["language"] == ["en", "no"]
    assert {config["config_name"]: config["data_files"] for config in front_matter(card)["configs"]} == {
        "default": "corpus/*/*/*/*.parquet",
        "en-law": "corpus/language=en/domain=law/*/*.parquet",
        "no-law": "corpus/language=no/domain=law/*/*.parquet",
    }
    assert "| en-law | en | law | 20 | 6,000 |\n" in card
    assert r"| a\|\<b\> | crawl.warc.gz, cc:CC-MAIN-2024-10 | 1 of 1 | 970 | 20 | nothing |" in card
    assert "private" not in card


def test_the_card_names_languages_as_the_hub_demands():
    card = render_card([manifest(parts=[("deu_Latn", "law"), ("zh-Hans", "law"), ("klingon", "law")])])
    assert front_matter(card)["language"] == ["deu", "zh"]


def test_datasets_loads_a_corpus_whose_dumps_differ_in_their_columns(tmp_path):
    plain, tagged = list(made_up_documents())[:2]
    write_corpus(tmp_path / "out", [plain])
    write_corpus(tmp_path / "out", [tagged | {"ticker": "ACME"}], CORPUS.append(pa.field("ticker", pa.string())))
    corpus = Corpus(str(tmp_path / "out"), storage_with())
    write_overview(corpus, corpus.dumps())
    for config in (None, "en-finance"):
        loaded = datasets.load_dataset(corpus.root, config, split="train", cache_dir=str(tmp_path / "cache"))
        assert {row["id"]: row["ticker"] for row in loaded} == {plain["id"]: None, tagged["id"]: "ACME"}


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=chromium, args=offline)
        yield browser.new_page(offline=True)
        browser.close()


def test_in_a_browser_page_text_stays_text(page, tmp_path):
    dump = manifest(MARKUP, dropped={"url/blocklist": 1, "heuristics/min_words": 30}, damaged=[MARKUP])
    insights = Insights(
        dropped={
            "url/blocklist": [example(None, "https://blocked.test/")],
            "heuristics/min_words": [example(MARKUP, "javascript:alert(1)", MARKUP), example("w" * 5000, None)],
        },
        passed={"heuristics/min_words": [example(KOREAN, f'https://a.test/"{MARKUP}', "ko")]},
        histograms={
            f"quality_score/{language}": Histogram(counts=Counter({0.1: 2, 0.9: 5}), threshold=0.5)
            for language in ("en", "ko", "fr")
        },
        profiles={"en/law": profile(**{MARKUP: 1})},
        farms=Counter({MARKUP: 1}),
    )
    report = tmp_path / "report.html"
    report.write_text(render_overview([dump], insights), "utf-8")
    events = []
    for event in ("request", "console", "pageerror", "dialog"):
        page.on(event, lambda happening: events.append(getattr(happening, "url", happening)))
    page.goto(report.as_uri())

    page.click("#funnel >> text=min_words")
    assert page.get_by_text(KOREAN).is_visible()
    assert page.locator("blockquote").first.inner_text() == MARKUP
    assert page.locator("script, img").count() == 0
    assert page.eval_on_selector_all("article a", "links => links.map(link => link.host)") == ["a.test"]
    assert page.locator("svg .threshold").count() == page.locator("svg rect.dropped").count() == 2
    assert events == [report.as_uri()]
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width

import json
import random

import numpy as np
import pyarrow as pa
import pytest
from pydantic import ValidationError

from lpdata.stages.support.farms import FarmSettings, Margins, check_farms, mass_production, sameness
from lpdata.stages.support.formula import parts_per_page
from lpdata.stages.support.sites import sites_of
from tests.run_kit import corpus_of, ledger_of, lpdata
from tests.stage_kit import batch

WORDS = [f"word{number}" for number in range(2000)]
FOOTER = " Order today and your parcel will leave our warehouse on the next working day by tracked post."


def prose(words, seed):
    return " ".join(random.Random(seed).choices(WORDS, k=words))


VARIED = [prose(50 * (1 + page), page) for page in range(12)]
UNIFORM = [prose(100, page) for page in range(12)]


def pages_of(*addresses, each=12):
    return [f"https://{address}/{page}" for address in addresses for page in range(each)]


def dropped(urls, farm=1.0, junk=-5.0, texts=VARIED, **settings):
    sites = sites_of(pa.array(urls))
    documents = batch((texts * 9)[: len(urls)], url=pa.array(urls), site=sites, site_group=sites)
    margins = Margins(*(np.broadcast_to(np.asarray(margin, float), len(urls)) for margin in (junk, farm)))
    return check_farms(documents, margins, FarmSettings(**settings)).failed.tolist()


def test_a_site_goes_when_most_of_its_pages_are_suspect_and_its_neighbour_stays():
    farm = [1] * 7 + [-1] * 5 + [1] * 5 + [-1] * 7
    assert dropped(pages_of("farm.com", "blog.com"), farm) == [True] * 12 + [False] * 12


def test_junk_pages_count_against_their_site_but_a_clearly_honest_page_stays():
    assert dropped(pages_of("hacked.com"), farm=-9, junk=[3] * 8 + [0, 0, -5, -5]) == [True] * 10 + [False] * 2


def test_a_shop_whose_pages_barely_pass_for_junk_is_no_farm():
    assert not any(dropped(pages_of("shop.com"), farm=-9, junk=0.5))


def test_a_scraper_is_known_by_its_snippets_but_a_court_may_shorten_its_quotations():
    stitched = [" ... ".join(prose(20, page * 9 + part) for part in range(5)) for page in range(12)]
    quoting = [f"{prose(200, page)} ... {prose(200, -page)} ... it was so held." for page in range(12)]
    assert all(dropped(pages_of("scraper.com"), farm=-9, texts=stitched))
    assert not any(dropped(pages_of("court.org"), farm=-9, texts=quoting))


def test_sameness_decides_a_doubtful_site_but_cannot_condemn_a_plainly_honest_one():
    templated = [text + FOOTER for text in UNIFORM]
    assert sameness(pa.array(VARIED)) == 0 < sameness(pa.array(UNIFORM)) < sameness(pa.array(templated))
    assert not any(dropped(pages_of("site.com"), farm=-1))
    assert all(dropped(pages_of("site.com"), farm=-1, texts=UNIFORM))
    assert not any(dropped(pages_of("abstracts.org"), farm=-3, texts=templated))


def test_a_shop_or_an_agency_is_not_condemned_for_its_template_but_articles_are_for_their_formula():
    templated = [text + FOOTER for text in UNIFORM]
    articles = [f"7 Ways to Save\n{text}\n## Conclusion\n{text[:99]}" for text in VARIED]
    assert not any(dropped(pages_of("agency.org"), farm=-1.5, texts=templated))
    assert all(dropped(pages_of("farm.com"), farm=-1.5, texts=articles))
    assert not any(dropped(pages_of("journal.org"), farm=-3, texts=articles))


def test_formula_and_sameness_do_not_add_up():
    templated = pa.array([f"{text}{FOOTER}\nFAQ" for text in UNIFORM])
    assert mass_production(templated) == mass_production(pa.array([f"{text}\nFAQ" for text in VARIED]))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("# Best Savings Accounts\nIn this guide, we compare them.\n## Final Thoughts", 3),
        ("- Boosts energy: it keeps you going through the whole day.\n" * 3, 1),
        ("연금 총정리\n이번 글에서는 연금을 다룹니다.\n## 5. 마무리", 3),
        ("How to appeal\nChoose the best time to call. The court came to that conclusion.", 0),
        ("Step 1: fill out the form and take it to the clerk's office.\n" * 3, 0),
        ("전입신고 안내\n이사한 날부터 14일 안에 신고를 마무리해야 합니다.", 0),
    ],
)
def test_the_parts_of_the_formula(text, parts):
    assert parts_per_page(pa.array([text])) == parts


def test_sameness_does_not_depend_on_the_order_of_the_pages():
    texts = [prose(100, page) + FOOTER * (page % 3 == 0) for page in range(100)]
    shuffled = random.Random(0).sample(texts, len(texts))
    assert sameness(pa.array(texts)) == sameness(pa.array(shuffled))
    assert mass_production(pa.array(texts)) == mass_production(pa.array(shuffled))


@pytest.mark.parametrize(
    "urls",
    [
        pages_of("small.com", each=9),
        pages_of("ann.tistory.com", "bo.tistory.com", each=9),
        pages_of("blog.naver.com/ann", "blog.naver.com/bo", each=9),
        pages_of("ann.unknown-platform.com", "bo.unknown-platform.com", each=9),
        pages_of("www.linkedin.com/pulse"),
        pages_of("www.cdc.gov", "www.nhs.uk", "www.nts.go.kr"),
    ],
)
def test_small_sites_shared_platforms_and_institutions_are_spared(urls):
    assert not any(dropped(urls))


def test_an_author_on_a_platform_is_still_judged():
    assert all(dropped(pages_of("medium.com/@farm", "blog.naver.com/farm")))


def test_the_allow_list_overrules_the_rule_and_the_rule_can_be_turned_off():
    assert dropped(pages_of("www.mine.com", "farm.com"), allow=["mine.com"]) == [False] * 12 + [True] * 12
    assert not any(dropped(pages_of("farm.com"), enabled=False))
    with pytest.raises(ValidationError, match="neither a domain nor a URL"):
        FarmSettings(allow=["my site"])


FARM_SENTENCES = [
    "Understanding your {} is crucial for making informed decisions and achieving your financial goals.",
    "In this comprehensive guide, we explore essential strategies to help you navigate the {} landscape.",
    "Whether you are a beginner or an expert, the right {} can significantly enhance your journey.",
    "By leveraging these actionable tips, you can unlock the full potential of your {} with confidence.",
    "Ultimately, a tailored approach to the {} ensures that you stay proactive and maximize the benefits.",
]
SUBJECTS = ["mortgage", "pension", "budget", "annuity", "portfolio", "loan", "estate", "tax", "fund", "bond"]


def test_a_run_drops_a_farm_whose_pages_each_pass_alone(in_process, tmp_path):
    crawl = tmp_path / "crawl.jsonl"
    with crawl.open("w") as file:
        for host in ("farm.example", "allowed.example"):
            for subject in SUBJECTS:
                text = " ".join(sentence.format(subject) for sentence in FARM_SENTENCES)
                file.write(json.dumps({"url": f"https://{host}/{subject}", "text": text}) + "\n")
    assert not any(json.loads(line)["failed"] for line in lpdata("score", crawl).stdout.splitlines())
    options = ["--set", "minhash.enabled=false", "--set", "quality.farms.allow=[allowed.example]"]
    assert lpdata("run", crawl, "--output", tmp_path / "out", *options).status == 0
    assert [row["site"] for row in corpus_of(tmp_path / "out")] == ["allowed.example"] * len(SUBJECTS)
    assert {(row["site"], row["rule"]) for row in ledger_of(tmp_path / "out")} == {("farm.example", "content_farm")}

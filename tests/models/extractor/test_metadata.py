from datetime import datetime

import pytest

from tests.page_kit import ENGLISH, extracted, site_page

DATES = {
    '<meta property="article:published_time" content="2024-03-05T09:30:00+09:00">': "2024-03-05T00:30Z",
    '<meta name="citation_publication_date" content="2024 Mar 5">': "2024-03-05T00:00Z",
    '<meta name="date" content="2020-01-01"><meta itemprop=datePublished content="2024/3/5">': "2024-03-05T00:00Z",
    '<script type="application/ld+json">{"datePublished": "March 5, 2024"}</script>': "2024-03-05T00:00Z",
    '<time pubdate datetime="2024-03-05 10:12"></time>': "2024-03-05T10:12Z",
    '<meta property="og:regDate" content="20240305101200">': "2024-03-05T00:00Z",
    "<p>입력 2024.03.05 09:30</p>": "2024-03-05T00:00Z",
    "<div>Published: <span>5 March 2024</span></div>": "2024-03-05T00:00Z",
    "<p>Published in 2024, the report came out on 5 March 2023.</p>": None,
    '<meta name="date" content="03/05/2024">': None,
    '<meta name="date" content="1970-01-01T00:00:00Z">': None,
    '<meta name="date" content="2024-13-45">': None,
    '<meta property="article:modified_time" content="2024-03-05">': None,
}


@pytest.mark.parametrize(("head", "moment"), DATES.items())
def test_a_date_is_given_only_where_the_page_states_it(head, moment):
    assert extracted(site_page(ENGLISH, head)).published_at == (moment and datetime.fromisoformat(moment))


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("<title>\n Fees &amp; funds </title>", "Fees & funds"),
        ("<title>Fees | Harbour</title><meta property=og:title content=Fees>", "Fees"),
        ("<svg><title>Logo</title></svg>", None),
    ],
)
def test_a_page_without_a_headline_has_its_stated_title(head, title):
    assert extracted(site_page(ENGLISH, head)).title == title

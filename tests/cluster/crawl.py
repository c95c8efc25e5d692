"""Crawls of any size, whose pages are random sentences of the sample's."""

import random
import re
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from scripts.sample import Page, sample_pages, write_warc

CRAWL = "CC-MAIN-2024-10"
SHARDS = 8
PAGES_PER_SHARD = 60
LAYOUT = """<html><head><meta charset="utf-8"></head><body><nav><a href="/">Home</a></nav>
<main><article class="post">{}<p>Copyright {}. Nothing on this site is advice, and errors are possible.</p>
</article></main></body></html>"""


@cache
def make_shard(number):
    """A fifth of its articles are in the next shard too, with a word added, and all shards share their sites."""
    articles = range(number * PAGES_PER_SHARD * 4 // 5, (number + 2) * PAGES_PER_SHARD)[:PAGES_PER_SHARD]
    with tempfile.TemporaryDirectory() as folder:
        return write_warc(Path(folder, "shard.warc.gz"), (_page(article, number) for article in articles)).read_bytes()


def _page(article, shard):
    choices = random.Random(article)
    sentences = choices.sample(choices.choice(_sentences()), 12)
    sentences[1] += f" ({shard})"
    paragraphs = "".join(f"<p>{' '.join(sentences[start : start + 4])}</p>" for start in (0, 4, 8))
    site = f"journal{(article + shard) % 7}.example"
    return Page(f"https://{site}/{shard}/{article}", LAYOUT.format(paragraphs, site))


@cache
def _sentences():
    """For each language."""
    found = defaultdict(set)
    for page in sample_pages():
        if page.fate == "kept" and page.content_type.startswith("text/html"):
            for paragraph in re.findall("<p>(.*?)</p>", page.body.decode(page.content_type.partition("=")[2])):
                found[page.language].update(re.split(r"(?<=\.) ", paragraph))
    return [sorted(sentences) for sentences in found.values()]

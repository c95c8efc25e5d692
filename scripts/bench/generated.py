"""Any number of distinct documents that pass most filters: the sample's paragraphs, with some words exchanged."""

import base64
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from ruamel.yaml import YAML

from scripts.sample import Page, pages, write_warc

LINES = 6
PAGES_OF_A_SITE = 20

_EXCHANGED_SHARE = 0.3
_SHORTEST_PARAGRAPH = 120  # characters
_BATCH_ROWS = 2000
_SHARD_ROWS = 25_000
_MENU = "".join(f'<li class="menu-item"><a href="/topics/{topic}">Topic {topic}</a></li>' for topic in range(500))
_SCRIPT_BYTES = 30_000  # random, so that a page compresses to about the size of one in Common Crawl


def texts(count: int, language: str, seed: int, shared_lines: int = 0) -> pa.StringArray:
    """`shared_lines` of each text's `LINES` are the same in all texts, whatever the seed."""
    paragraphs, chance = _paragraphs(language), np.random.default_rng(seed)
    own = shared_lines + chance.random((count, len(paragraphs) - shared_lines)).argsort()[:, : LINES - shared_lines]
    chosen = np.hstack([np.tile(np.arange(shared_lines), (count, 1)), own]).ravel()
    lines = paragraphs.take(chosen)
    words, ends = lines.flatten(), lines.offsets.to_numpy()
    exchanged = (chance.random(len(words)) < _EXCHANGED_SHARE) & np.repeat(chosen >= shared_lines, np.diff(ends))
    exchanged[ends[1:] - 1] = False  # a line keeps its full stop
    vocabulary = paragraphs.flatten()
    words = pc.if_else(exchanged, vocabulary.take(chance.integers(len(vocabulary), size=len(words))), words)
    joined = pc.binary_join(pa.ListArray.from_arrays(ends, words), " ")
    return pc.binary_join(pa.ListArray.from_arrays(np.arange(0, len(joined) + 1, LINES), joined), "\n")


def url(number: int, site: int | None = None) -> str:
    return f"https://site{number // PAGES_OF_A_SITE if site is None else site}.example/articles/{number}"


def html(text: str) -> str:
    body = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    return f"<title>Article</title><nav><ul>{_MENU}</ul></nav><article>{body}</article>"


def write_texts(folder: Path, count: int, shared_lines: int = 0, giant_site: bool = False) -> None:
    """English, as Parquet shards. A giant site holds every other document."""
    schema = pa.schema({"url": pa.string(), "text": pa.string()})
    folder.mkdir(parents=True)
    for shard, rows in enumerate(_ranges(range(count), min(_SHARD_ROWS, -(-count // 8)))):
        with pq.ParquetWriter(folder / f"{shard:05}.parquet", schema, compression="zstd") as writer:
            for numbers in _ranges(rows, _BATCH_ROWS):
                urls = [url(number, 0 if giant_site and number % 2 else None) for number in numbers]
                writer.write(pa.record_batch([urls, texts(len(urls), "en", numbers.start, shared_lines)], schema))


def write_pages(file: Path, numbers: range, language: str) -> Path:
    """A WARC file, in which a page takes about 33 KB."""

    def generate() -> Iterator[Page]:
        for batch in _ranges(numbers, _BATCH_ROWS):
            chance = np.random.default_rng(batch.start)
            for number, text in zip(batch, texts(len(batch), language, batch.start).to_pylist(), strict=True):
                script = base64.b64encode(chance.bytes(_SCRIPT_BYTES)).decode()
                yield Page(url(number), f'{html(text)}<script>load("{script}")</script>', cld2=language)

    return write_warc(file, generate())


def _ranges(numbers: range, size: int) -> Iterator[range]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


@cache
def _paragraphs(language: str) -> pa.ListArray:
    """The words of each paragraph of the sample's good pages."""
    sites = YAML(typ="safe").load(pages.HERE / "sites" / {"en": "english.yaml", "ko": "korean.yaml"}[language])
    lines = {line for site in sites for page in site["pages"] for line in page.get("text", "").splitlines()}
    return pa.array([line.split() for line in sorted(lines) if len(line) >= _SHORTEST_PARAGRAPH])

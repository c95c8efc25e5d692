"""Any number of distinct documents that pass most filters: the sample's paragraphs, with some words exchanged."""

import base64
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from ruamel.yaml import YAML

from scripts.sample import Page, pages, write_warc
from scripts.sample.pdf import typeset

LINES = 6
PAGES_OF_A_SITE = 20

_EXCHANGED_SHARE = 0.3
_SHORTEST_PARAGRAPH = 120  # characters
_BATCH_ROWS = 2000
_SHARD_ROWS = 25_000
_FEWEST_SHARDS = 8
_REVISED_LINES = 2
_REVISION_SEED = 2**40  # An original's seed is the number of a row, which stays far below this.
_EARLIER = "2024-03-01T09:00:00Z"
_LATER = "2024-09-01T09:00:00Z"
_MENU = "".join(f'<li class="menu-item"><a href="/topics/{topic}">Topic {topic}</a></li>' for topic in range(500))
_SCRIPT_BYTES = 30_000  # random, so that a page compresses to about the size of one in Common Crawl


def texts(count: int, language: str, seed: int, shared_lines: int = 0) -> pa.StringArray:
    """`shared_lines` of each text's `LINES` are the same in all texts, whatever the seed."""
    paragraphs = _paragraphs(language)
    chance = np.random.default_rng(seed)
    own = shared_lines + chance.random((count, len(paragraphs) - shared_lines)).argsort()[:, : LINES - shared_lines]
    chosen = np.hstack([np.tile(np.arange(shared_lines), (count, 1)), own]).ravel()
    lines = paragraphs.take(chosen)
    words = lines.flatten()
    ends = lines.offsets.to_numpy()
    exchanged = (chance.random(len(words)) < _EXCHANGED_SHARE) & np.repeat(chosen >= shared_lines, np.diff(ends))
    exchanged[ends[1:] - 1] = False  # a line keeps its full stop
    vocabulary = paragraphs.flatten()
    words = pc.if_else(exchanged, vocabulary.take(chance.integers(len(vocabulary), size=len(words))), words)
    joined = pc.binary_join(pa.ListArray.from_arrays(ends, words), " ")
    return pc.binary_join(pa.ListArray.from_arrays(np.arange(0, len(joined) + 1, LINES), joined), "\n")


def url(number: int, site: int | None = None) -> str:
    return f"https://site{number // PAGES_OF_A_SITE if site is None else site}.example/articles/{number}"


def html(text: str) -> str:
    return f"<title>Article</title><nav><ul>{_MENU}</ul></nav><article>{_as_paragraphs(text)}</article>"


def write_texts(folder: Path, count: int, shared_lines: int = 0, giant_site: bool = False) -> None:
    """Write English texts as Parquet shards. A giant site holds every other document."""
    schema = pa.schema({"url": pa.string(), "text": pa.string(), "fetched_at": pa.string()})
    folder.mkdir(parents=True)
    for shard, rows in enumerate(_shards(count)):
        with pq.ParquetWriter(folder / f"{shard:05}.parquet", schema, compression="zstd") as writer:
            for numbers in _ranges(rows, _BATCH_ROWS):
                urls = [url(number, 0 if giant_site and number % 2 else None) for number in numbers]
                written = texts(len(urls), "en", numbers.start, shared_lines)
                writer.write(pa.record_batch([urls, written, pa.repeat(_EARLIER, len(urls))], schema))


def write_revisions(originals: Path, folder: Path, has_same_urls: bool) -> None:
    """Write the texts of `write_texts` again, fetched later and with new last lines, so that none is a mere copy."""
    folder.mkdir(parents=True)
    for shard, file in enumerate(sorted(originals.iterdir())):
        original = pq.read_table(file)
        kept_lines = _first_lines(original["text"], LINES - _REVISED_LINES)
        new_lines = _first_lines(texts(len(original), "en", _REVISION_SEED + shard), _REVISED_LINES)
        columns = {
            "url": original["url"] if has_same_urls else pc.replace_substring(original["url"], "/articles/", "/new/"),
            "text": pc.binary_join_element_wise(kept_lines, new_lines, "\n"),
            "fetched_at": pa.repeat(_LATER, len(original)),
        }
        pq.write_table(pa.table(columns), folder / file.name, compression="zstd")


def _first_lines(column: pa.Array, count: int) -> pa.Array:
    return pc.binary_join(pc.list_slice(pc.split_pattern(column, "\n"), 0, count), "\n")


def write_pages(file: Path, numbers: range, language: str) -> Path:
    """Write a WARC file, in which a page takes about 33 KB."""
    return write_warc(file, (Page(url(number), body, cld2=language) for number, body in _bodies(numbers, language)))


def write_crawl(folder: Path, count: int) -> None:
    for shard, numbers in enumerate(_shards(count)):
        write_pages(folder / f"{shard:05}.warc.gz", numbers, "en")


def write_loose_pages(folder: Path, count: int) -> None:
    """Write the pages of `write_crawl`, each in a file of its own."""
    for shard, numbers in enumerate(_shards(count)):
        (folder / str(shard)).mkdir(parents=True)
        for number, body in _bodies(numbers, "en"):
            (folder / f"{shard}/{number}.html").write_text(body, "utf-8")


def write_pdfs(folder: Path, count: int) -> None:
    """Write the texts of `write_crawl`, each as a PDF."""
    for shard, numbers in enumerate(_shards(count)):
        bodies = (typeset(text, "Article") for text in texts(len(numbers), "en", numbers.start).to_pylist())
        records = (
            Page(url(number), body, content_type="application/pdf")
            for number, body in zip(numbers, bodies, strict=True)
        )
        write_warc(folder / f"{shard:05}.warc.gz", records)


def write_filings(folder: Path, count: int, sections_each: int) -> None:
    """Write `count` sections of text and figures, of about 5 KB each, joined into pages of `sections_each`."""
    for shard, numbers in enumerate(_shards(count)):
        sections = list(map(_section, numbers, texts(len(numbers), "en", numbers.start).to_pylist()))
        filings = (
            Page(url(numbers[start]), "<title>Annual report</title>" + "".join(sections[start : start + sections_each]))
            for start in range(0, len(sections), sections_each)
        )
        write_warc(folder / f"{shard:05}.warc.gz", filings)


def _section(number: int, text: str) -> str:
    figures = np.random.default_rng(number).integers(100_000, size=(10, 4)).tolist()
    cell = '<td style="text-align:right;font-family:serif;font-size:10pt">{:,}</td>'
    rows = "".join(f"<tr><td>Segment {row[0]}</td>{''.join(map(cell.format, row))}</tr>" for row in figures)
    return f"<h2>Note {number}</h2>{_as_paragraphs(text)}<table>{rows}</table>"


def _as_paragraphs(text: str) -> str:
    return "".join(f"<p>{line}</p>" for line in text.split("\n"))


def _bodies(numbers: range, language: str) -> Iterator[tuple[int, str]]:
    for batch in _ranges(numbers, _BATCH_ROWS):
        chance = np.random.default_rng(batch.start)
        for number, text in zip(batch, texts(len(batch), language, batch.start).to_pylist(), strict=True):
            script = base64.b64encode(chance.bytes(_SCRIPT_BYTES)).decode()
            yield number, f'{html(text)}<script>load("{script}")</script>'


def _shards(count: int) -> Iterator[range]:
    return _ranges(range(count), min(_SHARD_ROWS, math.ceil(count / _FEWEST_SHARDS)))


def _ranges(numbers: range, size: int) -> Iterator[range]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


@cache
def _paragraphs(language: str) -> pa.ListArray:
    """List the words of each paragraph of the sample's good pages."""
    sites = YAML(typ="safe").load(pages.HERE / "sites" / {"en": "english.yaml", "ko": "korean.yaml"}[language])
    lines = {line for site in sites for page in site["pages"] for line in page.get("text", "").splitlines()}
    return pa.array([line.split() for line in sorted(lines) if len(line) >= _SHORTEST_PARAGRAPH])

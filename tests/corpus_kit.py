"""Small inputs for whole runs, whose fates do not hang on any model's scores."""

import json
import random
import shutil
import tempfile
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from lpdata.pipeline.config.settings import STAGE_SECTIONS
from scripts.sample import Page, write_warc
from tests.run_kit import corpus_of, lpdata

STAGES = list(STAGE_SECTIONS)
WORDS = """the bank court patient held that rate of interest with a long contract and every doctor should review
their claim before any payment is made to another party under this law because treatment may fail""".split()  # noqa: SIM905


def settings(*overrides):
    return [word for override in overrides for word in ("--set", override)]


def turned_off(*stages):
    return settings(*(f"{stage}.enabled=false" for stage in stages))


WITHOUT_MODELS = [*turned_off("language", "heuristics", "uniblock", "quality", "domain"), *settings("language.keep=en")]
NO_CRAWLS = settings("commoncrawl.index_url=/no/collinfo.json")


def article(seed):
    return f"Article {seed} says " + " ".join(random.Random(seed).choices(WORDS, k=120)) + "."


def write_rows(path, texts):
    """`texts` are by URL."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"url": url, "text": text}) + "\n" for url, text in texts.items()))
    return path


@cache
def prose(seed, words=200):
    """Unlike those of `article`, two such texts share no run of words."""
    choices = random.Random(str(seed))
    return " ".join("".join(choices.choices("bcdfghklmnprstvz", k=6)) for _ in range(words)) + "."


def write_captures(path, *captures):
    """Each is a URL, a year, a text, and any further columns."""
    rows = [
        {"url": url, "date": year and f"{year}-03-01", "text": text, **dict(more)}
        for url, year, text, *more in captures
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def page(url, year, text, opts_out=False):
    headers = {"X-Robots-Tag": "noai"} if opts_out else {}
    return Page(
        url, f"<main><article><p>{text}</p></article></main>", headers=headers, fetched_at=f"{year}-03-01T00:00:00Z"
    )


def texts_of(output):
    return sorted(row["text"] for row in corpus_of(output)) if list(output.glob("corpus/*/*/*/*")) else []


def files_quoting(text, output):
    def content(file):
        if file.suffix != ".parquet":
            return file.read_text(errors="replace")
        return f"{pq.ParquetFile(file).read().to_pylist()} {pq.read_metadata(file).metadata}"

    return [file for file in output.rglob("*") if file.is_file() and text in content(file)]


def write_articles(path, site, seeds):
    return write_rows(path, {f"https://{site}/{seed}": article(seed) for seed in seeds})


def shard(site, seeds):
    """The bytes of a WARC file."""
    pages = [
        Page(f"https://{site}/{seed}", f"<main><article><p>{article(seed)}</p></article></main>") for seed in seeds
    ]
    with tempfile.TemporaryDirectory() as folder:
        return write_warc(Path(folder, "shard.warc.gz"), pages).read_bytes()


def crawled_from(server):
    return settings(*(f"commoncrawl.{key}={value}" for key, value in server.settings.items()))


def run(source, output, *options):
    return lpdata("run", source, "--output", output, *WITHOUT_MODELS, *options)


def run_each(tmp_path, *dumps, options=()):
    """Run each list of captures as a dump that is named by its position."""
    for name, captures in enumerate(dumps):
        succeeded(
            run(write_captures(tmp_path / f"{name}.jsonl", *captures), tmp_path / "out", "--dump", name, *options)
        )
    return tmp_path / "out"


def sync(output, crawls, *options):
    return lpdata("sync", "--output", output, *WITHOUT_MODELS, *crawled_from(crawls), *options)


def sync_stale(output):
    return succeeded(lpdata("sync", "--output", output, *NO_CRAWLS))


def succeeded(result):
    assert result.status == 0, result.stderr
    return result


def refusal(result):
    """The one line of an error in usage, config or input."""
    assert (result.status, result.stdout, len(result.stderr.splitlines())) == (2, "", 1), result.stderr
    return result.stderr


def explained(output, url):
    return [json.loads(line) for line in succeeded(lpdata("explain", output, url, "--json")).stdout.splitlines()]


def urls_of(output):
    return sorted(row["url"].removeprefix("https://") for row in corpus_of(output))


def published(output):
    """The content of every file that readers see."""
    files = {path.relative_to(output): path for path in output.rglob("*") if path.is_file()}
    hidden = ("work", "_staging", ".lpdata.lock")
    return {str(name): path.read_bytes() for name, path in files.items() if name.parts[0] not in hidden}


def copy_of(output, tmp_path):
    return shutil.copytree(output, tmp_path / "a copy 사본")

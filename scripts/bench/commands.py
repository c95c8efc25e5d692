"""Time every command on small and large generated input: python -m scripts.bench.commands SCRATCH"""

import json
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import typer

from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.storage import Storage
from scripts.bench import generated
from scripts.bench.markdown import start_table
from scripts.bench.usage import CORES, LPDATA, measure

CRAWL = "CC-MAIN-2024-10"
LARGE_PAGES = 10_000
LEAST_EXAMPLES = 200  # that every model can be fitted to


class Inputs(NamedTuple):
    language: str
    warcs: str
    corpus: str
    scratch: Path


def write_inputs(scratch: Path, language: str, pages: int) -> Inputs:
    """The labels and grades are arbitrary: they serve to time the commands, not to judge the models."""
    shutil.rmtree(scratch, ignore_errors=True)
    shards = min(pages, 2 * CORES)
    for shard in range(shards):
        generated.write_pages(scratch / f"warcs/{shard:05}.warc.gz", range(shard, pages, shards), language)
    numbers = range(max(pages, LEAST_EXAMPLES))
    texts = generated.texts(len(numbers), language, seed=0).to_pylist()
    urls = [generated.url(number, site=number // 4) for number in numbers]
    labels = {"label": [("law", "other")[number % 2] for number in numbers], "score": [n % 6 for n in numbers]}
    pq.write_table(pa.table({"url": urls, "text": texts, **labels}), scratch / "texts.parquet")
    golden = pa.table({"url": urls, "html": list(map(generated.html, texts)), "gold": texts})
    pq.write_table(golden[: max(pages // 10, LEAST_EXAMPLES)], scratch / "pages.parquet")
    (scratch / "lines.txt").write_text("\n".join(texts[:pages]), "utf-8")
    (scratch / "crawls.json").write_text(json.dumps([{"id": CRAWL}]))
    return Inputs(language, str(scratch / "warcs"), str(scratch / "corpus"), scratch)


def corpus_commands(inputs: Inputs) -> Iterator[tuple[str, list[object]]]:
    """The commands come in an order in which each finds what it needs."""
    language, warcs, corpus, scratch = inputs
    run: list[object] = ["run", warcs, "--output", corpus, "--dump", CRAWL]
    offline = [f"--set=commoncrawl.index_url={scratch}/crawls.json", f"--set=commoncrawl.base_url={scratch}"]
    yield "extract", ["extract", warcs]
    yield "score", ["score", warcs]
    yield "run", run
    yield "run, unchanged", run
    yield "run, new threshold", [*run, f"--set=quality.min_score.{language}=0.01"]
    yield "sync, up to date", ["sync", "--output", corpus, *offline]
    yield "explain", ["explain", corpus, generated.url(0)]
    yield "report", ["report", corpus]
    yield "export", ["export", corpus, "--output", scratch / "set"]
    yield "remove", ["remove", corpus, generated.url(0)]
    yield "estimate", ["estimate", warcs]


def model_commands(inputs: Inputs) -> Iterator[tuple[str, list[object]]]:
    texts = inputs.scratch / "texts.parquet"
    lines = inputs.scratch / "lines.txt"
    pages = inputs.scratch / "pages.parquet"
    uniblock = [lines, "--model", f"bundled:uniblock-{inputs.language}"]
    yield "--help", ["--help"]
    yield "uniblock score", ["uniblock", "score", *uniblock]
    yield "uniblock filter", ["uniblock", "filter", *uniblock, "--drop-share=0.1", "--output", inputs.scratch / "kept"]
    for stage in ("language", "domain", "quality", "heuristics"):
        yield f"evaluate {stage}", ["evaluate", stage, texts]
    sources: dict[str, list[object]] = {
        "extractor": [pages],
        "language": [texts],
        "uniblock": [texts],
        "domain": [texts],
        "quality": ["--good", texts, "--bad", lines, "--sample", texts],
    }
    for kind, arguments in sources.items():
        yield f"train {kind}", ["train", kind, *arguments, "--output", inputs.scratch / kind]


def upload(inputs: Inputs, folder: str, storage: Storage) -> Inputs:
    for file in Path(inputs.warcs).iterdir():
        storage.write(f"{folder}/warcs/{file.name}", file.read_bytes())
    return inputs._replace(warcs=f"{folder}/warcs", corpus=f"{folder}/corpus")


def command(
    scratch: Path,
    size: Annotated[float, typer.Option(min=0.001, help=f"A factor on the large input's {LARGE_PAGES:,} pages.")] = 1,
    language: Annotated[list[str] | None, typer.Option(help="en or ko. By default both.")] = None,
    s3: Annotated[str | None, typer.Option(metavar="URL", help="Keep pages and corpus below this address.")] = None,
    only: Annotated[str, typer.Option(metavar="TEXT", help="Run only the commands whose name holds this.")] = "",
) -> None:
    """The small input is one page, or 200 examples for `train` and `evaluate`. `label` is left out."""
    print_row = start_table("Command", "Language", "Pages", "Seconds", "CPU seconds", "Peak MB")
    storage = Storage(load_config().storage)
    for code in language or ["en", "ko"]:
        for pages in (1, round(size * LARGE_PAGES)):
            inputs = write_inputs(scratch.resolve() / "commands", code, pages)
            remote = s3 and f"{s3.rstrip('/')}/bench-{secrets.token_hex(4)}"
            try:
                if remote:
                    commands = list(corpus_commands(upload(inputs, remote, storage)))
                else:
                    commands = [*corpus_commands(inputs), *model_commands(inputs)]
                for name, arguments in commands:
                    if only in name:
                        usage = measure([LPDATA, *arguments])
                        megabytes = round(max(usage.megabytes_by_kind.values(), default=0)) or ""
                        print_row(name, code, f"{pages:,}", f"{usage.wall:.2f}", f"{usage.cpu:.2f}", megabytes)
            finally:
                if remote:
                    storage.delete_folder(remote)


if __name__ == "__main__":
    typer.run(command)

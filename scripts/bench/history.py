"""Time what a long-lived corpus makes slower: python -m scripts.bench.history SCRATCH

One corpus holds its documents in one dump, and another the same number in twenty. The same new dump is run against
each. Then the twenty manifests are given the 100,000 shards of a whole crawl, and `explain` and `remove` are timed.
"""

import shutil
import time
from pathlib import Path
from typing import Annotated

import pyarrow as pa
import pyarrow.parquet as pq
import typer

import lpdata
from lpdata.pipeline.corpus.manifest import CoveredShard, Manifest
from lpdata.pipeline.spark.session import spark_session
from scripts.bench import generated
from scripts.bench.markdown import start_table
from scripts.bench.usage import LPDATA, measure

DUMPS = 20
SHARDS_OF_A_CRAWL = 100_000

# The models are off, so that the comparison with other dumps is as large a part of a run as it can be.
# Small tasks put that comparison on Spark, as a whole crawl would.
_SETTINGS = {
    **{f"{stage}.enabled": False for stage in ("language", "lines", "heuristics", "uniblock", "quality", "domain")},
    "language.keep": ["en"],
    "run.task_megabytes": 16,
}


def command(
    scratch: Path, documents: Annotated[int, typer.Option(min=DUMPS, help="In each corpus.")] = 100_000
) -> None:
    shutil.rmtree(scratch / "history", ignore_errors=True)
    folder = scratch / "history"
    each = documents // DUMPS
    parts = [
        _write_part(folder / f"input/{part}.parquet", range(part * each, (part + 1) * each)) for part in range(DUMPS)
    ]
    new_part = _write_part(folder / "new.parquet", range(documents, documents + 3 * each))
    print_row = start_table("Work", "Seconds", "Driver MB", first_width=44)

    with spark_session(None, folder / "spark.log"):
        _run(parts, folder / "one", "all")
        for number, part in enumerate(parts):
            _run([part], folder / "twenty", f"dump{number}")
        for name in "one", "twenty":
            seconds = _run([new_part, *parts[:2]], folder / name, "new")
            print_row(f"A run against {name}, of {documents:,} documents", f"{seconds:.1f}", "")

    shutil.rmtree(folder / "twenty/work")
    for manifest in (folder / "twenty/dumps").glob("dump*/manifest.json"):
        _inflate(manifest)
    commands: dict[str, list[str | Path]] = {
        f"`explain` beside {DUMPS} whole crawls' manifests": ["explain", folder / "twenty"],
        f"`remove` beside {DUMPS} whole crawls' manifests": ["remove", folder / "twenty"],
        "`remove` from the one dump and its `work/`": ["remove", folder / "one"],
    }
    for name, arguments in commands.items():
        usage = measure([LPDATA, *arguments, generated.url(documents - 1)])
        print_row(name, f"{usage.wall:.1f}", round(usage.megabytes_by_kind["driver"]))


def _write_part(file: Path, numbers: range) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    urls = [generated.url(number) for number in numbers]
    pq.write_table(pa.table({"url": urls, "text": generated.texts(len(urls), "en", numbers.start)}), file)
    return file


def _run(inputs: list[Path], output: Path, dump: str) -> float:
    start = time.perf_counter()
    lpdata.run(inputs, output, dump=dump, settings=_SETTINGS)
    return time.perf_counter() - start


def _inflate(file: Path) -> None:
    manifest = Manifest.model_validate_json(file.read_bytes())
    folder = "crawl-data/CC-MAIN-2024-10/segments/1707947473347.0/warc/CC-MAIN-20240220211055-20240221001055"
    shard = CoveredShard(size=None, version=None, checksum="0" * 16)
    manifest.shards = {f"{folder}-{number:05d}.warc.gz": shard for number in range(SHARDS_OF_A_CRAWL)}
    file.write_bytes(manifest.as_stored())


if __name__ == "__main__":
    typer.run(command)

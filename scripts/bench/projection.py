"""Project a whole Common Crawl dump in both modes: python -m scripts.bench.projection WARCS PDFS SCRATCH

Pages and PDFs are each run small and large. The slopes are scaled to the dump's share of each.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from lpdata.pipeline.evaluation.projection import Cluster, Projection, project_workload
from lpdata.pipeline.evaluation.workload import Workload
from scripts.bench.__main__ import MODES, SMALL_SHARE
from scripts.bench.crawls import Shards
from scripts.bench.markdown import start_table
from scripts.bench.usage import CORES, measure_run

SHARDS = 100_000
RECORDS = 21_400 * SHARDS
DOWNLOAD_BYTES = 0.93e9 * SHARDS  # PDFs are 16% of them
PDF_SHARE = 0.007  # of the records
CLUSTER = Cluster(machines=128, cores=8, gigabits=3.125, price=0.67)


def command(
    warcs: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of .warc.gz files of pages.")],
    pdfs: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of PDFs.")],
    scratch: Path,
    earlier_dumps: Annotated[int, typer.Option(min=1, help="How many dumps a long history has.")] = 19,
    core_ms: Annotated[
        tuple[float, float] | None,
        typer.Option(help="A page's cost by default and for a specialist corpus, if it has been measured already."),
    ] = None,
) -> None:
    shards = Shards(warcs)
    few = shards.first(int(SMALL_SHARE * shards.pages), scratch / "few").folder
    files = sorted(pdfs.resolve().glob("*.pdf"))
    few_pdfs = _linked(files[::5], scratch / "few-pdfs")  # enough to load every model that the large run does
    many_pdfs = _linked(files, scratch / "many-pdfs")
    output = scratch / "output"
    measure_run(few, output)  # fills the disk cache, and compiles the kernels if they are new
    dumps = {}
    for (mode, options), known_ms in zip(MODES.items(), core_ms or (None, None), strict=True):
        page, measured_ms = _one_record(few, warcs, output, options)
        pdf, _ = _one_record(few_pdfs, many_pdfs, output, options)  # one task reads them, so the other cores idle
        dumps[mode] = whole_dump(page, known_ms or measured_ms, pdf)
    print_table(dumps, earlier_dumps)


def whole_dump(page: Workload, page_core_ms: float, pdf: Workload) -> Workload:
    """A page's core-ms count the JVM, the driver and idle cores too, which its stages' times do not."""
    factor = page_core_ms / 1000 / sum(page.seconds.values())
    page = Workload(page.amounts, (page * factor).seconds)
    dump = (page * (1 - PDF_SHARE) + pdf * PDF_SHARE) * RECORDS
    return Workload({**dump.amounts, "input_bytes": DOWNLOAD_BYTES}, dump.seconds)


def print_table(dumps: dict[str, Workload], earlier_dumps: int) -> None:
    print_row = start_table("For the dump", *dumps, first_width=52)

    def print_rows(earlier: int, rows: dict[str, Callable[[Projection], str]]) -> None:
        projections = [project_workload(dump, SHARDS, SHARDS, CLUSTER, earlier) for dump in dumps.values()]
        for name, describe in rows.items():
            print_row(name, *map(describe, projections))

    first: dict[str, Callable[[Projection], str]] = {
        "Core time": lambda one: f"{one.core_hours:,.0f} core-hours, or {_minutes(one.compute_hours)}",
        "Of that, the PDF stage": lambda one: f"{one.pdf.core_hours:,.0f} core-hours",
        "Download": lambda one: _moved(one.input_bytes, one.download_hours),
        "Shuffle, before compression": lambda one: decimal(one.shuffle_bytes),
        "Corpus": lambda one: decimal(one.corpus_bytes),
        "Index and captures": lambda one: decimal(one.index_bytes),
        "Publishing": lambda one: _minutes(one.publish_hours),
        "Time and cost of a first dump": _total,
    }
    later: dict[str, Callable[[Projection], str]] = {
        f"Reading the indexes of {earlier_dumps} earlier dumps": lambda one: _moved(
            one.history.read_bytes, one.history.read_hours
        ),
        "Rewriting their files for revised pages, at most": lambda one: _moved(
            one.history.rewritten_bytes, one.history.rewrite_hours
        ),
        f"Time and cost of dump {earlier_dumps + 1}, at most": _total,
    }
    print_rows(0, first)
    print_rows(earlier_dumps, later)


def _one_record(few: Path, many: Path, output: Path, options: tuple[str, ...]) -> tuple[Workload, float]:
    """Measure the work of one more record, and its core-ms."""
    small_usage, small = measure_run(few, output, *options)
    large_usage, large = measure_run(many, output, *options)
    records = large.records - small.records
    core_ms = 1000 * CORES * (large_usage.wall - small_usage.wall) / records
    return (Workload.of(large) - Workload.of(small)) * (1 / records), core_ms


def _linked(files: list[Path], folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in files:
        (folder / file.name).symlink_to(file)
    return folder


def _total(projection: Projection) -> str:
    return f"{_minutes(projection.hours)}, ${projection.cost:,.0f}"


def _moved(size: int, hours: float) -> str:
    return f"{decimal(size)}, {_minutes(hours)}"


def _minutes(hours: float) -> str:
    return f"{60 * hours:,.1f} min" if hours < 1 / 6 else f"{60 * hours:,.0f} min"


if __name__ == "__main__":
    typer.run(command)

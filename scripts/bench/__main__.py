"""Time lpdata beside datatrove, on the same pages and cores: python -m scripts.bench WARCS SCRATCH"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from lpdata.pipeline.corpus.manifest import Manifest
from scripts.bench.crawls import Crawl, Shards
from scripts.bench.markdown import start_table
from scripts.bench.peer import Peer
from scripts.bench.usage import CORES, KINDS, Usage, measure_run

SMALL_SHARE = 0.1


@dataclass(frozen=True)
class Runs:
    """The slope from the small run to the large one is the cost of a page. The rest is start-up."""

    few: Crawl
    many: Crawl
    small: Usage
    large: Usage

    def per_page(self, small_seconds: float, large_seconds: float) -> float:
        return 1000 * (large_seconds - small_seconds) / (self.many.pages - self.few.pages)

    @property
    def core_ms(self) -> float:
        return CORES * self.per_page(self.small.wall, self.large.wall)

    @property
    def cpu_ms(self) -> float:
        return self.per_page(self.small.cpu, self.large.cpu)


def command(
    warcs: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="Holds .warc.gz files.")],
    scratch: Path,
    fastest: Annotated[bool, typer.Option(help="Run datatrove tuned for speed.")] = True,
    fineweb: Annotated[bool, typer.Option(help="Run datatrove's FineWeb recipe.")] = True,
    fineweb_pages: Annotated[int, typer.Option(min=100, help="It is slow, so it gets only this many.")] = 8000,
    peer_folder: Annotated[Path | None, typer.Option(help="Where datatrove is installed, if not in SCRATCH.")] = None,
) -> None:
    """Core-ms are elapsed time times the number of cores, so they count idle cores, which CPU-ms do not."""
    os.environ.update(HF_HUB_OFFLINE="1", AWS_EC2_METADATA_DISABLED="true", OPENBLAS_NUM_THREADS="1")
    shards, output = Shards(warcs), scratch / "output"
    if len(shards.page_offsets) < CORES or shards.pages < 100:
        sys.exit(f"{warcs} needs 100 pages or more, in a .warc.gz file for each of the {CORES} cores")

    def crawls(pages: int) -> tuple[Crawl, Crawl]:
        return shards.first(int(SMALL_SHARE * pages), scratch / "few"), shards.first(pages, scratch / "many")

    few, many = crawls(shards.pages)
    print(f"Running lpdata on {few.pages:,} and {many.pages:,} pages, with {CORES} cores", file=sys.stderr)
    measure_run(few.folder, output)  # fills the disk cache, and compiles the kernels if they are new
    (small, first), (large, manifest) = measure_run(few.folder, output), measure_run(many.folder, output)
    print(f"lpdata read {manifest.records:,} pages and kept {manifest.kept:,}.")
    systems = {"lpdata": Runs(few, many, small, large)}
    print_stages(systems["lpdata"], first, manifest)

    peer = Peer(peer_folder or scratch)
    for recipe, wanted, pages in (("fastest", fastest, shards.pages), ("fineweb", fineweb, fineweb_pages)):
        if wanted:
            peer.install()
            few, many = crawls(min(pages, shards.pages))
            print(f"Running datatrove's {recipe} on {few.pages:,} and {many.pages:,} pages", file=sys.stderr)
            _, small, large = (peer.measure(recipe, crawl.folder, output) for crawl in (few, few, many))
            systems[f"datatrove {recipe}"] = Runs(few, many, small, large)
    print_comparison(systems)
    print_memory(systems)


def print_stages(runs: Runs, small: Manifest, large: Manifest) -> None:
    """A stage's time is elapsed time within a task. `shuffle` is a worker's side of the Arrow transfers."""
    costs = {stage: runs.per_page(small.seconds.get(stage, 0), seconds) for stage, seconds in large.seconds.items()}
    cpu = {kind: runs.per_page(runs.small.cpu_by_kind[kind], runs.large.cpu_by_kind[kind]) for kind in KINDS}
    costs["rest of the workers"] = cpu["daemon"] + cpu["worker"] + cpu["sandbox"] - sum(costs.values())
    costs |= {"JVM": cpu["JVM"], "driver": cpu["driver"], "idle cores": runs.core_ms - sum(cpu.values())}
    print_row = start_table("Stage", "ms a page", "Share")
    for name, cost in [*sorted(costs.items(), key=lambda item: -item[1]), ("all", runs.core_ms)]:
        print_row(name, f"{cost:.3f}", f"{cost / runs.core_ms:.0%}")


def print_comparison(systems: dict[str, Runs]) -> None:
    ours = systems["lpdata"]
    print_row = start_table(
        "System", "Pages", "Seconds", "Start-up", "Core-ms a page", "Ratio", "CPU-ms a page", "CPU ratio"
    )
    for name, runs in systems.items():
        start_up = runs.large.wall - runs.many.pages * runs.core_ms / CORES / 1000
        elapsed = f"{runs.large.wall:.1f}", f"{start_up:.1f}", f"{runs.core_ms:.2f}"
        cpu = f"{runs.cpu_ms:.2f}", f"{runs.cpu_ms / ours.cpu_ms:.1f}x"
        print_row(name, f"{runs.many.pages:,}", *elapsed, f"{runs.core_ms / ours.core_ms:.1f}x", *cpu)


def print_memory(systems: dict[str, Runs]) -> None:
    """A forked process counts again the memory that it shares with its parent."""
    print_row = start_table("Peak MB of one process", *KINDS)
    for name, runs in systems.items():
        print_row(name, *(round(runs.large.megabytes_by_kind[kind]) or "" for kind in KINDS))


if __name__ == "__main__":
    typer.run(command)

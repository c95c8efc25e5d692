"""Time lpdata beside datatrove, on the same pages and cores: python -m scripts.bench WARCS SCRATCH"""

import os
import shutil
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pyarrow.dataset as ds
import typer

from lpdata.pipeline.corpus.manifest import Manifest
from scripts.bench.crawls import Crawl, Shards
from scripts.bench.markdown import start_table
from scripts.bench.peer import Peer
from scripts.bench.usage import CORES, KINDS, Usage, measure_run

SMALL_SHARE = 0.1
MODES = {"lpdata": (), "lpdata specialist": ("--set", "domain.keep=finance,law,medical")}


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


@dataclass(frozen=True)
class Output:
    specialist_urls: dict[str, set[str]]  # by language
    sizes: dict[str, int]  # in bytes

    @classmethod
    def of(cls, folder: Path, manifest: Manifest) -> "Output":
        urls = defaultdict(set)
        if manifest.kept:
            corpus = ds.dataset(folder / "corpus", partitioning="hive")
            for row in corpus.to_table(["language", "url"], ds.field("domain") != "other").to_pylist():
                urls[row["language"]].add(row["url"])
        sizes = {
            f"{part}/": sum(file.stat().st_size for file in (folder / part).rglob("*.parquet"))
            for part in ("work", "index")
        }
        return cls(urls, {"shuffle": manifest.shuffle_bytes, **sizes})


def command(
    warcs: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of .warc.gz files.")],
    scratch: Path,
    fastest: Annotated[bool, typer.Option(help="Run datatrove tuned for speed.")] = True,
    fineweb: Annotated[bool, typer.Option(help="Run datatrove's FineWeb recipe.")] = True,
    fineweb_pages: Annotated[int, typer.Option(min=100, help="How many pages the slow FineWeb recipe gets.")] = 8000,
    peer_folder: Annotated[Path | None, typer.Option(help="Where datatrove is installed, if not in SCRATCH.")] = None,
) -> None:
    """Core-ms are elapsed time times the number of cores, so they count idle cores, which CPU-ms do not."""
    os.environ.update(HF_HUB_OFFLINE="1", AWS_EC2_METADATA_DISABLED="true", OPENBLAS_NUM_THREADS="1")
    shards = Shards(warcs)
    output = scratch / "output"
    if len(shards.page_offsets) < CORES or shards.pages < 100:
        sys.exit(f"{warcs} needs 100 pages or more, in a .warc.gz file for each of the {CORES} cores")

    def crawls(pages: int) -> tuple[Crawl, Crawl]:
        return shards.first(int(SMALL_SHARE * pages), scratch / "few"), shards.first(pages, scratch / "many")

    few, many = crawls(shards.pages)
    print(f"Running lpdata on {few.pages:,} and {many.pages:,} pages, with {CORES} cores", file=sys.stderr)
    measure_run(few.folder, output)  # fills the disk cache, and compiles the kernels if they are new
    systems = {}
    outputs = {}
    for mode, options in MODES.items():
        small, small_manifest = measure_run(few.folder, output, *options)
        large, large_manifest = measure_run(many.folder, output, *options)
        systems[mode] = Runs(few, many, small, large)
        outputs[mode] = Output.of(output, large_manifest)
        print(f"\n{mode} read {large_manifest.records:,} pages and kept {large_manifest.kept:,}.")
        print_stages(systems[mode], small_manifest, large_manifest)
    shutil.rmtree(output)
    print_savings(*outputs.values())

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


def print_savings(default: Output, specialist: Output) -> None:
    print_row = start_table("Specialist documents", "Default", "Also found by specialist", "Recall")
    for language, wanted in sorted(default.specialist_urls.items()):
        found = len(wanted & specialist.specialist_urls.get(language, set()))
        print_row(language, f"{len(wanted):,}", f"{found:,}", f"{found / len(wanted):.1%}")
    print_row = start_table("MB", "Default", "Specialist", "Ratio")
    for part, size in default.sizes.items():
        smaller = specialist.sizes[part]
        print_row(part, f"{size / 1e6:.1f}", f"{smaller / 1e6:.1f}", f"{size / smaller:.1f}x" if smaller else "")


def print_comparison(systems: dict[str, Runs]) -> None:
    ours, specialist = (systems[mode] for mode in MODES)
    headings = "Pages", "Seconds", "Start-up", "Core-ms a page", "Ratio", "To specialist", "CPU-ms a page", "CPU ratio"
    print_row = start_table("System", *headings)
    for name, runs in systems.items():
        start_up = runs.large.wall - runs.many.pages * runs.core_ms / CORES / 1000
        elapsed = f"{runs.large.wall:.1f}", f"{start_up:.1f}", f"{runs.core_ms:.2f}"
        cpu = f"{runs.cpu_ms:.2f}", f"{runs.cpu_ms / ours.cpu_ms:.1f}x"
        ratios = f"{runs.core_ms / ours.core_ms:.1f}x", f"{runs.core_ms / specialist.core_ms:.1f}x"
        print_row(name, f"{runs.many.pages:,}", *elapsed, *ratios, *cpu)


def print_memory(systems: dict[str, Runs]) -> None:
    """A forked process counts again the memory that it shares with its parent."""
    print_row = start_table("Peak MB of one process", *KINDS)
    for name, runs in systems.items():
        print_row(name, *(round(runs.large.megabytes_by_kind[kind]) or "" for kind in KINDS))


if __name__ == "__main__":
    typer.run(command)

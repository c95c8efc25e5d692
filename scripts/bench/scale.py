"""Time `lpdata run` on generated input that is large or skewed: python -m scripts.bench.scale SCRATCH [CASE...]"""

import shutil
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from lpdata.pipeline.corpus.manifest import Manifest
from scripts.bench import generated
from scripts.bench.markdown import start_table
from scripts.bench.usage import CORES, Usage, measure_run


class Case(NamedTuple):
    documents: int
    write: Callable[[Path, int], object] = generated.write_texts
    cores: int = CORES


def write_one_shard(folder: Path, pages: int) -> None:
    generated.write_pages(folder / "shard.warc.gz", range(pages), "en")


CASES = {
    "even": Case(200_000),
    "tenfold": Case(2_000_000),
    "giant-site": Case(200_000, partial(generated.write_texts, giant_site=True)),
    "repeated": Case(200_000, partial(generated.write_texts, shared_lines=generated.LINES)),
    "template": Case(200_000, partial(generated.write_texts, shared_lines=4)),  # any two have a Jaccard near 0.5
    "one-core": Case(200_000, cores=1),
    "gigabyte-shard": Case(33_000, write_one_shard),
}
START_UP = Case(200)

Name = StrEnum("Name", {name: name for name in CASES})  # type: ignore[misc]


def command(
    scratch: Path,
    cases: Annotated[list[Name] | None, typer.Argument(help="By default, all. `even` always runs.")] = None,
    size: Annotated[float, typer.Option(min=0.005, help="A factor on the number of documents.")] = 1,
) -> None:
    """`Against even` compares the time of a document, with the time of a run of 200 documents taken off."""

    def run(case: Case) -> tuple[Usage, Manifest]:
        inputs = scratch / "input"
        shutil.rmtree(inputs, ignore_errors=True)
        case.write(inputs, case.documents)
        measured = measure_run(inputs, scratch / "output", cores=case.cores)
        shutil.rmtree(scratch / "output")
        shutil.rmtree(inputs)
        return measured

    run(START_UP)  # compiles the kernels if they are new
    chosen = {name: CASES[name] for name in ["even", *(cases or CASES)]}
    core_counts = {case.cores for case in chosen.values()}
    start_up = {cores: run(START_UP._replace(cores=cores))[0].wall for cores in core_counts}
    headings = "Documents", "Kept", "Seconds", "CPU seconds", "ms a document", "Against even"
    print_row = start_table("Case", *headings, "Worker MB", "Sandbox MB", "JVM MB", "Driver MB", first_width=14)
    costs = {}
    for name, case in chosen.items():
        usage, manifest = run(case._replace(documents=round(size * case.documents)))
        costs[name] = 1000 * (usage.wall - start_up[case.cores]) / manifest.records
        ratio = "" if case.write is write_one_shard else f"{costs[name] / costs['even']:.2f}x"
        times = f"{usage.wall:.1f}", f"{usage.cpu:.1f}", f"{costs[name]:.3f}", ratio
        memory = (round(usage.megabytes_by_kind[kind]) or "" for kind in ("worker", "sandbox", "JVM", "driver"))
        print_row(name, f"{manifest.records:,}", f"{manifest.kept:,}", *times, *memory)


if __name__ == "__main__":
    typer.run(command)

"""Time each path beside the plain way to do the same work: python -m scripts.bench.paths SCRATCH [CASE...]"""

import shutil
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from scripts.bench import generated
from scripts.bench.markdown import start_table
from scripts.bench.usage import CORES, LPDATA, measure

Command = list[object]
Writer = Callable[[Path, int], object]

LARGE_DOCUMENTS = 20_000
SMALL_DOCUMENTS = 2 * CORES


class Case(NamedTuple):
    prepare: Callable[[Path, int], Command]
    """This writes so many documents into a folder, and returns the command to time."""

    against: str | None = None
    """This names the case that does the same work in the plain way."""


def run(write: Writer, folder: Path, count: int) -> Command:
    write(folder / "input", count)
    return [LPDATA, "run", folder / "input", "--output", folder / "corpus"]


def second_dump(has_same_urls: bool, folder: Path, count: int) -> Command:
    measure(run(generated.write_texts, folder, count))
    generated.write_revisions(folder / "input", folder / "later", has_same_urls)
    return [LPDATA, "run", folder / "later", "--output", folder / "corpus", "--dump", "second"]


def export(file_format: str, folder: Path, count: int) -> Command:
    measure(run(generated.write_texts, folder, count))
    return [LPDATA, "export", folder / "corpus", "--output", folder / "set", "--format", file_format]


def per_document(write: Writer, words: Sequence[object], folder: Path, count: int) -> Command:
    write(folder / "input", count)
    return [*words, folder / "input"]


def command_on(write: Writer, *arguments: str) -> Callable[[Path, int], Command]:
    return partial(per_document, write, [LPDATA, *arguments])


def api_on(write: Writer, call: str) -> Callable[[Path, int], Command]:
    return partial(per_document, write, [sys.executable, "-m", "scripts.bench.api_calls", call])


CASES = {
    "pages": Case(partial(run, generated.write_crawl)),
    "pdfs": Case(partial(run, generated.write_pdfs), against="pages"),
    "loose-files": Case(partial(run, generated.write_loose_pages), against="pages"),
    "sections": Case(partial(run, partial(generated.write_filings, sections_each=1))),
    "filings": Case(partial(run, partial(generated.write_filings, sections_each=1000)), against="sections"),
    "texts": Case(partial(run, generated.write_texts)),
    "export-jsonl": Case(partial(export, "jsonl"), against="texts"),
    "export-parquet": Case(partial(export, "parquet"), against="texts"),
    "new-pages": Case(partial(second_dump, False), against="texts"),
    "new-versions": Case(partial(second_dump, True), against="new-pages"),
    "extract-one-worker": Case(command_on(generated.write_crawl, "extract", "--workers=1")),
    "extract": Case(command_on(generated.write_crawl, "extract"), against="extract-one-worker"),
    "python-extract": Case(api_on(generated.write_loose_pages, "extract"), against="extract-one-worker"),
    "score-one-worker": Case(command_on(generated.write_texts, "score", "--workers=1")),
    "score": Case(command_on(generated.write_texts, "score"), against="score-one-worker"),
    "python-score": Case(api_on(generated.write_texts, "score-table"), against="score"),
    "python-score-frame": Case(api_on(generated.write_texts, "score-frame"), against="score"),
}

Name = StrEnum("Name", {name: name for name in CASES})  # type: ignore[misc]


def with_references(names: Sequence[str]) -> list[str]:
    """Add the cases that the named ones are compared with, and keep the order of `CASES`."""
    needed = set(names)
    for name, case in reversed(CASES.items()):
        if name in needed and case.against:
            needed.add(case.against)
    return [name for name in CASES if name in needed]


def command(
    scratch: Path,
    cases: Annotated[list[Name] | None, typer.Argument(help="The cases to time. By default, all.")] = None,
    size: Annotated[float, typer.Option(min=0.005, help=f"A factor on the {LARGE_DOCUMENTS:,} documents.")] = 1,
) -> None:
    """A document's cost is the slope from a tiny input to a large one, in elapsed time multiplied by the cores.

    A filing is 1,000 sections, and counts as that many documents.
    """
    folder = scratch.resolve() / "paths"

    def seconds(case: Case, count: int) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        wall = measure(case.prepare(folder, count)).wall
        shutil.rmtree(folder)
        return wall

    chosen = with_references(cases or list(CASES))
    seconds(CASES[chosen[0]], SMALL_DOCUMENTS)  # This compiles the kernels, if they are new.
    documents = round(size * LARGE_DOCUMENTS)
    sizes = [f"Seconds for {count:,}" for count in (SMALL_DOCUMENTS, documents)]
    print_row = start_table("Case", *sizes, "Core-ms a document", "Ratio", "Against".ljust(18), first_width=18)
    costs = {}
    for name in chosen:
        case = CASES[name]
        small = seconds(case, SMALL_DOCUMENTS)
        large = seconds(case, documents)
        costs[name] = 1000 * CORES * (large - small) / (documents - SMALL_DOCUMENTS)
        ratio = f"{costs[name] / costs[case.against]:.2f}x" if case.against else ""
        print_row(name, f"{small:.1f}", f"{large:.1f}", f"{costs[name]:.3f}", ratio, case.against or "")


if __name__ == "__main__":
    typer.run(command)

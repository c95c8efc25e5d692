"""Print what a run or an export ends with: its figures, its warnings, and where the output is."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table

from lpdata.pipeline.config.provenance import changed_settings
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Manifest, Summary
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.report import warnings
from lpdata.pipeline.report.alerts import redo_advice
from lpdata.pipeline.report.figures import Holdings, Size

if TYPE_CHECKING:
    from lpdata.pipeline.export import ExportManifest

_RULES_SHOWN = 3
_FILES_SHOWN = 10


def print_summary(manifest: Manifest, corpus: Corpus, is_new: bool = True) -> None:
    console = _console()
    holdings = Holdings.of([manifest])
    if manifest.kept:
        console.print(_holdings(holdings))
    if manifest.dropped:
        console.print(_funnel(manifest))
    others = [dump for name, dump in corpus.dumps().items() if name != manifest.dump]
    lines = [
        *(f"{name} is damaged: {damage[0]}" for name, damage in islice(manifest.damage.items(), _FILES_SHOWN)),
        *(f"Warning: {warning}" for warning in warnings(manifest)),
        *_differences(manifest, others),
        *redo_advice([*others, manifest]),
    ]
    if is_new:
        lines += [
            f"This run took {count:,} outdated or opted-out documents out of dump {name}."
            for name, count in manifest.retired.items()
            if count
        ]
    else:
        lines.append("The dump was up to date, so nothing was run.")
    lines += [
        f"Kept {manifest.kept:,} of {manifest.records:,} records as dump {manifest.dump}.",
        f"Corpus: {corpus.address(layout.CORPUS)}",
        f"Report: {corpus.address(layout.OVERVIEW)}",
    ]
    console.print("\n".join(lines), soft_wrap=True)


def print_export(manifest: "ExportManifest", output: str) -> None:
    measures = ["words", "tokens", "documents"] if manifest.tokens else ["words", "documents"]
    table = Table("split", "language and domain", *map(_numbers, measures), box=box.SIMPLE_HEAD)
    for split, sizes in manifest.splits.items():
        for cell, size in sizes.items():
            table.add_row(split, cell, *_figures(size, measures))
        table.add_section()
    console = _console()
    console.print(table)
    for warning in manifest.warnings:
        console.print(f"Warning: {warning}", soft_wrap=True)
    console.print(f"{output} has {manifest.words:,} words in {manifest.documents:,} documents.", soft_wrap=True)


def _console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def _figures(size: Size, measures: Sequence[str]) -> list[str]:
    return [f"{getattr(size, measure):,}" for measure in measures]


def _differences(manifest: Manifest, others: Sequence[Summary]) -> Iterator[str]:
    """A scheduled command that forgets its --config would otherwise change the corpus unnoticed."""
    latest = max(others, key=lambda dump: dump.finished_at, default=None)
    keys = changed_settings(latest, manifest) if latest else []
    if latest and keys:
        yield f"Warning: dump {latest.dump} was made with other settings: {', '.join(keys)}."


def _funnel(manifest: Manifest) -> Table:
    table = Table("stage", _numbers("dropped"), _numbers("left"), "main reasons", box=box.SIMPLE_HEAD)
    for stage, left, rules in manifest.funnel():
        reasons = ", ".join(f"{rule} {count:,}" for rule, count in list(rules.items())[:_RULES_SHOWN])
        if rules:
            table.add_row(stage, f"{sum(rules.values()):,}", f"{left:,}", reasons)
    return table


def _holdings(holdings: Holdings) -> Table:
    """This has the figures that the report opens with."""
    measures = ["words", "tokens", "documents"] if holdings.has_tokens else ["words", "documents"]
    table = Table("language and domain", *map(_numbers, measures), box=box.SIMPLE_HEAD)

    def add(title: str, size: Size, style: str = "") -> None:
        table.add_row(title, *_figures(size, measures), style=style)

    for cell, size in holdings.specialist.items():
        add(cell.title, size)
    if holdings.specialist:
        add("Together", holdings.specialist_size, style="bold")
        table.add_section()
    for cell, size in holdings.other.items():
        add(cell.title, size, style="dim")
    return table


def _numbers(heading: str) -> Column:
    return Column(heading, justify="right")

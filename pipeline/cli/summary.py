"""What a run ends with: its funnel, its warnings and where the output is."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from pipeline.corpus import layout
from pipeline.corpus.manifest import Manifest
from pipeline.corpus.store import Corpus
from pipeline.report import warnings

_RULES_SHOWN = 3


def print_summary(manifest: Manifest, corpus: Corpus) -> None:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    console.print(_funnel(manifest), _cells(manifest))
    lines = [
        *(f"{name} is damaged: {damage[0]}" for name, damage in manifest.damage.items()),
        *(f"Warning: {warning}" for warning in warnings(manifest)),
        *(
            f"Dump {name} is stale, for a dump that it dropped copies for has changed: `lpdata sync` redoes it."
            for name, dump in corpus.dumps().items()
            if dump.stale and name != manifest.dump
        ),
        f"Kept {manifest.kept:,} of {manifest.records:,} records as dump {manifest.dump}.",
        f"Corpus: {corpus.address('corpus')}",
        f"Report: {corpus.address(layout.report(manifest.dump))}",
    ]
    console.print("\n".join(lines), soft_wrap=True)


def _funnel(manifest: Manifest) -> Table:
    table = Table("stage", _numbers("dropped"), _numbers("left"), "main reasons", box=box.SIMPLE_HEAD)
    for stage, left, rules in manifest.funnel():
        reasons = ", ".join(f"{rule} {count:,}" for rule, count in list(rules.items())[:_RULES_SHOWN])
        table.add_row(stage, f"{sum(rules.values()):,}", f"{left:,}", reasons)
    return table


def _cells(manifest: Manifest) -> Table:
    documents = manifest.totals("rows")
    languages, domains = (sorted({cell[axis] for cell in documents}) for axis in (0, 1))
    table = Table("documents", *map(_numbers, domains), box=box.SIMPLE_HEAD)
    for language in languages:
        table.add_row(language, *(f"{documents[language, domain]:,}" for domain in domains))
    return table


def _numbers(heading: str) -> Column:
    return Column(heading, justify="right")

"""What a run ends with: its funnel, its warnings and where the output is."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Column, Table

from lpdata.pipeline.config.provenance import changed_settings
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.report import warnings

_RULES_SHOWN = 3
_FILES_SHOWN = 10


def print_summary(manifest: Manifest, corpus: Corpus, is_new: bool = True) -> None:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    console.print(_funnel(manifest), _cells(manifest) if manifest.kept else "")
    others = [dump for name, dump in corpus.dumps().items() if name != manifest.dump]
    lines = [
        *(f"{name} is damaged: {damage[0]}" for name, damage in islice(manifest.damage.items(), _FILES_SHOWN)),
        *(f"Warning: {warning}" for warning in warnings(manifest)),
        *_differences(manifest, others),
        *(
            f"Dump {dump.dump} is stale, for a dump that it dropped copies for has changed: `lpdata sync` redoes it."
            for dump in others
            if dump.stale
        ),
        *([] if is_new else ["The dump was up to date, so nothing was run."]),
        f"Kept {manifest.kept:,} of {manifest.records:,} records as dump {manifest.dump}.",
        f"Corpus: {corpus.address('corpus')}",
        f"Report: {corpus.address(layout.report(manifest.dump))}",
    ]
    console.print("\n".join(lines), soft_wrap=True)


def _differences(manifest: Manifest, others: Sequence[Manifest]) -> Iterator[str]:
    """A scheduled command that forgets its --config would otherwise change the corpus unnoticed."""
    latest = max(others, key=lambda dump: dump.finished_at, default=None)
    if latest and (keys := changed_settings(latest.config, manifest.config)):
        yield f"Warning: dump {latest.dump} was made with other settings: {', '.join(keys)}."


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

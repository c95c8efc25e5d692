"""A report is one page without scripts or outside files, whose size does not grow with the corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.abuse import may_have_examples
from lpdata.pipeline.corpus.insights import Histogram, Insights, are_abusive
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.profiles import SCORE_STEPS, Profile, Totals
from lpdata.pipeline.records.schema import SCORES
from lpdata.pipeline.report import rules
from lpdata.pipeline.report.alerts import corpus_warnings, warnings
from lpdata.pipeline.report.figures import Cell, Holdings, Size, combined
from lpdata.pipeline.report.histograms import Chart, chart_of
from lpdata.pipeline.report.rendering import render

SHOWN_DUMPS = 24
SHOWN_SITES = 6
SHOWN_FARMS = 15
SHOWN_COUNTS = 30
QUALITY_BARS = 21
LEAST_TIME_SHARE = 0.02  # Stages that take less are shown in one row.
DOMINANT_SHARE = 0.2  # A site stands out from this share of a cell's words,
FEWEST_TO_DOMINATE = 20  # unless the cell has fewer documents than this.


class Part(NamedTuple):
    """This is all that the report says of one cell."""

    cell: Cell
    size: Size
    totals: Totals  # of the documents that have a profile; release 0.1 made none
    sites: dict[str, Totals]
    chart: Chart | None

    def is_dominated_by(self, site: Totals) -> bool:
        return self.totals.documents >= FEWEST_TO_DOMINATE and site.words >= DOMINANT_SHARE * self.totals.words


class DumpRow(NamedTuple):
    name: str
    report: str | None
    records: int
    holdings: Holdings


def render_report(dump: Summary, insights: Insights) -> str:
    return _render([dump], insights, dump=dump, warnings=warnings(dump), dump_rows=[])


def render_overview(dumps: Sequence[Summary], insights: Insights) -> str:
    """This is the report of the whole corpus. The insights are the sum of those of its dumps."""
    return _render(dumps, insights, dump=None, warnings=corpus_warnings(dumps), dump_rows=_dump_rows(dumps))


def _render(dumps: Sequence[Summary], insights: Insights, **values: Any) -> str:
    total = combined(dumps)
    holdings = Holdings.of(dumps)
    parts = {cell: _part(cell, size, insights.profiles.get(cell.key)) for cell, size in holdings.cells.items()}
    shown = _fit_to_show(insights)
    edits = Counter({name: count for name, count in total.counts.items() if count and not name.startswith("pdf/")})
    return render(
        "report.html",
        total=total,
        holdings=holdings,
        parts=parts,
        insights=shown,
        rules=rules,
        illustrated={name for name in total.dropped if shown.dropped.get(name) and may_have_examples(name)},
        pdfs=sum(part.totals.pdfs for part in parts.values()),
        charts=_charts(insights, total.config["language"]["keep"]),
        farms=insights.farms.most_common(SHOWN_FARMS),
        counts=sorted(edits.most_common(SHOWN_COUNTS)),
        seconds=_main_costs(total.seconds),
        core_seconds=sum(total.seconds.values()),
        cost=sum(sum(dump.seconds.values()) / 3600 * dump.config["run"]["core_hour_price"] for dump in dumps),
        **values,
    )


def _part(cell: Cell, size: Size, profile: Profile | None) -> Part:
    profile = profile or Profile()
    scores = Counter({steps / SCORE_STEPS: documents for steps, documents in profile.quality.items()})
    chart = chart_of(Histogram(counts=scores), QUALITY_BARS)
    return Part(cell, size, profile.totals, profile.top_sites(SHOWN_SITES), chart)


def _fit_to_show(insights: Insights) -> Insights:
    """These are the examples that may be shown. Release 0.1 stored abusive ones too."""
    shown = Insights(dropped=insights.dropped, passed=insights.passed, kept=insights.kept).model_copy(deep=True)
    shown.forget(are_abusive)
    return shown


def _charts(insights: Insights, languages: Sequence[str]) -> dict[tuple[str, str], Chart]:
    """Only a score that some rule cuts gets a chart."""
    charts = {}
    for language in languages:
        for score in SCORES:
            histogram = insights.histograms.get(f"{score}/{language}")
            chart = chart_of(histogram) if histogram else None
            if chart and any(bar.dropped and bar.documents for bar in chart.bars):
                charts[score, language] = chart
    return charts


def _main_costs(seconds: dict[str, float]) -> dict[str, float]:
    least = LEAST_TIME_SHARE * sum(seconds.values())
    ranked = sorted(seconds.items(), key=lambda item: (-item[1], item[0]))
    main = {stage: spent for stage, spent in ranked if spent > least}
    if rest := sum(spent for spent in seconds.values() if spent <= least):
        main["all the rest"] = rest
    return main


def _dump_rows(dumps: Sequence[Summary]) -> list[DumpRow]:
    """The newest comes first, and the oldest share one row."""
    dumps = sorted(dumps, key=lambda dump: (dump.finished_at, dump.dump), reverse=True)
    rows = [
        DumpRow(dump.dump, layout.report(dump.dump), dump.records, Holdings.of([dump])) for dump in dumps[:SHOWN_DUMPS]
    ]
    if earlier := dumps[SHOWN_DUMPS:]:
        records = sum(dump.records for dump in earlier)
        rows.append(DumpRow(f"{len(earlier)} earlier", None, records, Holdings.of(earlier)))
    return rows

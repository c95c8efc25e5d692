"""`report.html`: one page without scripts or outside files, whose size does not grow with the corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.records.schema import SCORES
from lpdata.pipeline.report.alerts import expected_domains, warnings
from lpdata.pipeline.report.histograms import chart_of
from lpdata.pipeline.report.rendering import render

SHOWN_DUMPS = 24
SHOWN_SITES = 15
SHOWN_COUNTS = 30


class Growth(NamedTuple):
    name: str
    documents: int
    words: int
    total_words: int  # with all earlier dumps


def render_report(manifest: Manifest, insights: Insights, dumps: Sequence[Manifest]) -> str:
    """`dumps` are all the stored ones, with this one among them."""
    documents = manifest.totals("rows")
    languages = list(dict.fromkeys([*manifest.config["language"]["keep"], *sorted(key[0] for key in documents)]))
    domains = {key[1] for key in documents}.union(*(expected_domains(manifest, code) for code in languages))
    charts = {
        (score, language): chart
        for language in languages
        for score in SCORES
        if (histogram := insights.histograms.get(f"{score}/{language}")) and (chart := chart_of(histogram))
    }
    order = {stage: place for place, stage in enumerate(manifest.stages)}
    return render(
        "report.html",
        manifest=manifest,
        insights=insights,
        warnings=warnings(manifest),
        languages=languages,
        domains=sorted(domains, key=lambda name: (name == "other", name)),
        documents=documents,
        words=manifest.totals("words"),
        charts=charts,
        sites=sorted(insights.sites.items(), key=lambda item: (-item[1], item[0]))[:SHOWN_SITES],
        counts=sorted(Counter(manifest.counts).most_common(SHOWN_COUNTS)),
        seconds=sorted(manifest.seconds.items(), key=lambda item: (order.get(item[0], len(order)), item[0])),
        second_price=manifest.config["run"]["core_hour_price"] / 3600,
        growth=_growth(dumps),
    )


def _growth(dumps: Sequence[Manifest]) -> list[Growth]:
    rows, total = [], 0
    for dump in sorted(dumps, key=lambda dump: (dump.finished_at, dump.dump)):
        words = dump.totals("words").total()
        rows.append(Growth(dump.dump, dump.kept, words, total := total + words))
    if earlier := rows[:-SHOWN_DUMPS]:
        words = earlier[-1].total_words
        rows[:-SHOWN_DUMPS] = [Growth(f"{len(earlier)} earlier", sum(row.documents for row in earlier), words, words)]
    return rows

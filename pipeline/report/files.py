"""Write what people read about a corpus into its folder."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

import pyarrow as pa

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Insights
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.ownership import write_signed
from lpdata.pipeline.corpus.sorted_files import open_stored
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.report.card import render_card
from lpdata.pipeline.report.page import render_overview, render_report


def write_overview(corpus: Corpus, dumps: Mapping[str, Summary]) -> None:
    """Write the files that describe the whole corpus: its card and its report."""
    manifests = list(dumps.values())
    insights = Insights()
    for name in sorted(dumps):
        insights.add(corpus.insights(name))
    card = render_card(manifests, list(_schemas(corpus, manifests)))
    write_signed(corpus.address(layout.CARD), corpus.storage, card)
    write_signed(corpus.address(layout.OVERVIEW), corpus.storage, render_overview(manifests, insights))


def write_report(corpus: Corpus, name: str, dumps: Mapping[str, Summary]) -> str:
    """Write one dump's report, and return its address."""
    address = corpus.address(layout.report(name))
    page = render_report(dumps[name], corpus.insights(name))
    corpus.storage.write(address, page.encode(errors="replace"))
    return address


def _schemas(corpus: Corpus, dumps: Iterable[Summary]) -> Iterator[pa.Schema]:
    """A dump's files all have one schema. A file that is lost is no reason to stop another dump's publishing."""
    for dump in dumps:
        for path in islice(dump.files_of("corpus"), 1):
            with suppress(LpdataError), open_stored(corpus.storage, corpus.address(path)) as file:
                yield file.schema_arrow

"""Write what people read about a corpus into its folder."""

from collections.abc import Mapping

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.ownership import write_card
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.report.card import render_card
from lpdata.pipeline.report.page import render_report


def write_overview(corpus: Corpus, dumps: Mapping[str, Manifest]) -> None:
    """Write the files that describe the whole corpus."""
    write_card(corpus.root, corpus.storage, render_card(list(dumps.values())))


def write_report(corpus: Corpus, name: str, dumps: Mapping[str, Manifest]) -> str:
    """Write one dump's report, and return its address."""
    address = corpus.address(layout.report(name))
    page = render_report(dumps[name], corpus.insights(name), list(dumps.values()))
    corpus.storage.write(address, page.encode(errors="replace"))
    return address

"""From a page's bytes to its main text."""

import warnings
from functools import cached_property, partial
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import PositiveFloat, PositiveInt

from lpdata.models.extractor.decoding import to_utf8
from lpdata.models.extractor.model import Extractor
from lpdata.models.extractor.page import Page, directives
from lpdata.models.extractor.prescan import prescan
from lpdata.models.extractor.refusal import REASONS, Limits, Refusal
from lpdata.models.support.folder import locate
from lpdata.models.support.text import Utf8, normalise
from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage
from lpdata.stages.support.sandbox import Failure, Sandbox

RULES = (*REASONS, *(failure.value for failure in Failure))

_WARM_UP = memoryview(b"<title>Rates</title><p>The bank held its rate.</p>")


class ExtractSettings(Settings):
    engine: Literal["blocks", "trafilatura"] = "blocks"
    """`blocks` is the learned block classifier. `trafilatura` costs about thirty times as much."""

    model: Asset = "bundled:extractor"
    """This names a folder written by `lpdata train extractor`."""

    max_megabytes: PositiveInt = 16
    """A page that is larger after decompression is refused. Common Crawl cuts payloads at 5 MiB."""

    max_depth: PositiveInt = 2000
    """The parser's time is quadratic in the nesting of tags. Real pages stay far below this, even with tags left
    open."""

    max_attributes: PositiveInt = 1000
    """The parser's time is also quadratic in the number of attributes on one tag."""

    max_tags: PositiveInt = 500000
    """This bounds the parser's memory. A 5 MiB table of short cells has about this many tags."""

    cpu_seconds: PositiveFloat = 10
    """This limit and the next are the last resort, for a page that passes those above and still stalls the parser."""

    memory_megabytes: PositiveInt = 1024

    @property
    def limits(self) -> Limits:
        return Limits(self.max_megabytes << 20, self.max_depth, self.max_attributes, self.max_tags)


class Extracted(NamedTuple):
    text: str | None = None
    directives: str | None = None
    refusal: str | None = None


class Extract(Stage[ExtractSettings]):
    """A record that has `text` in place of a `payload` keeps it. A refused page's text is null."""

    name = "extract"
    working_columns: ClassVar = {"directives": pa.string()}

    def prepare(self, cache: Path) -> ExtractSettings:
        Extractor.load(locate(self.settings.model))
        return self.settings

    @cached_property
    def _sandbox(self) -> Sandbox[Extracted]:
        settings = self.settings
        model = Extractor.load(locate(settings.model)) if settings.engine == "blocks" else None
        extract = partial(extract_page, limits=settings.limits, model=model)
        with warnings.catch_warnings(action="ignore"):  # importing trafilatura warns of optional packages
            extract(_WARM_UP)  # so that every child inherits the loaded kernels
        return Sandbox(extract, settings.cpu_seconds, settings.memory_megabytes << 20)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_page = documents["payload"].is_valid()
        if not is_page.true_count:
            return Outcome()
        pages = documents.filter(is_page)
        outcomes = self._sandbox.map(_views(pages["payload"]))
        texts, tags, refusals = zip(
            *(Extracted(refusal=each.value) if isinstance(each, Failure) else each for each in outcomes), strict=True
        )
        headers = pages["directives"].to_pylist()
        lines = ["\n".join(filter(None, both)) or None for both in zip(headers, tags, strict=True)]
        columns = {
            name: pc.replace_with_mask(documents[name], is_page, pa.array(values, pa.string()))
            for name, values in (("text", texts), ("directives", lines))
        }
        reasons = np.full(len(documents), None)
        reasons[is_page.to_numpy(zero_copy_only=False)] = refusals
        return Outcome([Check(rule, reasons == rule) for rule in RULES], columns)


def _views(payloads: pa.DictionaryArray) -> list[memoryview]:
    data, offsets = Utf8.of(payloads.dictionary)
    return [data.data[offsets[index] : offsets[index + 1]] for index in payloads.indices.to_pylist()]


def extract_page(payload: bytes | memoryview, limits: Limits, model: Extractor | None) -> Extracted:
    """With no `model`, trafilatura finds the text."""
    try:
        html = to_utf8(payload, limits.max_bytes)
        slim = prescan(html, limits)
    except Refusal as refusal:
        return Extracted(refusal=str(refusal))
    text = normalise(model.main_text(Page.of(slim)) if model else _trafilatura_text(html))
    return Extracted(text, directives(slim)) if text.strip() else Extracted(None, directives(slim), "empty")


def _trafilatura_text(html: bytes | memoryview) -> str:
    import trafilatura

    return trafilatura.extract(str(html, "utf-8"), include_comments=False) or ""

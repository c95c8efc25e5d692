"""From a page's bytes to its main text."""

import warnings
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import PositiveFloat, PositiveInt

from lpdata.models.extractor.decoding import to_utf8
from lpdata.models.extractor.linked_data import with_linked_body
from lpdata.models.extractor.main_text import MainText, write_main_text
from lpdata.models.extractor.metadata import directives, published_at, stated_title
from lpdata.models.extractor.model import Extractor
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.prescan import opening_notes, prescan
from lpdata.models.extractor.refusal import REASONS, Limits, Refusal
from lpdata.models.support.folder import locate
from lpdata.models.support.text import normalise
from lpdata.stages.base import Asset, Check, Outcome, Settings, Stage
from lpdata.stages.support.sandbox import Failure, Sandbox, payload_views
from lpdata.stages.support.turns import Steps, finish

RULES = (*REASONS, *(failure.value for failure in Failure))

_WARM_UP = memoryview(b"<title>Rates</title><p>The bank held its rate.<ol><li>Loans</ol><table><td>2024<td>3%</table>")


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
    title: str | None = None
    published_at: datetime | None = None
    directives: str | None = None
    refusal: str | None = None


class Extract(Stage[ExtractSettings]):
    """Reads the payloads that are HTML, and leaves every other row as it is. A refused page's text is null."""

    name = "extract"
    columns: ClassVar = {"title": pa.string(), "published_at": pa.timestamp("us", "UTC")}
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
            finish(extract(_WARM_UP))  # so that every child inherits the loaded kernels
        return Sandbox(extract, settings.cpu_seconds, settings.memory_megabytes << 20)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_html = pc.equal(documents["media_type"], "text/html").fill_null(True)
        is_page = pc.and_(documents["payload"].is_valid(), is_html)
        if not is_page.true_count:
            return Outcome(columns=_added_columns(documents))
        results = self._extract(documents.filter(is_page))
        columns = {"text": documents["text"], "directives": documents["directives"], **_added_columns(documents)}
        for name, column in columns.items():
            values = pa.array([getattr(result, name) for result in results], column.type)
            columns[name] = pc.replace_with_mask(column, is_page, values)
        reasons = np.full(len(documents), None)
        reasons[is_page.to_numpy(zero_copy_only=False)] = [result.refusal for result in results]
        return Outcome([Check(rule, reasons == rule) for rule in RULES], columns)

    def _extract(self, pages: pa.RecordBatch) -> list[Extracted]:
        payloads = payload_views(pages["payload"])
        outcomes = self._sandbox.map(payloads, pages["content_type"].to_pylist(), pages["url"].to_pylist())
        results = []
        for outcome, headers in zip(outcomes, pages["directives"].to_pylist(), strict=True):
            result = Extracted(refusal=outcome.value) if isinstance(outcome, Failure) else outcome
            lines = "\n".join(filter(None, (headers, result.directives)))
            results.append(result._replace(directives=lines or None))
        return results


def _added_columns(documents: pa.RecordBatch) -> dict[str, pa.Array]:
    """A reader or an earlier stage may have filled these columns for its own rows."""
    return {
        name: documents[name] if name in documents.schema.names else pa.nulls(len(documents), kind)
        for name, kind in Extract.columns.items()
    }


def extract_page(
    payload: bytes | memoryview,
    content_type: str | None = None,
    url: str | None = None,
    *,
    limits: Limits,
    model: Extractor | None,
) -> Steps[Extracted]:
    """With no `model`, trafilatura finds the text."""
    try:
        html = to_utf8(payload, limits.max_bytes, content_type, url)
        slim = prescan(html, limits)
    except Refusal as refusal:
        return Extracted(directives=directives(opening_notes(payload, limits)), refusal=str(refusal))
    yield
    if model:
        page = Page.of(slim)
        yield
        probabilities = model.predict(page)
        yield
        main = write_main_text(page, probabilities)
        yield
    else:
        main = MainText(_trafilatura_text(html))
    main = with_linked_body(main, slim.notes, limits)
    if not main.text.strip():
        return Extracted(directives=directives(slim.notes), refusal="empty")
    title = normalise(main.headline or stated_title(slim.notes))
    date = published_at(slim.notes, main.surroundings)
    return Extracted(normalise(main.text), title or None, date, directives(slim.notes))


def _trafilatura_text(html: bytes | memoryview) -> str:
    import trafilatura

    return trafilatura.extract(str(html, "utf-8"), include_comments=False) or ""

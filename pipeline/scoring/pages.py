"""What `extract` finds in a page or a PDF."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import prepare_stages
from lpdata.pipeline.recipe import PARSE
from lpdata.pipeline.records.batches import conform, with_columns
from lpdata.pipeline.scoring.reading import read_body
from lpdata.pipeline.scoring.scorer import Scorer, failed_rules
from lpdata.pipeline.scoring.workers import map_batches
from lpdata.stages.language import Language


@dataclass(frozen=True)
class Page:
    url: str | None
    source_id: str | None
    """The command gives a row's own id here, or the path of a loose file."""

    text: str | None
    """This is the main text, as light Markdown. It is None when there is an `error`."""

    title: str | None
    published_at: datetime | None
    media_type: str | None
    language: str | None
    language_score: float | None
    error: str | None
    """This names the `stage/rule` for which there is no text, such as `extract/empty`."""


_PAGE = pa.schema(
    {
        "url": pa.string(),
        "source_id": pa.string(),
        "text": pa.string(),
        "title": pa.string(),
        "published_at": pa.timestamp("us", "UTC"),
        "media_type": pa.string(),
        "language": pa.string(),
        "language_score": pa.float32(),
        "error": pa.string(),
    }
)


class PageExtractor:
    def __init__(self, config: Config) -> None:
        self.steps = prepare_stages([*PARSE, Language], config)
        self._scorer = Scorer(self.steps)

    def extract(self, body: bytes, url: str | None, content_type: str | None) -> Page:
        if not isinstance(body, bytes | bytearray | memoryview):
            raise InputError(
                f"lpdata.extract takes bytes, not a {type(body).__name__}; pass path.read_bytes() or response.content"
            )
        (fields,) = self._pages(read_body(body, url, content_type)).to_pylist()
        return Page(**fields)

    def stream(self, batches: Iterable[pa.RecordBatch], workers: int | None) -> Iterator[pa.RecordBatch]:
        """Yield the fields of a `Page` for each record, in order."""
        return map_batches(self._pages, batches, workers)

    def _pages(self, records: pa.RecordBatch) -> pa.RecordBatch:
        documents, checks = self._scorer.measure(records)
        refusals = [(stage, check) for stage, check in checks if stage != Language.name]
        errors = pa.array([rules[0] if rules else None for rules in failed_rules(refusals, len(records))], pa.string())
        texts = pc.if_else(errors.is_null(), documents["text"], None)
        return conform(with_columns(documents, {"text": texts, "error": errors}), _PAGE)

"""Refit the early look to the bundled domain models and extractor: python -m scripts.bundle.early_look DATA"""

import html
import json
import random
import re
from collections.abc import Iterable, Iterator
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import typer

from lpdata.models.domain import OTHER
from lpdata.models.domain.model import DomainModel, Floats
from lpdata.models.early_look import KIND
from lpdata.models.early_look.model import Judge, Pages, features
from lpdata.models.early_look.skimming import skim
from lpdata.models.early_look.training import Lessons, fit, passes_held_out
from lpdata.models.support.datasets import read_rows
from lpdata.models.support.folder import BUNDLED, checksum, locate
from lpdata.models.support.formats import Row
from lpdata.models.support.holdout import folds
from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.scoring.scorer import Scorer, scoring_steps
from lpdata.stages.base import Mask
from lpdata.stages.domain.evidence import documents_of
from lpdata.stages.domain.settings import BUNDLED_MODELS
from lpdata.stages.support.sites.parts import UrlParts
from scripts.bundle.check import PAGES

TEXTS = {"en": ["domain/web.jsonl.gz"], "ko": ["domain/web.jsonl.gz", "web", "posts/petitions.jsonl.gz"]}
TRANSPLANTS = 1500  # in each language, from the texts that lean most to a domain
MOST_FRAMES = 300
BATCH_PAGES = 100

TEXT_NODE = re.compile(r"(?<=>)[^<>]{20,}(?=<)")
NOT_SHOWN = re.compile(r"<(title|script|style)\b.*?</\1>", re.IGNORECASE | re.DOTALL)


class Frame(NamedTuple):
    """This is a real page with a gap where its main text was."""

    url: str
    before: str
    after: str

    @classmethod
    def of(cls, page: Row) -> "Frame":
        source = NOT_SHOWN.sub("", page["html"].decode(errors="replace"))
        emptied = TEXT_NODE.sub(lambda node: "\0" if _is_main(node[0], page["text"]) else node[0], source)
        body = max(emptied.lower().find("<body"), 0)
        before, _, after = emptied[body:].partition("\0")
        return cls(page["url"], before, after.replace("\0", ""))

    def around(self, text: str) -> Row:
        lines = html.escape(text).splitlines()
        article = "".join(f"<p>{line}</p>" for line in lines)
        source = f"<title>{lines[0][:60]}</title>{self.before}{article}{self.after}"
        return {"url": self.url, "html": source.encode()}


def _is_main(node: str, main_text: str) -> bool:
    words = " ".join(html.unescape(node).split())
    return len(words) >= 10 and words[:30] in main_text


def in_batches(pages: Iterable[Row]) -> Iterator[pa.RecordBatch]:
    remaining = iter(pages)
    while rows := list(islice(remaining, BATCH_PAGES)):
        yield pa.RecordBatch.from_pylist(rows)


def real_pages(data: Path) -> Iterator[Row]:
    for name in PAGES.split():
        yield from pq.read_table(data / f"pages/{name}.parquet", columns=["url", "html"]).to_pylist()


def extracted(pages: Iterable[Row]) -> Iterator[Row]:
    """Give each page the `text`, `title` and `language` that a run would find, unless a rule would drop it."""
    scorer = Scorer(scoring_steps(load_config()))
    for batch in in_batches(pages):
        records = pa.record_batch({"url": batch["url"], "payload": batch["html"].dictionary_encode()})
        found, checks = scorer.measure(records)
        rows = found.select(["url", "text", "title", "language"]).append_column("html", batch["html"]).to_pylist()
        yield from compress(rows, ~np.any([check.failed for _, check in checks], axis=0))


def transplants(texts: list[str], pages: list[Row], model: DomainModel) -> Iterator[Row]:
    """Real pages hold few specialist documents, above all in Korean, so training texts are set in their frames."""
    chance = random.Random(0)
    urls = pa.array([page["url"] for page in pages])
    one_of_each_site = list(dict(zip(UrlParts.of(urls).hosts.to_pylist(), pages, strict=True)).values())
    frames = [Frame.of(page) for page in one_of_each_site[:MOST_FRAMES]]
    as_other = model.predict(documents_of(pa.record_batch({"text": texts})))[:, model.labels.index(OTHER)]
    for row in np.argsort(as_other, kind="stable")[:TRANSPLANTS]:
        yield chance.choice(frames).around(texts[row])


def lessons_of(pages: Iterable[Row], language: str, model: DomainModel, is_real: bool) -> tuple[Lessons, Floats]:
    """Give the lessons of the pages that would be judged, and the teacher's probabilities for those that would not."""
    is_domain = np.array(model.labels) != OTHER
    judged = []
    unjudged = []
    for batch in in_batches(page for page in pages if page["language"] == language):
        skimmed = Pages.of(skim(batch["html"].dictionary_encode()), *UrlParts.of(batch["url"]))
        rows = skimmed.rows_by_language()[language]
        described = features(model, skimmed.take(rows))[:, is_domain]
        taught = model.predict(documents_of(batch))[:, is_domain]
        kinds = np.full(len(rows), language), np.full(len(rows), is_real)
        judged.append(Lessons(described, taught[rows], *kinds, folds(pa.table(batch))[rows]))
        unjudged.append(np.delete(taught, rows, axis=0))
    return Lessons.joined(judged), np.concatenate(unjudged)


def figures_of(lessons: Lessons, unjudged: Floats, passes: Mask) -> dict[str, float]:
    probabilities = np.concatenate([lessons.probabilities, unjudged])
    passes = np.pad(passes, (0, len(unjudged)), constant_values=True)
    is_specialist = probabilities.max(axis=1) > 1 - probabilities.sum(axis=1)
    return {
        "specialist": int(is_specialist.sum()),
        "found": round(float(passes[is_specialist].mean()), 3),
        "other": int((~is_specialist).sum()),
        "spared": round(1 - float(passes[~is_specialist].mean()), 3),
    }


def main(data: Path) -> None:
    pages = list(extracted(real_pages(data)))
    groups = {}
    for language, name in BUNDLED_MODELS.items():
        model = DomainModel.load(locate(name))
        real = [page for page in pages if page["language"] == language]
        texts = [row["text"] for row in read_rows(data / "train" / language / file for file in TEXTS[language])]
        groups[f"{language}, real"] = lessons_of(real, language, model, is_real=True)
        made_up = extracted(transplants(texts, real, model))
        groups[f"{language}, transplanted"] = lessons_of(made_up, language, model, is_real=False)

    lessons = Lessons.joined(judged for judged, _ in groups.values())
    ends = np.cumsum([len(judged.fold_of) for judged, _ in groups.values()])
    passes = np.split(passes_held_out(lessons), ends[:-1])
    figures = {name: figures_of(*groups[name], part) for name, part in zip(groups, passes, strict=True)}
    weights, thresholds = fit(lessons)
    checksums = {language: checksum(locate(name)) for language, name in BUNDLED_MODELS.items()}
    Judge(weights.tolist(), thresholds, checksums).save(BUNDLED / KIND, held_out=figures)
    typer.echo(json.dumps(figures))


if __name__ == "__main__":
    typer.run(main)

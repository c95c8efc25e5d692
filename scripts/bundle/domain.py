"""Rebuild the bundled domain models: python -m scripts.bundle.domain DATA"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import typer
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from lpdata.models.domain import OTHER
from lpdata.models.domain.training import Role, read_host_words, train, with_roles
from lpdata.models.support.datasets import read_rows, read_table
from lpdata.models.support.folder import BUNDLED
from lpdata.models.support.formats import Row
from lpdata.stages.domain.evidence import documents_of

LABELS = Path(__file__).parent / "domain_labels"
SITE_TERMS = "weborganizer_legal_notices"  # a site's own terms or privacy page is not law
LABELLED_FOLDERS = ("domain", "posts")
PASSAGE_CHARACTERS = 3000
MOST_PASSAGES = 16


def examples(folder: Path, language: str) -> pa.Table:
    """The web pages are the sample. Any other text whose hash is in `LABELS` takes its label from there."""
    web = folder / "domain/web.jsonl.gz"
    groups: dict[Role, list[Row]] = {role: [] for role in Role}
    groups[Role.SAMPLE] += read_rows([web], ["text", "label"], ["url"])
    groups[Role.BORDERLINE] += read_rows([LABELS / f"written-{language}.jsonl"], ["text", "label"])
    files = [file for file in sorted(folder.rglob("*.jsonl.gz")) if file.parent.name not in ("bad", "documents")]
    files.remove(web)
    files += folder.glob("bad/weborganizer_spam.*")
    for role, row in (*_pages(files, language), *_documents(folder / "documents")):
        groups[role].append(row)
    schema = pa.schema(dict.fromkeys(["text", "label", "url", "whole_of"], pa.string()))
    return with_roles({role: pa.Table.from_pylist(rows, schema) for role, rows in groups.items()})


def _pages(files: list[Path], language: str) -> Iterator[tuple[Role, Row]]:
    listed = {row["hash"]: row["label"] for row in read_rows([LABELS / f"pages-{language}.csv"], ["hash", "label"])}
    for file in files:
        for row in read_rows([file], optional=["url", "label"] if file.parent.name in LABELLED_FOLDERS else ["url"]):
            key = xxh3_64_hexdigest(row["text"].encode())
            if file.name.startswith(SITE_TERMS):
                yield Role.BORDERLINE, row | {"label": OTHER}
            elif key in listed:
                yield Role.BORDERLINE, row | {"label": listed[key]}
            else:
                yield Role.BACKGROUND if row.get("label") else Role.UNLABELLED, row


def _documents(folder: Path) -> Iterator[tuple[Role, Row]]:
    """Each whole document comes with passages from all over it. Their one made-up host holds a source out together."""
    for row in read_rows([folder], optional=["label", "source"]):
        if not row.get("label"):
            yield Role.UNLABELLED, row
            continue
        text = row["text"]
        row["url"] = f"//{xxh3_64_hexdigest(row['source'].encode())}"
        yield Role.BORDERLINE, row | {"whole_of": row["source"]}
        count = min(MOST_PASSAGES, len(text) // PASSAGE_CHARACTERS)
        for number in range(count):
            start = len(text) * number // count
            yield Role.BACKGROUND, row | {"text": text[start : start + PASSAGE_CHARACTERS]}


def filed_rightly(table: pa.Table, found: NDArray[np.object_]) -> dict[str, float]:
    """Give the share of each source's whole documents that a model files rightly without having seen the source."""
    is_right = found == table["label"].to_numpy()
    sources = table["whole_of"].to_numpy()
    return {source: round(float(is_right[sources == source].mean()), 2) for source in sorted(set(sources) - {None})}


def main(data: Path) -> None:
    host_words = read_host_words([LABELS / "hosts.csv"])
    for code in ("en", "ko"):
        table = examples(data / "train" / code, code).combine_chunks()
        term_lists = read_table([LABELS / f"terms-{code}.csv"])["text"].to_pylist()
        documents = documents_of(table.to_batches()[0])
        figures, found = train(table, documents, BUNDLED / f"domain-{code}", term_lists, host_words)
        typer.echo(json.dumps({code: figures, "whole documents": filed_rightly(table, found)}))


if __name__ == "__main__":
    typer.run(main)

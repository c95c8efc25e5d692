"""Rebuild the bundled quality models: python -m scripts.bundle.quality DATA"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer

from models.datasets import read_table
from models.folder import BUNDLED
from models.quality.examples import GRADED, JUNK, KEEP, SAMPLE, as_examples
from models.quality.teacher import ORDER, VOCABULARY, Teacher
from models.quality.training import train

PASS_MARKS = {"en": 2.5, "ko": 2}  # FineWeb-Edu's cut, and the rubric's "coherent"
PAGES_PER_SOURCE = 400
WEB_SPAM = "weborganizer_spam"


def name_of(file: Path) -> str:
    return file.name.partition(".")[0]


def pages(file: Path, most: int | None = None) -> pa.Table:
    table = read_table([file], optional=["url", "score"])
    return table.take(np.random.default_rng(0).permutation(len(table))[:most])


def teacher(folder: Path) -> Teacher:
    """Web spam is left out, so that the teacher has not read the pages that it labels."""
    bad = [file for file in sorted((folder / "bad").iterdir()) if name_of(file) != WEB_SPAM]
    corpora = [read_table(paths)["text"].to_pylist() for paths in ([folder / "good"], bad)]
    return Teacher.fit(corpora[0], corpora[1], ORDER, VOCABULARY)


def examples(folder: Path) -> Iterator[pa.Table]:
    web, grade = pages(folder / "domain/web.jsonl.gz"), pc.field("score")
    yield as_examples(JUNK, "web, grade 0", web.filter(grade == 0))
    for coherent in (2, 3):
        yield as_examples(KEEP, f"web, grade {coherent}", web.filter(grade == coherent))
    for file in sorted((folder / "domain").iterdir()):
        if name_of(file) != "web":
            yield as_examples(KEEP, name_of(file), pages(file, PAGES_PER_SOURCE))
    for file in sorted((folder / "web").iterdir()):
        yield as_examples(SAMPLE, name_of(file), pages(file))
    if folder.name == "en":
        yield as_examples(JUNK, WEB_SPAM, pages(folder / f"bad/{WEB_SPAM}.jsonl.gz"))
        yield as_examples(KEEP, "web, ungraded", web.filter(grade.is_null()))
        yield as_examples(SAMPLE, "web, grade 1", web.filter(grade == 1))
        for name in ("fineweb_edu", "jql"):
            yield as_examples(GRADED, name, pages(folder / f"graded/{name}.jsonl.gz"))
    else:
        yield as_examples(GRADED, "web", web)


def main(data: Path) -> None:
    for language, pass_mark in PASS_MARKS.items():
        folder = data / "train" / language
        figures = train(teacher(folder), pa.concat_tables(examples(folder)), BUNDLED / f"quality-{language}", pass_mark)
        typer.echo(json.dumps({language: figures}))


if __name__ == "__main__":
    typer.run(main)

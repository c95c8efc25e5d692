"""Rebuild the bundled language model: python -m scripts.bundle.language DATA"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import typer

from lpdata.models import language
from lpdata.models.support.datasets import read_table
from lpdata.models.support.folder import BUNDLED

COLUMNS = ["text", "label", "url"]
PASSAGES_PER_FILE = 200
PASSAGE_CHARACTERS = 300


def examples(data: Path) -> pa.Table:
    sentences = read_table([data / "train/language"], COLUMNS[:2], COLUMNS[2:])
    return pa.concat_tables([sentences, *_passages(data, "en"), *_passages(data, "ko")])


def _passages(data: Path, code: str) -> Iterator[pa.Table]:
    """Give passages of statutes, abstracts and web pages, whose words the sentence corpora lack."""
    for file in sorted((data / "train" / code / "domain").iterdir()):
        table = read_table([file], optional=["url"])
        count = PASSAGES_PER_FILE * (10 if file.name.startswith("web.") else 1)
        table = table.take(np.random.default_rng(0).permutation(len(table))[:count])
        texts = [text[len(text) // 4 :][:PASSAGE_CHARACTERS] for text in table["text"].to_pylist()]
        yield pa.table([texts, [code] * len(texts), table["url"]], COLUMNS)


def main(data: Path) -> None:
    typer.echo(json.dumps(language.train(examples(data), BUNDLED / "language")))


if __name__ == "__main__":
    typer.run(main)

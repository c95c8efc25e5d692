"""Rebuild the bundled uniblock models: python -m scripts.bundle.uniblock DATA"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer

from models.datasets import read_table
from models.folder import BUNDLED
from models.uniblock.training import Recipe, coverage, train

TEXTS_PER_SOURCE = 600
COHERENT = 2  # the least grade of a web page that counts as clean


def clean_sources(folder: Path) -> Iterator[pa.Table]:
    for file in sorted([*(folder / "domain").iterdir(), *(folder / "good").iterdir()]):
        table = read_table([file], optional=["url", "score"])
        if file.name.startswith("web."):
            yield table.filter(pc.field("score") >= COHERENT)
        else:
            yield table.take(np.random.default_rng(0).permutation(len(table))[:TEXTS_PER_SOURCE])


def main(data: Path) -> None:
    for language in ("en", "ko"):
        folder = data / "train" / language
        model, figures = train(pa.concat_tables(clean_sources(folder)), Recipe())
        figures["corpus"] = coverage(model, read_table([folder / "web"])["text"].combine_chunks())
        model.save(BUNDLED / f"uniblock-{language}", figures)
        typer.echo(json.dumps({language: figures}))


if __name__ == "__main__":
    typer.run(main)

"""Rebuild the bundled uniblock models: python -m scripts.bundle.uniblock DATA"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer

from lpdata.models.support.datasets import read_table
from lpdata.models.support.folder import BUNDLED
from lpdata.models.uniblock.training import Recipe, coverage, train
from lpdata.stages.support.body import split_body

TEXTS_PER_SOURCE = 600
ADDED_SHARE = 0.1
HANJA_SHARE = 0.05
STEM = re.compile(r"\b(?:[가-힣]{2,4}(?=[가-힣])|[가-힣]{2})")
COHERENT = 2  # the least grade of a web page that counts as clean


def clean_sources(folder: Path) -> Iterator[pa.Table]:
    for file in sorted(file for room in ("documents", "domain", "good") for file in (folder / room).iterdir()):
        table = read_table([file], optional=["url", "score"])
        if file.name.startswith("web."):
            yield table.filter(pc.field("score") >= COHERENT)
        else:
            yield table.take(np.random.default_rng(0).permutation(len(table))[:TEXTS_PER_SOURCE])


def with_additions(clean: pa.Table, english: list[str]) -> pa.Table:
    """The sources are bare prose, but a report has tables of figures and a Korean paper has an English abstract."""
    generator = np.random.default_rng(0)
    sample = clean.take(generator.permutation(len(clean))[: round(ADDED_SHARE * len(clean))])
    texts = []
    for number, text in enumerate(sample["text"].to_pylist()):
        addition = english[generator.integers(len(english))] if number % 2 else _table(text.split(), generator)
        texts.append(f"{text}\n{addition[: generator.integers(len(text))]}")
    return pa.concat_tables([clean, sample.set_column(0, "text", pa.array(texts))])


def with_hanja(clean: pa.Table) -> pa.Table:
    """Older statutes and judgments write their nouns in Hanja, and keep Hangul for the particles and endings."""
    generator = np.random.default_rng(0)
    sample = clean.take(generator.permutation(len(clean))[: round(HANJA_SHARE * len(clean))])
    texts = [_in_hanja(text, generator) for text in sample["text"].to_pylist()]
    return pa.concat_tables([clean, sample.set_column(0, "text", pa.array(texts))])


def _in_hanja(text: str, generator: np.random.Generator) -> str:
    """The model sees only a character's block, so one Hanja stands for all."""
    share = generator.uniform(0.1, 1)
    return STEM.sub(lambda stem: "法" * len(stem[0]) if generator.random() < share else stem[0], text)


def _table(words: list[str], generator: np.random.Generator) -> str:
    columns = generator.choice(["{:,.0f}", "{:.1f}%", "${:,.2f}", "({:.0f})"], generator.integers(1, 7))
    row = " | ".join(["{}", *columns])
    figures = 10 ** generator.uniform(0, generator.uniform(2, 7), (len(words), len(columns)))
    return "\n".join(row.format(word, *cells) for word, cells in zip(words, figures, strict=True))


def bodies(table: pa.Table) -> pa.Array:
    return split_body(table["text"].combine_chunks()).body


def main(data: Path) -> None:
    clean = {language: pa.concat_tables(clean_sources(data / "train" / language)) for language in ("en", "ko")}
    clean["ko"] = with_hanja(clean["ko"])
    for language, table in clean.items():
        examples = with_additions(table, clean["en"]["text"].to_pylist())
        model, figures = train(examples.set_column(0, "text", bodies(examples)), Recipe())
        figures["corpus"] = coverage(model, bodies(read_table([data / "train" / language / "web"])))
        model.save(BUNDLED / f"uniblock-{language}", figures)
        typer.echo(json.dumps({language: figures}))


if __name__ == "__main__":
    typer.run(main)

"""Measure the extractor on unseen sites and sources: python -m scripts.cross_validate_extractor FILE..."""

from itertools import compress
from pathlib import Path

import numpy as np
import trafilatura
import typer

from lpdata.models.extractor.blocks import HOLDER, TAG
from lpdata.models.extractor.examples import Example, read_examples
from lpdata.models.extractor.labels import word_f1
from lpdata.models.extractor.tags import tag_ids
from lpdata.models.extractor.training import fit
from lpdata.models.support.datasets import read_rows
from lpdata.models.support.text import UNSPACED, character_classes
from lpdata.pipeline.config.settings import load_config
from scripts.bench.markdown import start_table


def is_unspaced(example: Example) -> bool:
    return bool(3 * np.count_nonzero(character_classes()[list(map(ord, example.gold))] & UNSPACED) > len(example.gold))


def is_in_cells(example: Example) -> bool:
    """Whether most of the main text stands directly in table cells, as in old layouts."""
    texts, facts, elements = example.page.blocks
    in_cell = np.isin(elements[facts[:, HOLDER], TAG], tag_ids("td tr"))
    return bool(np.average(in_cell, weights=example.labels * np.diff(texts.offsets)) > 0.5)


def command(files: list[Path]) -> None:
    """Rows have `html`, `gold`, `url`, `kind` and `source`. Sources that start alike, as `ko_a` and `ko_b`, are one."""
    limits = load_config().extract.limits
    rows = list(read_rows(files, ["html", "gold", "url", "kind", "source"]))
    pages, unusable = read_examples(rows, limits)
    if unusable:
        raise typer.BadParameter(f"some pages cannot be used: {unusable}")
    peer = [word_f1(trafilatura.extract(row["html"], include_comments=False), row["gold"]) for row in rows]
    _, by_site = fit(pages)
    sources, by_source = np.array([row["source"].partition("_")[0] for row in rows]), np.zeros(len(rows))
    for source in np.unique(sources):
        model, _ = fit(read_examples(compress(rows, sources != source), limits)[0])
        held_out = compress(pages, sources == source)
        by_source[sources == source] = [word_f1(model.main_text(page.page).text, page.gold) for page in held_out]

    kinds = np.array([page.kind for page in pages])
    groups = {kind: kinds == kind for kind in np.unique(kinds)}
    groups |= {"Chinese, Japanese": list(map(is_unspaced, pages)), "in table cells": list(map(is_in_cells, pages))}
    print_row = start_table("Pages", "Count", "trafilatura", "Unseen site", "Unseen source")
    for name, members in groups.items():
        means = (np.compress(members, scores).mean() for scores in (peer, by_site, by_source))
        print_row(name, sum(members), *(f"{mean:.3f}" for mean in means))


if __name__ == "__main__":
    typer.run(command)

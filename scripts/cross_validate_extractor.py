"""Measure the extractor on unseen sites and sources: python -m scripts.cross_validate_extractor FILE..."""

from itertools import compress
from pathlib import Path

import numpy as np
import trafilatura
import typer

from lpdata.models.extractor.examples import read_examples
from lpdata.models.extractor.labels import word_f1
from lpdata.models.extractor.training import fit
from lpdata.models.support.datasets import read_rows
from lpdata.pipeline.config.settings import load_config
from scripts.bench.markdown import start_table


def command(files: list[Path]) -> None:
    """Rows have `html`, `gold`, `url`, `kind` and `source`. Sources that start alike, as `ko_a` and `ko_b`, are one."""
    limits = load_config().extract.limits
    rows = list(read_rows(files, ["html", "gold", "url", "kind", "source"]))
    pages, unusable = read_examples(rows, limits)
    if unusable:
        raise typer.BadParameter(f"Some pages cannot be used: {unusable}. Remove them and run this again.")
    peer = [word_f1(trafilatura.extract(row["html"], include_comments=False), row["gold"]) for row in rows]
    _, by_site = fit(pages)
    sources = np.array([row["source"].partition("_")[0] for row in rows])
    by_source = np.zeros(len(rows))
    for source in np.unique(sources):
        model, _ = fit(list(compress(pages, sources != source)))
        held_out = compress(pages, sources == source)
        by_source[sources == source] = [word_f1(model.main_text(page.page).text, page.gold) for page in held_out]

    print_row = start_table("Source", "Pages", "trafilatura", "Unseen site", "Unseen source")
    for source in np.unique(sources):
        members = sources == source
        means = (np.compress(members, scores).mean() for scores in (peer, by_site, by_source))
        print_row(source, members.sum(), *(f"{mean:.3f}" for mean in means))


if __name__ == "__main__":
    typer.run(command)

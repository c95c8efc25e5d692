"""Refit the heuristics for a language: python -m scripts.fit_heuristics LANGUAGE FILE..."""

import math
import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer
from ruamel.yaml import YAML

from lpdata.models.support.datasets import read_table
from lpdata.pipeline.config.settings import load_config
from lpdata.stages.heuristics import HeuristicsSettings, Notices
from lpdata.stages.heuristics.stage import check, leeway, measure
from lpdata.stages.heuristics.sums import Measures

# Gopher's, C4's and FineWeb's. C4 allows no brace at all; here a formula or a quoted statute may have a few.
# The rule on broken characters is in none of them.
PUBLISHED = {
    "min_words": 50,
    "max_words": 100_000,
    "max_lorem_ipsum": 0,
    "max_curly_braces": 0.02,
    "max_broken_characters": 0.01,
    "max_hash_signs": 0.1,
    "max_ellipses": 0.1,
    "min_word_length": 3,
    "max_word_length": 10,
    "min_alphabetic_words": 0.8,
    "min_stop_words": 2,
    "min_sentences": 3,
    "max_bullet_lines": 0.9,
    "max_ellipsis_lines": 0.3,
    "min_punctuated_lines": 0.12,
    "max_short_lines": 0.67,
    "max_duplicate_paragraphs": 0.3,
    "max_duplicate_paragraph_characters": 0.2,
    "max_duplicate_lines": 0.3,
    "max_duplicate_line_characters": 0.2,
    "max_top_2gram": 0.2,
    "max_top_3gram": 0.18,
    "max_top_4gram": 0.16,
    **{f"max_duplicate_{n}grams": (20 - n) / 100 for n in range(5, 11)},
}


# A sample cannot show these limits: statutes reach a million words, and a long report may mention "lorem ipsum".
FIXED = {"max_words": 2_000_000, "max_lorem_ipsum": 0.0005}


def fit(sources: list[Measures], loss: float) -> dict[str, float]:
    """Loosen each published threshold until it drops at most `loss` of any source."""
    thresholds = {}
    for rule, published in PUBLISHED.items():
        bound, name = rule.split("_", 1)
        sign = 1 if bound == "max" else -1
        needed = (np.fmax(sign * source[name] / leeway(rule, source), sign * published) for source in sources)
        loosest = max(np.quantile(values, 1 - loss, method="lower") for values in needed)
        threshold = sign * math.ceil(round(100 * loosest, 6)) / 100
        thresholds[rule] = int(threshold) if threshold.is_integer() else threshold
    return thresholds


def share_kept(source: Measures, thresholds: dict[str, float]) -> float:
    return 1 - float(np.any([check(rule, source, value).failed for rule, value in thresholds.items()], axis=0).mean())


def measure_file(file: Path, language: str, min_grade: float, settings: HeuristicsSettings) -> Measures:
    table = read_table([file], optional=["score"])
    if table["score"].null_count < len(table):
        table = table.filter(pc.field("score") >= min_grade)
    if not len(table):
        raise typer.BadParameter(f"{file} has no text with a score of {min_grade:g} or more")
    documents = pa.record_batch({"text": table["text"].combine_chunks()})
    texts = Notices(settings, [language]).apply(documents).columns["text"]
    return measure(texts, settings, language)


def main(
    language: str,
    files: Annotated[list[Path], typer.Argument(help="Text that must be kept, a file for each source.")],
    loss: Annotated[float, typer.Option(min=0, max=1, help="The share of a source that one rule may drop.")] = 0.005,
    min_grade: Annotated[float, typer.Option(help="In a file with a `score` column, the least that counts.")] = 3,
    config: Annotated[Path | None, typer.Option(help="A config with the language's stop words.")] = None,
) -> None:
    settings = load_config(config, []).heuristics
    sources = [measure_file(file, language, min_grade, settings) for file in files]
    thresholds = fit(sources, loss) | FIXED
    typer.echo("published  refitted  share kept of", err=True)
    for file, source in zip(files, sources, strict=True):
        typer.echo(f"{share_kept(source, PUBLISHED):9.3f} {share_kept(source, thresholds):9.3f}  {file.name}", err=True)
    writer = YAML()
    writer.default_flow_style = None
    rules = {rule: {language: threshold} for rule, threshold in thresholds.items()}
    writer.dump({"heuristics": {"rules": rules}}, sys.stdout)


if __name__ == "__main__":
    typer.run(main)

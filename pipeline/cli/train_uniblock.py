import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    inputs: Annotated[list[Path], Argument(help="Files of clean text in one language.")],
    output: Annotated[Path, Option(help="The folder to write the model to.")],
    corpus: Annotated[
        list[Path] | None, Option(help="A sample of the text to filter, to report how well the clean text covers it.")
    ] = None,
    paper: Annotated[bool, Option("--paper", help="Use the uniblock paper's settings, made for sentences.")] = False,
    components: Annotated[int, Option(min=1, help="How many Gaussians the mixture has.")] = 20,
    pseudo_block: Annotated[
        list[str] | None, Option(help="A further block, such as '0041..005A; ASCII capitals'.")
    ] = None,
    character_count: Annotated[bool, Option("--character-count", help="Add the length as a feature.")] = False,
    word_count: Annotated[bool, Option("--word-count", help="Add the number of words as a feature.")] = False,
) -> None:
    """Fit a mixture to the Unicode blocks of clean text, and print how much text it keeps."""
    from lpdata.models.support.datasets import read_table
    from lpdata.models.uniblock.training import PAPER, Recipe, coverage, train

    base = PAPER if paper else Recipe()
    recipe = replace(
        base,
        components=components,
        pseudo_blocks=[*base.pseudo_blocks, *(pseudo_block or [])],
        lengths=[name for name, wanted in {"characters": character_count, "words": word_count}.items() if wanted],
    )
    sample = read_table(corpus)["text"].combine_chunks() if corpus else None
    model, figures = train(read_table(inputs, optional=["url"]), recipe)
    if sample:
        figures["corpus"] = coverage(model, sample)
    model.save(output, figures)
    print(json.dumps({"min_score": model.min_score, **figures}, ensure_ascii=False))

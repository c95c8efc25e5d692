import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Files = list[Path] | None


def command(
    inputs: Annotated[list[Path], Argument(help="Pages like the corpus's, with `text` and `label`, such as `other`.")],
    output: Annotated[Path, Option(help="The model's folder.")],
    borderline: Annotated[Files, Option(help="Labelled pages picked for being hard, so no fair sample.")] = None,
    background: Annotated[Files, Option(help="Labelled text unlike the corpus, such as statutes.")] = None,
    unlabelled: Annotated[Files, Option(help="Any text of the language, to learn which words go together.")] = None,
    terms: Annotated[Files, Option(help="Word lists: each row's `text` holds the words of one topic.")] = None,
) -> None:
    """Fit a domain classifier for one language, and print its figures on the held-out sites of INPUTS."""
    from lpdata.models.domain.training import BACKGROUND, BORDERLINE, SAMPLE, UNLABELLED, train, weighted
    from lpdata.models.support.datasets import read_table

    labelled = {SAMPLE: inputs, BORDERLINE: borderline, BACKGROUND: background}
    groups = {weight: read_table(files, ["text", "label"], ["url"]) for weight, files in labelled.items() if files}
    if unlabelled:
        groups[UNLABELLED] = read_table(unlabelled)
    figures = train(weighted(groups), output, read_table(terms or [])["text"].to_pylist())
    print(json.dumps(figures, ensure_ascii=False))

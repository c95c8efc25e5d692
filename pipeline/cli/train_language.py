import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    inputs: Annotated[list[Path], Argument(help="Files with `text` and `label`: a language code.")],
    output: Annotated[Path, Option(help="The model's folder.")],
) -> None:
    """Fit a language identifier, and print its figures on held-out sites."""
    from lpdata.models import language
    from lpdata.models.support.datasets import read_table

    figures = language.train(read_table(inputs, ["text", "label"], ["url"]), output)
    print(json.dumps(figures, ensure_ascii=False))

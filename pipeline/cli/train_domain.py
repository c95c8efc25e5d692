import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    inputs: Annotated[list[Path], Argument(help="Files with `text` and `label`: a domain, or `other`.")],
    output: Annotated[Path, Option(help="The model's folder.")],
) -> None:
    """Fit a domain classifier for one language, and print its figures on held-out sites."""
    from models import domain
    from models.datasets import read_table

    figures = domain.train(read_table(inputs, ["text", "label"], ["url"]), output)
    print(json.dumps(figures, ensure_ascii=False))

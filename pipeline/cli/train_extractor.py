import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lpdata.pipeline.cli.options import ConfigFile, Overrides


def command(
    inputs: Annotated[
        list[Path], Argument(help="Files with `html` and its main text, `gold`; if possible also `url` and `kind`.")
    ],
    output: Annotated[Path, Option(help="The model's folder.")],
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Fit the main-text classifier, and print its word F1 on held-out sites."""
    from lpdata.models.extractor.training import train
    from lpdata.pipeline.config.settings import load_config

    figures = train(inputs, output, load_config(config_file, overrides).extract.limits)
    print(json.dumps(figures, ensure_ascii=False))

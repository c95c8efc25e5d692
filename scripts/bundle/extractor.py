"""Rebuild the bundled extractor: python -m scripts.bundle.extractor DATA"""

import json
from pathlib import Path

import typer

from lpdata.models.extractor.training import train
from lpdata.models.support.folder import BUNDLED
from lpdata.pipeline.config.settings import load_config


def main(data: Path) -> None:
    files = sorted((data / "pages").rglob("train*.parquet"))
    typer.echo(json.dumps(train(files, BUNDLED / "extractor", load_config().extract.limits)))


if __name__ == "__main__":
    typer.run(main)

"""Rebuild the bundled extractor: python -m scripts.bundle.extractor DATA"""

import json
from pathlib import Path

import typer

from models.extractor.training import train
from models.folder import BUNDLED
from pipeline.config import load_config


def main(data: Path) -> None:
    files = sorted((data / "pages").glob("train-*.parquet"))
    typer.echo(json.dumps(train(files, BUNDLED / "extractor", load_config().extract.limits)))


if __name__ == "__main__":
    typer.run(main)

"""The `lpdata` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.cli import uniblock

COMMANDS = (
    "run",
    "sync",
    "export",
    "estimate",
    "explain",
    "report",
    "remove",
    "extract",
    "score",
    "label",
    "evaluate",
)
MODELS = ("extractor", "language", "uniblock", "quality", "domain")


def build_app() -> typer.Typer:
    app = _group("Clean finance, law and medical corpora from Common Crawl.")
    for name in COMMANDS:
        app.command(name)(import_module(f"lpdata.pipeline.cli.{name}").command)
    train = _group("Fit a model from files, and write a folder that the config can name.")
    for name in MODELS:
        train.command(name)(import_module(f"lpdata.pipeline.cli.train_{name}").command)
    app.add_typer(train, name="train")
    app.add_typer(uniblock.app, name="uniblock")
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads cost more than our small matrices gain
    # Imports make many objects and no garbage. Searching them, while they load and at exit, took a quarter of a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("lpdata: %(message)s"))
    logging.getLogger("lpdata").addHandler(warnings)
    try:
        build_app()(arguments, prog_name="lpdata")
    except LpdataError as error:
        print(f"lpdata: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    finally:
        logging.getLogger("lpdata").removeHandler(warnings)


def _group(description: str) -> typer.Typer:
    # Rich's tracebacks would print local variables, and so perhaps credentials.
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )

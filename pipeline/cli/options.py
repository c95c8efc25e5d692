"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from lpdata.pipeline.config.settings import Config
    from lpdata.pipeline.corpus.store import Corpus

ConfigFile = Annotated[Path | None, Option("--config", metavar="FILE", help="YAML that changes the default settings.")]
Overrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting. May be repeated.")
]
Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Files, folders, globs, s3:// or https:// addresses, cc:CRAWL or cc:latest."),
]
Output = Annotated[str, Option("--output", metavar="DIR", help="The corpus's folder, on disk or at s3://.")]
CorpusFolder = Annotated[str, Argument(metavar="DIR", help="The output folder of `lpdata run`.")]
Master = Annotated[str | None, Option(metavar="URL", help="The Spark master. By default, every core of this machine.")]
Workers = Annotated[
    int | None,
    Option(min=1, metavar="N", help="How many processes share a large input. By default, one for each core."),
]


def open_corpus(folder: str, config_file: Path | None, overrides: list[str] | None) -> "tuple[Corpus, Config]":
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.corpus.store import Corpus
    from lpdata.pipeline.storage import Storage, absolute

    config = load_config(config_file, overrides)
    return Corpus(absolute(folder), Storage(config.storage)), config

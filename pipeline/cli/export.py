"""`lpdata export` turns a corpus into a training set."""

import re
from typing import Annotated, Literal

from typer import Option

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Master, Overrides

Names = list[str] | None


def command(
    folder: CorpusFolder,
    output: Annotated[str, Option("--output", metavar="OUT", help="A new or empty folder, on disk or at s3://.")],
    file_format: Annotated[Literal["jsonl", "parquet"], Option("--format", help="The shards' format.")] = "jsonl",
    language: Annotated[Names, Option(metavar="CODE,...", help="By default, every language.")] = None,
    domain: Annotated[Names, Option(metavar="NAME,...", help="By default, every domain but `other`.")] = None,
    since: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The first day of publication.")] = None,
    until: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The last day of publication.")] = None,
    words: Annotated[int | None, Option(metavar="N", help="Take the best documents, up to this many words.")] = None,
    tokens: Annotated[int | None, Option(metavar="N", help="Take the best documents, up to this many tokens.")] = None,
    best: Annotated[float | None, Option(metavar="SHARE", help="Take the best share of each domain's words.")] = None,
    mix: Annotated[Names, Option(metavar="NAME=SHARE,...", help="Shares, such as law=0.5,ko=0.2,en/law=0.4.")] = None,
    max_site_share: Annotated[
        float | None, Option(metavar="SHARE", help="The most that one site gives of a language and domain.")
    ] = None,
    validation: Annotated[float | None, Option(metavar="SHARE", help="Set whole sites aside for validation.")] = None,
    seed: Annotated[int, Option(metavar="N", help="This decides the order, the validation sites and ties.")] = 0,
    shard_words: Annotated[int | None, Option(metavar="N", help="Words in a file; by default 50 million.")] = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite an earlier export in the folder.")] = False,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    master: Master = None,
) -> None:
    """Write a training set: shuffled shards of the chosen languages and domains, with a manifest and a card."""
    from lpdata import export
    from lpdata.pipeline.cli.summary import print_export

    manifest = export(
        folder,
        output,
        format=file_format,
        languages=_items(language),
        domains=_items(domain),
        since=since,
        until=until,
        words=words,
        tokens=tokens,
        best=best,
        mix=_shares(_items(mix)),
        max_site_share=max_site_share,
        validation=validation,
        seed=seed,
        shard_words=shard_words,
        config=config_file,
        settings=overrides,
        master=master,
        replace=replace,
        progress=True,
    )
    print_export(manifest, output)


def _items(values: Names) -> list[str]:
    """An option may be repeated, or have commas between its items."""
    return [item.strip() for value in values or () for item in value.split(",")]


def _shares(items: list[str]) -> dict[str, float]:
    shares = {}
    for item in items:
        found = re.fullmatch(r"(.+)=(\d*\.?\d+)", item)
        if not found or found[1] in shares:
            raise InputError(f"--mix cannot take {item!r}; give each name once, with its share, as in law=0.5,ko=0.2")
        shares[found[1]] = float(found[2])
    return shares

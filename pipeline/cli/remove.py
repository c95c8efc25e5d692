import os
import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Overrides, open_corpus


def command(
    folder: CorpusFolder,
    addresses: Annotated[
        list[str] | None,
        Argument(metavar="[ADDRESS...]", help="A page's URL, a site (example.com) or a folder (example.com/a/*)."),
    ] = None,
    file: Annotated[Path | None, Option("--from", metavar="FILE", help="A file with an address on each line.")] = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Take pages or sites out of a stored corpus, and keep them out of later dumps."""
    from lpdata.pipeline.publishing.removal import remove
    from lpdata.stages.removed import Removals, read_entries

    entries = [address.strip() for address in addresses or ()]
    if files := [entry for entry in entries if os.path.isfile(entry)]:  # noqa: PTH113  pathlib raises on a long URL
        raise InputError(f"{files[0]} is a file: give it with --from")
    if file:
        try:
            entries += read_entries(file.read_bytes(), str(file))
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
    if not entries:
        raise InputError("name at least one address or site, or a file of them with --from")
    corpus, _ = open_corpus(folder, config_file, overrides)
    removal = remove(corpus, Removals(entries))
    lines = [f"Documents removed from dump {dump}: {count:,}" for dump, count in removal.documents.items()]
    lines += [f"No stored document matched {entry}; later dumps will go without it." for entry in removal.unmatched]
    lines += [
        f"{entry} is one page. For the whole site, give {front_page[1]}"
        for entry in entries
        if (front_page := re.fullmatch(r"\w+://([^/?]+)/?", entry))
    ]
    print("\n".join(lines), file=sys.stderr)

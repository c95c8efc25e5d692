import os
import re
import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Master, Overrides, open_corpus


def command(
    folder: CorpusFolder,
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[ADDRESS...]",
            help="A page's URL, a site (example.com), a folder (example.com/a/*), a document's id or a row's own id.",
        ),
    ] = None,
    file: Annotated[Path | None, Option("--from", metavar="FILE", help="A file with an address on each line.")] = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    master: Master = None,
) -> None:
    """Take pages, with their copies, or whole sites out of a stored corpus, and keep them out of later dumps."""
    from lpdata.pipeline.corpus.search import Search
    from lpdata.pipeline.publishing.removal import as_entries, remove
    from lpdata.pipeline.publishing.writing import writing
    from lpdata.pipeline.report.alerts import redo_advice
    from lpdata.pipeline.spark.progress import Progress

    typed = [name.strip() for name in names or ()]
    listed = _read_list(file) if file else []
    if not (typed or listed):
        raise InputError("name at least one address, site or id, or a file of them with --from")
    corpus, _ = open_corpus(folder, config_file, overrides)
    source_ids = Search(corpus, corpus.require_contents()).ids_by_source_id([*typed, *listed])
    for name in typed:
        if name not in source_ids and os.path.isfile(name):  # noqa: PTH113  pathlib raises on a long URL
            raise InputError(f"{name} is a file: give it with --from")
    entries = as_entries(typed, source_ids)
    try:
        entries |= as_entries(listed, source_ids)
    except InputError as error:
        raise InputError(f"{file} must have one address on each line, and {error}") from None

    with writing(corpus, master, progress=Progress()) as writer:
        removal = remove(chain.from_iterable(entries.values()), writer)

    dumps = removal.dumps
    matched = {entry for dump in dumps.values() for entry in dump.removals} | removal.matched
    lines = [f"Documents removed from dump {name}: {removal.documents[name]:,}" for name in dumps]
    lines += [
        f"No stored document matched {name}; later dumps will go without it."
        for name, own in entries.items()
        if matched.isdisjoint(own)
    ]
    for name in entries:
        if front_page := re.fullmatch(r"\w+://([^/?]+)/?", name):
            lines.append(f"{name} is one page. For the whole site, give {front_page[1]}")
    lines += redo_advice(dumps.values())
    print("\n".join(lines), file=sys.stderr)


def _read_list(file: Path) -> list[str]:
    from lpdata.stages.support.removals import read_lines

    try:
        return read_lines(file.read_bytes(), str(file))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None

import sys
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Exit, Option

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Overrides, open_corpus


def command(
    folder: CorpusFolder,
    url: Annotated[str, Argument(metavar="URL", help="The page's address, or a document's id.")],
    as_json: Annotated[bool, Option("--json", help="Print a JSON line for each capture.")] = False,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Say where a page was kept, or why it was dropped."""
    from lpdata.pipeline.cli.records import print_lines
    from lpdata.pipeline.corpus.fates import fates_of

    corpus, _ = open_corpus(folder, config_file, overrides)
    if corpus.is_publishing():
        raise LpdataError(f"a dump of {corpus.root} is being published: wait, or repeat the command that was stopped")
    dumps = corpus.require_dumps()
    fates = fates_of(url, corpus, dumps)
    if not fates:
        print(f"{url} was not in the input of any dump ({', '.join(dumps)})", file=sys.stderr)
        raise Exit(1)
    if as_json:
        print_lines(fates)
    else:
        print("\n\n".join("\n".join(map(_printable, _describe(fate))) for fate in fates))


def _describe(fate: dict[str, Any]) -> Iterator[str]:
    yield fate["url"] or f"document {fate['id']}"
    if fate["kept"]:
        yield f"  kept in dump {fate['dump']} as {fate['language']}/{fate['domain']}, in {fate['file']}"
        numbers = {name: value for name, value in fate.items() if type(value) in (int, float)}
        yield "  " + ", ".join(f"{name} {_number(numbers[name])}" for name in numbers if name != "source_offset")
    else:
        measures = [f"{name} {_number(fate[name])}" for name in ("value", "threshold") if fate[name] is not None]
        reason = f"  dropped from dump {fate['dump']} by {fate['stage']}/{fate['rule']}"
        yield reason + (f": {' against '.join(measures)}" if measures else "")
        if fate["stage"] == "language" and fate["language"]:
            yield f"  identified as {fate['language']}"
    yield f"  id {fate['id']}, read from {fate['source_file']} at {fate['source_offset']}"
    if original := fate.get("original"):
        first, *rest = _describe(original)
        yield from (f"  a copy of {first}", *(f"  {line}" for line in rest))
    elif fate.get("duplicate_of"):
        yield f"  a copy of {fate['duplicate_of']}, which dump {fate['duplicate_dump'] or fate['dump']} no longer holds"


def _number(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.6g}"


def _printable(line: str) -> str:
    """An address comes from the web, and must not be able to drive the terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)

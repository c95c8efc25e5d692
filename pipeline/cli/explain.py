import sys
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Exit, Option

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Overrides, open_corpus


def command(
    folder: CorpusFolder,
    name: Annotated[str, Argument(metavar="URL", help="The page's address, a document's id, or a row's own id.")],
    as_json: Annotated[bool, Option("--json", help="Print a JSON line for each capture.")] = False,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Say where a page was kept, why it was dropped, or what has replaced it."""
    from lpdata.pipeline.cli.records import print_lines
    from lpdata.pipeline.corpus.fates import fates_of
    from lpdata.pipeline.corpus.search import Search

    corpus, _ = open_corpus(folder, config_file, overrides)
    if corpus.is_publishing():
        raise LpdataError(f"a dump of {corpus.root} is being published: wait, or repeat the command that was stopped")
    dumps = corpus.require_contents()
    fates = fates_of(name, Search(corpus, dumps))
    if not fates:
        print(f"{name} was not in the input of any dump ({', '.join(dumps)})", file=sys.stderr)
        raise Exit(1)
    if as_json:
        print_lines(fates)
    else:
        print("\n\n".join("\n".join(map(_printable, _describe(fate))) for fate in fates))


def _describe(fate: dict[str, Any]) -> Iterator[str]:
    yield fate["url"] or f"document {fate.get('source_id') or fate['id']}"
    yield from _kept(fate) if fate["kept"] else _dropped(fate)
    fetched = f", fetched on {fate['fetched_at']:%Y-%m-%d}" if fate["fetched_at"] else ""
    yield f"  id {fate['id']}{fetched}, read from {fate['source_file']} at {fate['source_offset']}"
    yield from _link("a copy of", fate.get("original"), fate.get("duplicate_of"))
    successor = "opted out by" if fate.get("stage") == "optout" else "replaced by"
    yield from _link(successor, fate.get("replacement"), fate.get("replaced_by"))


def _kept(fate: dict[str, Any]) -> Iterator[str]:
    yield f"  kept in dump {fate['dump']} as {fate['language']}/{fate['domain']}, in {fate['file']}"
    numbers = {name: value for name, value in fate.items() if type(value) in (int, float)}
    yield "  " + ", ".join(f"{name} {_number(numbers[name])}" for name in numbers if name != "source_offset")


def _dropped(fate: dict[str, Any]) -> Iterator[str]:
    measures = [f"{name} {_number(fate[name])}" for name in ("value", "threshold") if fate[name] is not None]
    reason = f"  dropped from dump {fate['dump']} by {fate['stage']}/{fate['rule']}"
    yield reason + (f": {' against '.join(measures)}" if measures else "")
    if fate["stage"] == "language" and fate["language"]:
        yield f"  identified as {fate['language']}"
    if "farm" in fate["rule"]:
        yield f"  its site, {fate.get('site')}, was judged to be a content farm"
    if fate.get("removed_by"):
        yield f"  for the entry {fate['removed_by']} of removed.txt"


def _link(relation: str, other: dict[str, Any] | None, other_id: str | None) -> Iterator[str]:
    if other:
        first, *rest = _describe(other)
        yield f"  {relation} {first}"
        yield from (f"  {line}" for line in rest)
    elif other_id:
        yield f"  {relation} {other_id}, which its dump no longer holds"


def _number(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.6g}"


def _printable(line: str) -> str:
    """An address comes from the web, and must not be able to drive the terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)

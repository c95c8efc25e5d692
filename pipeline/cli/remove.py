import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from models.errors import InputError
from pipeline.cli.options import ConfigFile, CorpusFolder, Overrides, open_corpus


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
    from pipeline.corpus.removal import remove

    lines = (line.strip() for line in [*(addresses or []), *(_read_lines(file) if file else [])])
    entries = [line for line in lines if line and not line.startswith("#")]
    if not entries:
        raise InputError("name at least one address or site, or a file of them with --from")
    if spaced := [entry for entry in entries if len(entry.split()) > 1]:
        raise InputError(f"{spaced[0]!r} is not one address: give each by itself, with %20 for a space")
    corpus, _ = open_corpus(folder, config_file, overrides)
    for dump, count in remove(corpus, entries).items():
        print(f"Removed {count:,} documents from dump {dump}.", file=sys.stderr)


def _read_lines(file: Path) -> list[str]:
    try:
        return file.read_text("utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text: save it as UTF-8") from None

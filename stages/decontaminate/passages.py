"""The passages of a benchmark. Layouts differ, so every string of every row is one, however deeply it is nested."""

from collections.abc import Iterator
from pathlib import Path

from lpdata.models.support.formats import SUFFIXES, parse, uncompressed
from lpdata.models.support.text import normalise


def read_passages(source: Path) -> list[str]:
    """Return each distinct passage once. Those without a letter are left out, as numbers are no sign of copying."""
    rows = (row for file in _files(source) for _, row in parse(file, required=(), wanted=None))
    passages = dict.fromkeys(string for row in rows for string in _strings(row))
    return [normalise(text.encode(errors="replace").decode()) for text in passages if any(map(str.isalpha, text))]


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    files = sorted(file for file in source.rglob("[!._]*") if uncompressed(file).suffix.lower() in SUFFIXES)
    return [file for file in files if file.is_file() and file.stem.lower() not in ("readme", "license", "licence")]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):  # keys too: a table without a header, such as MMLU's, has its first row there
        yield from _strings(list(value.items()))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _strings(part)

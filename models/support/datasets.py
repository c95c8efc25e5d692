"""Read training, labelled and benchmark files as checked rows."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.formats import SUFFIXES, Row, column_key, parse, uncompressed
from lpdata.models.support.text import normalise

_BLANKS = {"", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN"}
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # not 1,234, which may be a thousand
_NOT_DATA = re.compile(r"[._~]|(readme|licen[cs]e)(\.|$)", re.IGNORECASE)


def read_table(
    paths: Iterable[Path], required: Sequence[str] = ("text",), optional: Sequence[str] | None = ()
) -> pa.Table:
    """Read the `required` and `optional` columns of all the files; `optional=None` gives every column.

    A missing optional column is null, but `source` defaults to the file's name without its extensions.
    `text` is normalised, `label` is a trimmed string and `score` a float. A row whose required text is blank
    is no document, and is passed over like a blank line.
    """
    rows = list(read_rows(paths, required, optional))
    others = [name for row in rows for name in row] if optional is None else optional
    names = dict.fromkeys([*required, *others])
    return pa.table({name: _column(name, [row.get(name) for row in rows]) for name in names})


def read_rows(
    paths: Iterable[Path], required: Sequence[str] = ("text",), optional: Sequence[str] | None = ()
) -> Iterator[Row]:
    """Yield the rows of `read_table`, one at a time."""
    names = {column_key(name): name for name in (*required, *(_CLEANERS if optional is None else optional))}
    headings = [column_key(name) for name in required if name != "source"]
    labels: dict[str, str] = {}
    for file in _files(paths):
        source = uncompressed(file).stem
        empty = True
        for place, raw in parse(file, headings, None if optional is None else names):
            try:
                row = _clean(raw, names, keep_others=optional is None)
                if "text" in required and not row.get("text", True):
                    continue
                if "source" in names:
                    row["source"] = row.get("source") or source
                _check(row, raw, required, labels)
            except ValueError as error:
                raise InputError(f"{file}, {place}: {error}") from error
            empty = False
            yield row
        if empty and file.suffix != ".parquet":
            raise InputError(f"{file} holds no documents")


def _files(paths: Iterable[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist")
        for file in _files_in(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _files_in(folder: Path) -> list[Path]:
    if (folder / "corpus").is_dir() and (folder / "dumps").is_dir():
        folder /= "corpus"
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and uncompressed(file).suffix.lower() in SUFFIXES
        and not any(_NOT_DATA.match(part) for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise InputError(f"{folder} holds no {', '.join(SUFFIXES)} files")
    return files


def _clean(raw: Row, names: dict[str, str], keep_others: bool) -> Row:
    row: Row = {}
    for heading, value in raw.items():
        name = names.get(column_key(heading), heading if keep_others else None)
        if name in row:
            raise ValueError(f"two columns are named {name}")
        if name is not None:
            row[name] = _CLEANERS[name](value) if name in _CLEANERS and value is not None else value
    return row


def _check(row: Row, raw: Row, required: Sequence[str], labels: dict[str, str]) -> None:
    for name in required:
        if name not in row:
            raise ValueError(f"no {name} column" + (f", only {', '.join(raw)[:100]}" if raw else ""))
        if row[name] is None:
            raise ValueError(f"the {name} is blank; fill it in or remove the row")
    if label := row.get("label"):
        first = labels.setdefault(_gist(label), label)
        if label != first:
            raise ValueError(f"the label {label!r} was spelled {first!r} before; use one spelling")


def _gist(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".,;")


def _text(value: Any) -> str:
    if type(value) not in (str, int):
        raise ValueError(f"the text must be a string, not {value!r:.40}")
    # JSON can hold half of a surrogate pair, where an emoji was cut in two; Arrow can't.
    return normalise(str(value).encode(errors="replace").decode()).strip()


def _name(value: Any) -> str | None:
    if isinstance(value, float):
        value = "" if math.isnan(value) else f"{value:.15g}"
    name = _text(str(value))
    return None if name in _BLANKS else name


def _label(value: Any) -> str | None:
    if isinstance(value, list | dict):
        raise ValueError(f"the label must be one name, not {value!r:.40}")
    return _name(value)


def _score(value: Any) -> float | None:
    written = str(int(value) if isinstance(value, bool) else value).strip().replace("−", "-")
    if written in _BLANKS or written == "nan":
        return None
    try:
        score = float(written.replace(",", ".") if _DECIMAL_COMMA.fullmatch(written) else written)
    except ValueError:
        score = math.inf
    if not math.isfinite(score):
        raise ValueError(f"the score {value!r:.40} is not a plain number such as 2.5")
    return score


_CLEANERS: dict[str, Callable[[Any], Any]] = {
    "text": _text,
    "label": _label,
    "score": _score,
    "source": _name,
    "url": _name,
    "language": _name,
}


def _column(name: str, values: list[Any]) -> pa.Array:
    if name == "score":
        return pa.array(values, pa.float64())
    if name in _CLEANERS or all(value is None for value in values):
        return pa.array(values, pa.string())
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):  # files disagree on the type of a column
        return pa.array([v if isinstance(v, str | None) else json.dumps(v, ensure_ascii=False) for v in values])

"""The one reader of training, labelled and benchmark files."""

import csv
import gzip
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from models.errors import InputError
from models.text import normalise

SUFFIXES = {".jsonl", ".json", ".parquet", ".csv", ".tsv", ".txt"}


def read_table(
    paths: Iterable[Path], required: Sequence[str] = ("text",), optional: Sequence[str] | None = ()
) -> pa.Table:
    """The `required` and `optional` columns of all the files; `optional=None` gives every column."""
    rows = []
    for file in _files(paths):
        for number, row in enumerate(_rows(file), 1):
            row["source"] = row.get("source") or file.name.partition(".")[0]
            for name in required:
                if row.get(name) is None:
                    raise InputError(f"{file}, row {number}: no {name}")
            rows.append(row)
    others = [name for row in rows for name in row] if optional is None else optional
    return pa.table({name: _column(name, rows) for name in dict.fromkeys([*required, *others])})


def _column(name: str, rows: list[dict[str, Any]]) -> pa.Array:
    values = [row.get(name) for row in rows]
    if name == "text":
        return pa.array([value and normalise(value) for value in values], pa.string())
    if name == "score":
        return pa.array([None if value in (None, "") else float(value) for value in values], pa.float64())
    if name == "label" or all(value is None for value in values):
        return pa.array([None if value is None else str(value).strip() for value in values], pa.string())
    return pa.array(values)


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist")
        yield from sorted(file for file in path.rglob("*") if _suffix(file) in SUFFIXES) if path.is_dir() else [path]


def _suffix(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def _rows(file: Path) -> Iterator[dict[str, Any]]:
    suffix = _suffix(file)
    if suffix == ".parquet":
        yield from pq.ParquetFile(file).read().to_pylist()
        return
    csv.field_size_limit(2**31 - 1)
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig", newline="") as lines:
        if suffix in (".csv", ".tsv"):
            yield from csv.DictReader(lines, delimiter="," if suffix == ".csv" else "\t")
        elif suffix == ".txt":
            yield from ({"text": line.strip()} for line in lines if line.strip())
        else:
            yield from (orjson.loads(line) for line in lines if line.strip())

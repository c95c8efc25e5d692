"""Read the rows of JSON, CSV, Parquet and text files, each with its place. The first fault stops the reading."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.models.support.files.cursor import Cursor, Piece
from lpdata.models.support.files.json_lines import Line, parse_objects, read_json_lines
from lpdata.models.support.files.parquet import ParquetRows

Row = dict[str, Any]
Rows = Iterator[tuple[str, Row]]

SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet", ".csv", ".tsv", ".txt")
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"
_TITLE_LINES = 20
_READ_BYTES = 256 << 10
_MAX_LINE_BYTES = 1 << 30


def uncompressed(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() in _CODECS else file


def column_key(name: str) -> str:
    """Every spelling of one column's name has the same key."""
    return name.strip().lower()


def parse(file: Path, required: Collection[str], wanted: Collection[str] | None) -> Rows:
    """`required` tells a header from a title above it. Columns outside `wanted` may be left out."""
    try:
        match uncompressed(file).suffix.lower():
            case ".parquet":
                yield from _parquet(file, wanted)
            case ".jsonl" | ".ndjson" | ".json":
                yield from _json(file)
            case ".csv" | ".tsv":
                yield from _delimited(file, required)
            case ".txt":
                yield from _text(file, required)
            case _:
                raise InputError(f"{file}: the name must give the format, one of {', '.join(SUFFIXES)}")
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{file} cannot be read: {' '.join(str(error).split())}") from error


def _open(file: Path) -> pa.NativeFile:
    return pa.input_stream(file, compression=_CODECS.get(file.suffix.lower()))


def _lines(file: Path) -> Iterator[str]:
    with io.BufferedReader(_open(file)) as stream:
        lines = (line for piece in stream for line in piece.splitlines(keepends=True))
        for number, line in enumerate(lines, 1):
            try:
                yield line.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                raise InputError(f"{file}, line {number}: not UTF-8; save the file again as UTF-8") from error


def _first_line(file: Path) -> str:
    return next((line.strip() for line in _lines(file) if line.strip()), "")


def _parquet(file: Path, wanted: Collection[str] | None) -> Rows:
    def refuse(damage: str) -> None:
        raise InputError(f"{file} cannot be read: {damage}")

    partitions = dict(part.split("=", 1) for part in file.absolute().parent.parts if "=" in part)
    with _open(file) as stream:
        table = ParquetRows(stream if stream.seekable() else io.BytesIO(stream.read()), str(file))
        columns = [name for name in table.schema.names if wanted is None or column_key(name) in wanted]
        for number, row in table.read(columns, refuse):
            yield f"row {number}", partitions | row


def _text(file: Path, required: Collection[str]) -> Rows:
    """Each line is a document, unless the file is a table or JSON that was saved as `.txt`."""
    first = _first_line(file)
    if first.startswith('{"'):
        return _json(file)
    readings = (_header_cells(first, mark) for mark in _DELIMITERS)
    if any(len(cells) > 1 and cells.issuperset(required or ["text"]) for cells in readings):
        return _delimited(file, required)
    return ((f"line {number}", {"text": line}) for number, line in enumerate(_lines(file), 1) if line.strip())


def _json(file: Path) -> Rows:
    """JSON Lines is streamed. An array, or objects that are spread over lines, is read whole."""
    first = _first_line(file)
    if not (first.startswith("{") and first.endswith("}")):
        yield from _sound(file, parse_objects("".join(_lines(file))))
        return
    with _open(file) as stream:
        content = Cursor(map(Piece, iter(partial(stream.read, _READ_BYTES), b"")))
        yield from _sound(file, read_json_lines(content, _MAX_LINE_BYTES))


def _sound(file: Path, lines: Iterable[Line]) -> Rows:
    for line in lines:
        if line.fault:
            raise InputError(f"{file}, line {line.number}: {line.cause}")
        yield f"line {line.number}", line.values


def _delimited(file: Path, required: Collection[str]) -> Rows:
    csv.field_size_limit(2**31 - 1)
    titles, delimiter = _find_header(file, required)
    quoted = delimiter != "\t" or _obeys_quoting(file, titles)
    records = _records(file, titles, delimiter, quoted)
    _, header = next(records)
    names = [name.strip() for name in header]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{file}, line {titles + 1}: two columns are named {repeated[0]}")
    while not names[-1]:
        names.pop()
    for line, cells in records:
        if any(cell.strip() for cell in cells[len(names) :]):
            raise InputError(
                f"{file}, line {line}: {len(cells)} cells under {len(names)} headings; "
                f"put double quotes around text that holds {delimiter!r}"
            )
        if cells != header:  # files joined with `cat` repeat it
            yield f"line {line}", {name: cell for name, cell in zip_longest(names, cells, fillvalue="") if name}


def _find_header(file: Path, required: Collection[str]) -> tuple[int, str]:
    """Return the number of lines above the header, and the delimiter under which it names the required columns."""
    for titles, line in enumerate(islice(_lines(file), _TITLE_LINES)):
        readings = {mark: _header_cells(line, mark) for mark in _NO_DELIMITER + _DELIMITERS}
        widths = {mark: len(cells) for mark, cells in readings.items() if cells >= {*required} and any(cells)}
        if widths and not line.startswith("sep="):
            return titles, max(widths, key=widths.__getitem__)
    raise InputError(f"{file}: no header line names {' and '.join(required)}; it starts {_first_line(file)[:60]!r}")


def _header_cells(line: str, delimiter: str) -> set[str]:
    return {column_key(cell.strip().strip('"')) for cell in line.split(delimiter)}


def _obeys_quoting(file: Path, titles: int) -> bool:
    """Spreadsheets quote tab-separated cells. Most programs don't, and their quotation marks are text."""
    try:
        for _ in csv.reader(islice(_lines(file), titles, None), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def _records(file: Path, titles: int, delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    lines = islice(_lines(file), titles, None)
    reader = csv.reader(
        lines, delimiter=delimiter, quotechar='"' if quoted else None, skipinitialspace=True, strict=True
    )
    line = titles + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = titles + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{file}, line {line}: a quoted cell does not end properly; write a quotation mark inside one as ""'
        ) from error

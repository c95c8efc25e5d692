"""Turn a row of JSON Lines or Parquet into a record."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeVar

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import normalise
from lpdata.pipeline.inputs.readers.columns import ColumnPath, Columns, find_columns, key_of, nests_of
from lpdata.pipeline.inputs.readers.media import PLAIN_TEXT
from lpdata.pipeline.inputs.readers.rows import Row
from lpdata.pipeline.inputs.readers.times import parse_time
from lpdata.pipeline.inputs.settings import InputSettings

Value = TypeVar("Value")

_ADDRESS_START = re.compile(r"[a-z][a-z0-9+.-]*://|www\.", re.IGNORECASE)
_MISSING = {"", "null", "NULL", "None", "NaN", "nan", "N/A", "n/a", "NA"}  # what exports write in place of a null
_DEEPEST_NEST = 4
_COLUMNS_SHOWN = 12


class Table:
    """The rows of one file may differ in their columns, so each layout is looked at once."""

    def __init__(self, name: str, settings: InputSettings) -> None:
        self._name = name
        self._settings = settings
        self._nests = nests_of(settings)
        self._columns_of: Callable[[tuple[ColumnPath, ...]], Columns]
        self._columns_of = lru_cache(256)(partial(find_columns, settings=settings))

    def has_text(self, values: Mapping[str, Any]) -> bool:
        return bool(self._columns_of(tuple(dict(self._cells(values)))).text)

    def row(self, number: int, values: Mapping[str, Any]) -> Row:
        cells = dict(self._cells(values))
        columns = self._columns_of(tuple(cells))

        def first(paths: Iterable[ColumnPath], read: Callable[[Any], Value | None]) -> Value | None:
            for path in paths:
                value = read(cells[path])
                if value is not None:
                    return value
            return None

        addresses = (path for path in columns.url if self._is_address(path, cells[path]))
        row = Row(
            number,
            self._name,
            url=first(addresses, _address),
            fetched_at=first(columns.date, parse_time),
            media_type=PLAIN_TEXT,
            title=first(columns.title, _title),
            published_at=first(columns.published, parse_time),
            truncated=first(columns.truncated, _decoded) is True,
            source_id=first(columns.id, _identifier),
            carried=tuple(first(paths, _as_text) for paths in columns.carried),
        )
        return row.with_text(first(columns.text, _decoded))

    def _is_address(self, path: ColumnPath, value: Any) -> bool:
        """A column such as `u` or `link` may mean something else, so its value must look like an address."""
        if self._settings.url or key_of(path[-1]) == "url":
            return True
        return bool(_ADDRESS_START.match(_address(value) or ""))

    def _cells(self, values: Mapping[str, Any], above: ColumnPath = ()) -> Iterator[tuple[ColumnPath, Any]]:
        for name, value in values.items():
            path = (*above, name)
            yield path, value
            if key_of(name) in self._nests and len(path) < _DEEPEST_NEST:
                yield from self._cells(_as_object(value), path)


def no_text_column(name: str, columns: Sequence[str], settings: InputSettings) -> InputError:
    found = ", ".join(repr(column[:40]) for column in columns[:_COLUMNS_SHOWN]) or "none"
    return InputError(
        f"{name} has no column named {settings.text!r} (it has {found}). Name the text's column with input.text."
    )


def _as_object(value: Any) -> Mapping[str, Any]:
    """Exports also store an object as a JSON string, or as a Parquet map, which is read as a list of pairs."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, list):
        return {str(pair[0]): pair[1] for pair in value if isinstance(pair, tuple)}
    return value if isinstance(value, dict) else {}


def _decoded(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _as_text(value: Any) -> str | None:
    value = _decoded(value)
    if isinstance(value, float):  # pandas turns a column of integers into floats as soon as one is missing
        value = None if value != value else repr(value).removesuffix(".0")
    if value is None:
        return None
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return normalise(_encodable(str(value)))


def _address(value: Any) -> str | None:
    value = _decoded(value)
    if not isinstance(value, str) or value.strip() in _MISSING:
        return None
    return _encodable(value.strip().removeprefix("<").removesuffix(">")) or None


def _identifier(value: Any) -> str | None:
    return (_as_text(value) or "").strip() or None


def _title(value: Any) -> str | None:
    if not isinstance(value, str | bytes | int):
        return None
    return " ".join((_as_text(value) or "").split()) or None


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, where an emoji was cut in two, but Arrow cannot."""
    return text.encode(errors="replace").decode()

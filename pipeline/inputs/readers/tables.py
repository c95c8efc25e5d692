"""What JSON Lines and Parquet share: which columns mean what."""

from collections.abc import Iterable, Mapping
from typing import Any

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers.media import PLAIN_TEXT
from lpdata.pipeline.inputs.readers.rows import Row, parse_time

DATE_COLUMNS = ("fetched_at", "date", "timestamp", "date_download")  # lpdata, FineWeb, C4, CCNet
NESTED = "metadata"  # where datatrove and Dolma keep everything but the text
COLUMNS = ("text", "url", "truncated", *DATE_COLUMNS)


def table_row(number: int, values: Mapping[str, Any]) -> Row:
    nested = values.get(NESTED)
    places = (values, nested) if isinstance(nested, dict) else (values,)
    urls = (url.strip() for place in places if isinstance(url := place.get("url"), str))
    times = (parse_time(place[name]) for place in places for name in DATE_COLUMNS if name in place)
    return Row(
        number,
        url=next(filter(None, urls), "").encode(errors="replace").decode() or None,
        fetched_at=next((time for time in times if time is not None), None),
        media_type=PLAIN_TEXT,
        truncated=values.get("truncated") is True,
    ).with_text(values.get("text"))


def no_text_column(name: str, columns: Iterable[str]) -> InputError:
    found = ", ".join(repr(column[:40]) for column in list(dict.fromkeys(columns))[:12]) or "none"
    return InputError(f"{name} has no column named 'text' (it has {found})")

"""Dates and times, as exports spell them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST_TIME = datetime(1900, 1, 1, tzinfo=UTC)  # Spark refuses to read earlier ones from Parquet
_LAST_TIME = datetime.max.replace(tzinfo=UTC)
_LONGEST_SPELLING = 64

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.년]\s*(\d{1,2})\s*[-/.월]\s*(\d{1,2})[.일]?(?:[ T]+(\d{1,2})(:.*))?")
_NAMED_MONTH = re.compile(r"(?:[A-Za-z]{3}, )?\d{1,2} [A-Za-z]{3} \d{4} \d\d:.*")
_DATE_FORMATS = ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%d.%m.%Y")
_UTC_NAME = re.compile(r" ?(?:UTC|GMT)$")
_NUMBER = re.compile(r"\d{8,19}(?:\.\d+)?", re.ASCII)
_UNIX_SECONDS = range(631_152_000, 4_102_444_800)  # from 1990 to 2100, so that a number's size tells its unit


def parse_time(value: object) -> int | None:
    """Return microseconds since 1970. A time without a zone is in UTC, and an ambiguous one, like 01/02/24, is None."""
    time = _as_datetime(value)
    if time is None:
        return None
    if time.tzinfo is None:
        time = time.replace(tzinfo=UTC)
    return (time - _EPOCH) // timedelta(microseconds=1) if _FIRST_TIME <= time <= _LAST_TIME else None


def _as_datetime(value: object) -> datetime | None:
    if isinstance(value, datetime):
        return value
    if not isinstance(value, str | int | float | date):
        return None
    written = str(value).strip()
    if len(written) > _LONGEST_SPELLING:
        return None
    try:
        return _from_number(written) if _NUMBER.fullmatch(written) else _from_words(written)
    except ValueError:
        return None


def _from_number(written: str) -> datetime | None:
    digits = written.partition(".")[0]
    if len(digits) in (len("YYYYMMDD"), len("YYYYMMDDhhmmss")):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    for units_per_second in (1, 10**3, 10**6, 10**9):
        if int(digits) // units_per_second in _UNIX_SECONDS:
            return _EPOCH + timedelta(seconds=float(written) / units_per_second)
    return None


def _from_words(written: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    if match := _YEAR_FIRST.fullmatch(_UTC_NAME.sub("", written)):
        year, month, day, hour, rest = match.groups("")
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{rest}")
    if _NAMED_MONTH.fullmatch(written):
        return parsedate_to_datetime(written)
    if "/" in written:
        return None
    for spelling in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(written, spelling)
    return None

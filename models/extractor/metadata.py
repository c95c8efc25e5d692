"""What a page says about itself: its title, its date, and its directives to crawlers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from html import unescape
from itertools import chain
from typing import NamedTuple

Notes = list[tuple[str, bytes]]
"""The name and content of each of a page's meta tags that is listed in `NOTES`, in the page's order."""

_CRAWLERS = (
    "ccbot gptbot chatgpt-user oai-searchbot claudebot anthropic-ai google-extended googlebot bingbot applebot "
    "applebot-extended meta-externalagent facebookbot bytespider cohere-ai perplexitybot amazonbot ai2bot yeti lpdata"
)
_DIRECTIVES = ("robots", "x-robots-tag", "tdm-reservation", "content-usage", "content-signal", *_CRAWLERS.split())
_TITLES = ("citation_title", "og:title", "title")
_DATES = (  # from the most to the least trusted
    *("article:published_time", "citation_publication_date", "citation_date", "citation_online_date"),
    *("datepublished", "json", "dcterms.issued", "dc.date.issued", "og:published_time", "og:regdate"),
    *("parsely-pub-date", "pubdate", "publishdate", "publish-date", "publish_date", "dcterms.date", "dc.date", "date"),
)
NOTES = (*_TITLES, "description", "og:description", "og:type", *_DATES, *_DIRECTIVES)
"""Besides meta tags, `title` stands for the title element, and `json` for a script of JSON-LD."""

_LONGEST_NOTE = 1000  # bytes
_GENRE_BYTES = 2000
_DATE_IN_JSON = re.compile(rb'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATELINE = re.compile(
    "(?:published|posted|입력|등록|작성|게시|승인)(?: on| online|일자|일시|일)?[ :|\\n]+(?=(.{8,30}))".encode()
)
_NUMERIC_DATE = re.compile(r"(\d{4})(?:[-/.년] ?(\d\d?)[-/.월] ?(\d\d?)(?!\d)|(\d\d)(\d\d))")
_WORDED_DATE = re.compile(r"\d{4} [a-z]{3,9} \d\d?\b|\d\d? [a-z]{3,9},? \d{4}|[a-z]{3,9}\.? \d\d?,? \d{4}")
_WEEKDAY = re.compile(r"\A(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEARS = range(1600, 2100)
_UNSET = datetime(1970, 1, 1, tzinfo=UTC).date()  # what a site prints when its database holds no date


class Genres(NamedTuple):
    """What a page calls itself, in JSON-LD or Open Graph."""

    is_article: bool
    is_product: bool
    is_discussion: bool
    is_news: bool


def directives(notes: Notes) -> str:
    """The meta tags that speak to crawlers, as header lines in lower case."""
    return "\n".join(f"{name}: {_text(content).lower()}" for name, content in notes if name in _DIRECTIVES)


def first_note(notes: Notes, *names: str) -> str:
    """The text of the first of these names that the page fills in."""
    for wanted in names:
        for name, content in notes:
            if name == wanted and content.strip():
                return _text(content)
    return ""


def genres(notes: Notes) -> Genres:
    claims = b" ".join(content[:_GENRE_BYTES] for name, content in notes if name in ("json", "og:type"))
    return Genres(
        is_article=b"rticle" in claims or b"BlogPosting" in claims,
        is_product=b"roduct" in claims,
        is_discussion=b"DiscussionForum" in claims or b"QAPage" in claims,
        is_news=b"NewsArticle" in claims,
    )


def stated_title(notes: Notes) -> str:
    return first_note(notes, *_TITLES)


def published_at(notes: Notes, surroundings: bytes) -> datetime | None:
    """The date in the page's metadata, or else one that is labelled as such in the text around the headline."""
    present = {name for name, _ in notes}
    stated = (text for name in _DATES if name in present for text in _texts(notes, name))
    printed = (match[1].decode(errors="ignore") for match in _DATELINE.finditer(surroundings.lower()))
    return next(filter(None, map(parse_date, chain(stated, printed))), None)


def parse_date(text: str) -> datetime | None:
    """A time without a zone is taken as UTC. A date such as 03/04/2024 is not guessed at."""
    with suppress(ValueError, OverflowError):
        moment = _read_date(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        if moment.year in _YEARS and moment.date() != _UNSET:
            return moment
    return None


def _read_date(text: str) -> datetime:
    with suppress(ValueError):
        if text[4:5] == "-":
            return datetime.fromisoformat(text)
    if numeric := _NUMERIC_DATE.match(text):
        year, month, day = map(int, filter(None, numeric.groups()))
        return datetime(year, month, day, tzinfo=UTC)
    if worded := _WORDED_DATE.match(_WEEKDAY.sub("", text.lower())):
        day_digits, year_digits, month_name = sorted(re.findall(r"\w+", worded[0]), key=_day_year_month)
        return datetime(int(year_digits), _MONTHS.index(month_name[:3]) + 1, int(day_digits), tzinfo=UTC)
    raise ValueError(text)


def _day_year_month(part: str) -> tuple[bool, int]:
    return part.isalpha(), len(part)


def _texts(notes: Notes, wanted: str) -> Iterator[str]:
    for name, content in notes:
        if name == wanted == "json":
            yield from (_text(date[1].replace(b"\\/", b"/")) for date in _DATE_IN_JSON.finditer(content))
        elif name == wanted:
            yield _text(content)


def _text(content: bytes) -> str:
    return " ".join(unescape(content[:_LONGEST_NOTE].decode(errors="ignore")).split())

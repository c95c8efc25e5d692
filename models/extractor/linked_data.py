"""The body of an article that stands only in the page's JSON-LD, because a script was meant to show it."""

import re
from contextlib import suppress
from html import unescape
from typing import Any

import numpy as np
import orjson

from lpdata.models.extractor.main_text import MainText
from lpdata.models.extractor.markdown import write_markdown
from lpdata.models.extractor.metadata import Notes
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.prescan import prescan
from lpdata.models.extractor.refusal import Limits, Refusal

_MOST_SHOWN = 1500  # characters; a longer text is the article
_LEAST_GAIN = 2
_MARKUP = re.compile(r"</(?:p|div|h\d|li)>|<br", re.IGNORECASE)


def with_linked_body(shown: MainText, notes: Notes, limits: Limits) -> MainText:
    """A body that the publisher marks as not free is left where it is."""
    if len(shown.text) > _MOST_SHOWN:
        return shown
    articles = [article for name, data in notes if name == "json" and b"articleBody" in data for article in _read(data)]
    free = [article for article in articles if str(article.get("isAccessibleForFree")).lower() != "false"]
    if not free:
        return shown
    article = max(free, key=lambda article: len(article["articleBody"]))
    text = _as_markdown(article["articleBody"], limits)
    stated = article.get("headline")
    headline = shown.headline or (" ".join(unescape(stated).split()) if isinstance(stated, str) else None)
    if len(text) <= _LEAST_GAIN * (len(shown.text) - len(shown.headline or "")):
        return shown
    return shown._replace(text=f"# {headline}\n{text}" if headline else text, headline=headline)


def _read(data: bytes) -> list[dict[str, Any]]:
    """Many sites leave raw line breaks in their strings, which JSON forbids."""
    pending = []
    with suppress(orjson.JSONDecodeError):
        pending.append(orjson.loads(re.sub(rb"[\x00-\x1f]", b" ", data)))
    articles = []
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if isinstance(value.get("articleBody"), str):
                articles.append(value)
    return articles


def _as_markdown(body: str, limits: Limits) -> str:
    """The body may be plain text, HTML or escaped HTML."""
    if "&lt;/" in body:
        body = unescape(body)
    html = body if _MARKUP.search(body) else body.replace("\n", "<br>")
    try:
        page = Page.of(prescan(html.encode(), limits))
    except Refusal:
        return ""
    return write_markdown(page, np.arange(len(page.blocks.facts)))

"""Drop the pages whose publishers ask that they not be used to train models."""

import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.base import Check, Outcome, Settings, Stage

Signal = Literal["noai", "tdm_reservation", "content_usage", "content_signal", "crawler_tag"]

MAY_OPT_OUT = "noai|ccbot|lpdata|tdm-reservation|content-usage|content-signal"
_EVERY_CRAWLER = {"robots", "x-robots-tag", "*"}
_OUR_CRAWLERS = {"ccbot", "lpdata"}
_REFUSALS = {"noindex", "none", "noarchive"}
# In `max-snippet: 0` the word before the colon is a rule, and in `gptbot: noai` it is a crawler.
_CRAWLER_OR_RULE = re.compile(r"(?:max-[\w-]++|unavailable_after)\s*:\s*\w*|([a-z*][\w-]*+)(?:/[\d.]+)?\s*:|([\w-]+)")
_PREFERENCE = re.compile(r"""(?<![\w-])([\w-]+)\s*=\s*["']?(\w+)""")
_NO = {"n", "no"}
_WIDER_USES = ("all", "bots", "tdm", "ai")  # the drafts' names for the uses that include training


class OptOutSettings(Settings):
    signals: list[Signal] = ["noai", "tdm_reservation", "content_usage", "content_signal", "crawler_tag"]
    """Each is read from a page's headers and meta tags. They are the robots rule noai, tdm-reservation: 1,
    Content-Usage: train-ai=n, Content-Signal: ai-train=no, and a noindex, none or noarchive that names CCBot."""


class OptOut(Stage[OptOutSettings]):
    """One reservation is enough: neither a meta tag nor a header lifts what the other says."""

    name = "optout"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        directives = documents["directives"].fill_null("")
        rows = pc.indices_nonzero(pc.match_substring_regex(directives, MAY_OPT_OUT))
        failed = {signal: np.zeros(len(documents), bool) for signal in self.settings.signals}
        for row, lines in zip(rows.to_pylist(), directives.take(rows).to_pylist(), strict=True):
            found = {signal for line in lines.split("\n") for signal in _signals_in(line)}
            for signal in found & failed.keys():
                failed[signal][row] = True
        return Outcome([Check(signal, verdicts) for signal, verdicts in failed.items()])


def _signals_in(line: str) -> Iterator[Signal]:
    name, _, value = line.partition(":")
    if name == "tdm-reservation":
        if re.search(r"\b(?:1|true|yes)\b", value):  # the standard says 1, but the intent is plain
            yield "tdm_reservation"
    elif name in ("content-usage", "content-signal"):
        if _refuses_training(value):
            yield "content_usage" if name == "content-usage" else "content_signal"
    else:
        yield from _robots_signals(name, value)


def _refuses_training(value: str) -> bool:
    """What is said of training itself overrides what is said of a wider use."""
    preferences = _PREFERENCE.findall(value)
    on_training = {answer for use, answer in preferences if use in ("train-ai", "train-genai", "ai-train")}
    on_wider_uses = {answer for use, answer in preferences if use in _WIDER_USES}
    return bool(_NO & (on_training or on_wider_uses))


def _robots_signals(name: str, value: str) -> Iterator[Signal]:
    """A rule is for the crawler that was last named before it. A plain `noindex` is for search engines."""
    crawler = name
    for named, rule in _CRAWLER_OR_RULE.findall(value):
        if named:
            crawler = named
        elif rule == "noai" and crawler in _EVERY_CRAWLER | _OUR_CRAWLERS:
            yield "noai"
        elif rule in _REFUSALS and crawler in _OUR_CRAWLERS:
            yield "crawler_tag"

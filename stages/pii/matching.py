"""How the ways of writing personal data are tried on a spot of text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from lpdata.stages.pii.document import Document
from lpdata.stages.pii.spelling import MASKED, PlainText

Kind = Literal["email", "phone", "ip", "card", "ssn", "rrn", "account", "passport", "licence"]

_CONTEXT = 64  # characters on either side of a candidate
_CONTEXT_BYTES = 160
_MARGIN = 12  # characters by which a match may reach out of its spot, as with "(+" or an IBAN's letters
_LOOK_AHEAD = 4


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


class Candidate(NamedTuple):
    """A piece of text has the shape of personal data. `before` and `after` are its context, in lower case."""

    text: str
    before: str
    after: str
    document: Document
    position: int  # the byte at which its spot starts

    @property
    def groups(self) -> list[str]:
        return _compile(r"\d+").findall(self.text)

    @property
    def digits(self) -> str:
        return "".join(self.groups)

    def is_like(self, pattern: str) -> bool:
        return _compile(pattern).fullmatch(self.text) is not None

    def follows(self, pattern: str) -> bool:
        return _compile_ending(pattern).search(self.before) is not None

    def precedes(self, pattern: str) -> bool:
        return _compile(pattern).match(self.after) is not None

    def comes_soon_after(self, pattern: str) -> bool:
        return _compile(pattern).search(self.before) is not None

    def is_near(self, pattern: str) -> bool:
        return _compile(pattern).search(f"{self.before} {self.after}") is not None

    def is_labelled(self, label: str, gap: str) -> bool:
        """The label stands before it with only the gap between them, or at the top of its column in a table."""
        pattern = _compile_ending(f"(?:{label})(?:{gap})")
        if pattern.search(self.before):
            return True
        return "|" in self.before and pattern.search(self.document.column_header(self.position)) is not None


@dataclass(frozen=True)
class Form:
    """Every repeat in a pattern is bounded, so the time to search a text is linear in its length."""

    kind: Kind
    pattern: str
    accepts: Callable[[Candidate], bool]

    fewest_digits: int = 0
    """The form is not tried on a spot with fewer digits. This and the cues only save time."""

    cues: tuple[str, ...] = ()
    """If there are any, the form is tried only where one stands near the spot or in the header of its column."""


def find_in_spot(document: Document, start: int, end: int, forms: Sequence[Form]) -> Iterator[Span]:
    """Yield the byte spans of the personal data at a spot. Where two forms match, the earlier form wins."""
    content = document.content
    before = content[max(start - _CONTEXT_BYTES, 0) : start].decode(errors="ignore")
    spot = content[start:end].decode()
    after = content[end : end + _CONTEXT_BYTES].decode(errors="ignore")
    written = before + spot + after
    plain = PlainText(written)
    first = plain.position_of(len(before))
    last = plain.position_of(len(before) + len(spot))

    text = plain.text
    digits = sum(map(str.isdigit, text[first:last]))
    surroundings = text[max(first - _CONTEXT, 0) : last + _MARGIN].lower()
    if "|" in before:
        surroundings += document.column_header(start)
    spans: list[Span] = []
    for form in forms:
        if digits < form.fewest_digits or (form.cues and not any(cue in surroundings for cue in form.cues)):
            continue
        if found := list(_accepted(form, text, first, last, document, start)):
            spans += found
            text = _blanked(text, found)

    byte = start - len(before.encode())
    character = 0
    for span in sorted(spans):
        span_start, span_end = plain.written_span(span.start, span.end)
        byte += len(written[character:span_start].encode())
        character = span_start
        yield Span(byte, byte + len(written[span_start:span_end].encode()), span.kind)


def _accepted(form: Form, text: str, first: int, last: int, document: Document, position: int) -> Iterator[Span]:
    pattern = _compile(form.pattern)
    at = max(first - _MARGIN, 0)
    while match := pattern.search(text, at, last + _MARGIN + _LOOK_AHEAD):
        start, end = match.span()
        at = start + 1
        if start >= last or not first < end <= last + _MARGIN:
            continue
        before = text[max(start - _CONTEXT, 0) : start].lower()
        after = text[end : end + _CONTEXT].lower()
        if form.accepts(Candidate(match[0], before, after, document, position)):
            yield Span(start, end, form.kind)
            at = end


def _blanked(text: str, spans: Sequence[Span]) -> str:
    """Hide the spans from later forms, without moving anything."""
    pieces = []
    done = 0
    for span in spans:
        pieces += [text[done : span.start], MASKED * (span.end - span.start)]
        done = span.end
    return "".join([*pieces, text[done:]])


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


@cache
def _compile_ending(pattern: str) -> re.Pattern[str]:
    return _compile(f"(?:{pattern})\\Z")

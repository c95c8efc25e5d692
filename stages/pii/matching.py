"""How one way of writing personal data is found in a spot of text."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["email", "phone", "ip", "card", "ssn", "rrn"]

CONTEXT = 48  # characters on either side of a candidate


class Candidate(NamedTuple):
    text: str
    before: str  # in lower case
    after: str

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", unicodedata.normalize("NFKC", self.text))

    def follows(self, pattern: str) -> bool:
        return re.search(f"(?:{pattern})\\Z", self.before, re.ASCII) is not None

    def precedes(self, pattern: str) -> bool:
        return re.match(pattern, self.after, re.ASCII) is not None

    def is_near(self, pattern: str) -> bool:
        return re.search(pattern, f"{self.before} {self.after}", re.ASCII) is not None


@dataclass(frozen=True)
class Form:
    """Every repeat in a pattern is bounded, so the time to search a text is linear in its length."""

    kind: Kind
    pattern: str
    accepts: Callable[[Candidate], bool]

    def mask(self, before: str, spot: str, after: str) -> tuple[str, int]:
        """The masked spot, and the number of masks."""
        text, pieces = before + spot + after, []
        at = done = len(before)
        stop = at + len(spot)
        while match := self._compiled.search(text, at, stop + 1):  # one more character, for look-aheads
            start, end = match.span()
            context = text[max(start - CONTEXT, 0) : start].lower(), text[end : end + CONTEXT].lower()
            if end <= stop and self.accepts(Candidate(match[0], *context)):
                pieces.append(f"{text[done:start]}[{self.kind.upper()}]")
                at = done = end
            else:
                at = start + 1
        return "".join([*pieces, text[done:stop]]), len(pieces)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.ASCII)

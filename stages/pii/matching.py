"""How one way of writing personal data is found in a line."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["email", "phone", "ip", "card", "ssn", "rrn"]

_CONTEXT = 48  # characters on either side of a candidate


class Candidate(NamedTuple):
    text: str
    before: str  # in lower case
    after: str

    @property
    def digits(self) -> str:
        return "".join(str(int(character)) for character in self.text if character.isdecimal())

    def follows(self, pattern: str) -> bool:
        return re.search(f"(?:{pattern})\\Z", self.before, re.ASCII) is not None

    def precedes(self, pattern: str) -> bool:
        return re.match(pattern, self.after, re.ASCII) is not None

    def is_near(self, pattern: str) -> bool:
        return re.search(pattern, f"{self.before} {self.after}", re.ASCII) is not None


@dataclass(frozen=True)
class Form:
    """Every repeat in a shape is bounded, so the time to search a line is linear in its length."""

    kind: Kind
    shape: str  # in the syntax that Python and Arrow share, which has no look-around
    accepts: Callable[[Candidate], bool]
    edges: tuple[str, str]  # look-arounds, which keep a shape from matching a part of something longer

    def mask(self, line: str, above: str) -> tuple[str, int]:
        """The masked line, and the number of masks."""
        lead = above[-_CONTEXT:] + "\n"
        text, pieces, done = lead + line, [], len(lead)
        at = done
        while match := self._pattern.search(text, at):
            start, end = match.span()
            before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            if self.accepts(Candidate(match[0], before.lower(), after.lower())):
                pieces.append(f"{text[done:start]}[{self.kind.upper()}]")
                at = done = end
            else:
                at = start + 1
        return "".join([*pieces, text[done:]]), len(pieces)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(f"{self.edges[0]}(?:{self.shape}){self.edges[1]}", re.ASCII)

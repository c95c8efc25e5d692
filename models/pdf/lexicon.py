"""English words and hyphenated compounds, which tell a line's broken word from a real hyphen."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from lpdata.models.support.folder import read_description, write_description

KIND = "lexicon"

_WORD = re.compile(r"[a-z]{2,}(?:-[a-z]{2,})*")
_FEWEST_TEXTS = 3
_LONGEST_WORD = 24
_SUFFIXES = frozenset(
    {"able", "ally", "ation", "ers", "ful", "ies", "ing", "ism", "ist", "ive", "less", "ment", "ness"}
)


@dataclass(frozen=True)
class Lexicon:
    """A word that is written both with a hyphen and without stands here only in its commoner form."""

    words: frozenset[str]

    @classmethod
    def fit(cls, texts: Iterable[str]) -> Self:
        counts: Counter[str] = Counter()
        for text in texts:
            found = set(_WORD.findall(text.lower()))
            counts.update(word for word in found if word.count("-") <= 1 and len(word) <= _LONGEST_WORD)
        words = {word for word, count in counts.items() if count >= _FEWEST_TEXTS}
        for compound in sorted(word for word in words if "-" in word):
            closed = compound.replace("-", "")
            words.discard(compound if counts[closed] >= counts[compound] else closed)
        return cls(frozenset(words))

    def has_hyphen(self, head: str, tail: str) -> bool:
        """Say whether a word that was broken into these lower-case parts keeps its hyphen."""
        if head + tail in self.words:
            return False
        if f"{head}-{tail}" in self.words or len(head) == 1:
            return True
        return len(tail) > 2 and tail not in _SUFFIXES and head in self.words and tail in self.words

    def familiarity(self, words: Iterable[str]) -> float:
        """Return the share of the words' runs of three letters that English has too.

        Other languages in Latin script reach three quarters or more. Text under a wrong font map reaches about a third.
        """
        runs = [run for word in words for run in _trigrams(word)]
        return sum(map(self._trigrams.__contains__, runs)) / max(len(runs), 1)

    @cached_property
    def _trigrams(self) -> frozenset[str]:
        counts = Counter(run for word in self.words for run in _trigrams(word))
        return frozenset(run for run, count in counts.items() if count > 1)

    def save(self, folder: Path, **figures: Any) -> None:
        write_description(folder, KIND, words=len(self.words), **figures)
        (folder / "words.txt.gz").write_bytes(gzip.compress("\n".join(sorted(self.words)).encode(), mtime=0))

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_description(folder, KIND)
        return cls(frozenset(gzip.decompress((folder / "words.txt.gz").read_bytes()).decode().split()))


def _trigrams(word: str) -> list[str]:
    return [word[at : at + 3] for at in range(len(word) - 2)]

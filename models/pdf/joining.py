"""Decide what stands where a line was broken: a space, a hyphen or nothing."""

import re
import string
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, pairwise

from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.spacing import Spacing, to_contexts
from lpdata.models.pdf.spans import Span

_SAMPLE_BREAKS = 100
_PLAIN_ENDS = frozenset(string.ascii_letters + string.digits + ",;)")
_HYPHENS = "-‐‑"
_HEAD = re.compile(r"[^\W\d_]+$")
_TAIL = re.compile(r"[^\W\d_]+")
_HANGUL = re.compile("[가-힣]")
_UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.)\S*[-/._=?&]$")
_ADDRESS_PART = re.compile(r"[a-z0-9]\S*[/._=]\w|\S+/")
_SUSPENDING_WORDS = frozenset({"and", "or", "to", "versus", "und", "oder"})  # as in "pre- and post-operative"
_NOT_IN_WORDS = bytes(code for code in range(128) if chr(code) not in string.ascii_letters + "-")
_PUNCTUATION_TO_SPACES = bytes.maketrans(_NOT_IN_WORDS, b" " * len(_NOT_IN_WORDS))


class Joiner:
    """It joins the lines of one document, whose own spelling and way of breaking lines are the best evidence."""

    def __init__(self, runs: Sequence[Sequence[Span]], spacing: Spacing, lexicon: Lexicon) -> None:
        """Each run is the lines of a paragraph or of a cell."""
        self._runs = runs
        self._lexicon = lexicon
        self._korean_spaces = _judge_korean_breaks((pair for run in runs for pair in pairwise(run)), spacing)

    def join(self, lines: Sequence[Span]) -> str:
        if len(lines) == 1:
            return lines[0].text
        parts = []
        for line, following in pairwise(lines):
            is_space = self._korean_spaces.get(id(line))
            if is_space is None:
                parts.append(self._ended(line, following.text))
            else:
                parts.append(f"{line.text} " if is_space else line.text)
        parts.append(lines[-1].text)
        return "".join(parts)

    def _ended(self, line: Span, following: str) -> str:
        """Return the line's text, ready for the next one to be appended."""
        text = line.text
        if text[-1] in _PLAIN_ENDS:
            return f"{text} "
        last_word = text[text.rfind(" ") + 1 :]
        if _OPEN_ADDRESS.search(last_word) and (text[-1] == "-" or _ADDRESS_PART.match(following)):
            return text
        if len(last_word) > 1 and text[-1] in _HYPHENS:
            return self._ended_at_hyphen(text, last_word[:-1], following)
        if len(last_word) > 1 and text[-1] in "–—/~@":
            return text
        is_unspaced = _UNSPACED.match(text[-1]) and _UNSPACED.match(following) and not line.ends_in_space
        return text if is_unspaced else f"{text} "

    def _ended_at_hyphen(self, text: str, word: str, following: str) -> str:
        """A hyphen beside a digit always stays, so that no range or dose changes."""
        head = _HEAD.search(word[-40:])
        tail = _TAIL.match(following)
        is_suspended = tail is not None and tail[0] in _SUSPENDING_WORDS and following[tail.end() :].startswith(" ")
        if not head or not tail:
            return f"{text} " if is_suspended else text
        if tail[0][0].isupper() != head[0][-1].isupper():
            return text
        if is_suspended and (head[0] + tail[0]).lower() not in self._lexicon.words:
            return f"{text} "
        return text if self._has_hyphen(head[0].lower(), tail[0].lower()) else text[:-1]

    def _has_hyphen(self, head: str, tail: str) -> bool:
        is_closed = (head + tail).encode() in self._own_words
        is_hyphenated = f"{head}-{tail}".encode() in self._own_words
        if is_closed != is_hyphenated:
            return is_hyphenated
        return self._lexicon.has_hyphen(head, tail) or not self._breaks_words

    @cached_property
    def _own_words(self) -> set[bytes]:
        text = " ".join([line.text for run in self._runs for line in run])
        return set(text.encode().lower().translate(_PUNCTUATION_TO_SPACES).split())

    @cached_property
    def _breaks_words(self) -> bool:
        """Word processors, by default, break a line only at a hyphen that the writer typed."""
        pairs = ((line.text, following.text) for run in self._runs for line, following in pairwise(run))
        at_hyphens = ((text, following) for text, following in pairs if text[-1] in _HYPHENS)
        is_broken = []
        for text, following in islice(at_hyphens, _SAMPLE_BREAKS):
            head = _HEAD.search(text[-40:-1])
            tail = _TAIL.match(following)
            if head and tail:
                is_broken.append(not self._lexicon.has_hyphen(head[0].lower(), tail[0].lower()))
        return sum(is_broken) >= 0.3 * len(is_broken)


def _is_in_doubt(line: Span, following: Span) -> bool:
    if line.ends_in_space or (line.text.isascii() and following.text.isascii()):
        return False
    return _HANGUL.search(line.text[-6:] + following.text[:3]) is not None


def _judge_korean_breaks(pairs: Iterable[tuple[Span, Span]], spacing: Spacing) -> dict[int, bool]:
    """Say, by the `id` of each line that ends near Hangul and without a written space, whether one belongs there."""
    breaks = [(line, following) for line, following in pairs if _is_in_doubt(line, following)]
    if not breaks:
        return {}
    verdicts = spacing.predict(to_contexts([(line.text, following.text) for line, following in breaks])).tolist()
    return {id(line): is_space for (line, _), is_space in zip(breaks, verdicts, strict=True)}

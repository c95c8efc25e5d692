"""A parsed page: all that the classifier may look at."""

from html import unescape
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import Blocks, split_blocks
from lpdata.models.extractor.markup import constant
from lpdata.models.extractor.prescan import Slim
from lpdata.models.support.text import Utf8, Words, split_words

_LONGEST_NOTE = 1000  # bytes


class Page(NamedTuple):
    blocks: Blocks
    words: Words  # of each block
    summary: Words  # of the title, then of the description
    hints: NDArray[np.uint32]
    hint_offsets: NDArray[np.int32]

    @classmethod
    def of(cls, slim: Slim) -> "Page":
        blocks = split_blocks(slim.html)
        notes = dict(reversed(slim.notes))
        title = notes.get("og:title") or notes.get("title", b"")
        description = notes.get("description") or notes.get("og:description", b"")
        title, description = _text(title).encode(), _text(description).encode()
        summary = Utf8(constant(title + description), np.array([0, len(title), len(title) + len(description)]))
        return cls(blocks, split_words(blocks.texts), split_words(summary), slim.hints, slim.hint_offsets)


def _text(note: bytes) -> str:
    return unescape(note[:_LONGEST_NOTE].decode(errors="ignore"))

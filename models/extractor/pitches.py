"""Leave out the request to subscribe that ends a paywalled article. Its markup is often the article's own."""

import re

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.blocks import END, HOLDER, PARENT, START, Blocks

_LAST_BLOCKS = 8
_LONGEST_PITCH = 1000  # bytes
_CUES = (b"ubscri", b"member", b"reading", b"an account", b" free ", b"unlock", "구독".encode(), "회원".encode())
_PITCH = re.compile(
    r"(?:\A|[.!?] )(?:please )?(?:"
    r"(?:subscribe|sign in|sign up|log in|register|become a (?:member|subscriber))\b[^.]{0,40}"
    r" to (?:continue|keep|carry on|read|unlock|get (?:full|unlimited))"
    r"|to (?:continue|keep|carry on) reading\b[^.]{0,40}(?:subscri|sign|log ?in|regist)"
    r"|(?:the rest of )?this (?:article|story|content|post) is [^.]{0,30}(?:for|to) [^.]{0,20}(?:subscribers|members)"
    r"|already (?:a (?:subscriber|member)|have an account)\?"
    r"|you(?:.ve| have) (?:reached|read|used) [^.]{0,40}(?:free|limit)[^.]{0,30}(?:articles|stories|month))"
    r"|\A[^.\"“]{0,30}(?:유료 ?회원|구독자|프리미엄 회원) ?(?:전용|에게만|만 )[^.]{0,20}(?:니다|기사\Z)"
    r"|\A[^.\"“]{0,30}(?:읽으|보|읽기를 원하)(?:시)?려?면[^.]{0,20}(?:구독|로그인)[^.]{0,15}세요",
    re.IGNORECASE,
)


def without_pitch(blocks: Blocks, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """The small element around a pitch goes with it, unless that also holds the start of the text."""
    texts, facts, elements = blocks
    last = chosen[-_LAST_BLOCKS:]
    if not len(last) or not _has_cue(texts.data[texts.offsets[last[0]] : texts.offsets[last[-1] + 1]].tobytes()):
        return chosen
    opening = texts.offsets[chosen[0]]
    for block in last.tolist():
        start, end = texts.offsets[block : block + 2].tolist()
        text = texts.data[start : end - 1].tobytes()
        if len(text) < _LONGEST_PITCH and _has_cue(text) and _PITCH.search(text.decode()):
            box = elements[facts[block, HOLDER]]
            while box[START] > opening and box[END] - box[START] < _LONGEST_PITCH:
                start = min(start, box[START])
                end = max(end, box[END])
                box = elements[box[PARENT]]
            chosen = chosen[(texts.offsets[chosen] < start) | (texts.offsets[chosen] >= end)]
    return chosen


def _has_cue(text: bytes) -> bool:
    return any(cue in text for cue in _CUES)

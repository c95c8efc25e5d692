"""Words by which a document labels its own parts."""

from lpdata.models.extractor.markup import extend_name, is_letter, look_up, peek, step
from lpdata.models.extractor.tags import name_table
from lpdata.models.support.text import Bytes

COMMENT = 1
RESPONSE = 2
DIVISION = 4  # of a statute or a contract
SOURCES = 8
POINTS_AHEAD = 16

_CUES = name_table(
    {
        "comment comments 의견 제출의견": COMMENT,
        "response 답변 회신 검토의견 검토결과": RESPONSE,
        "schedule annex appendix 부칙 별표 별지": DIVISION,
        "references bibliography 참고문헌 참조조문 참조판례": SOURCES,
        "following 다음 다음의 다음과 아래 아래의 아래와": POINTS_AHEAD,
    }
)


@step
def cues_in(text: Bytes, words: int) -> int:
    """The cues among this many words at the start of the text."""
    cues = 0
    word = 0
    for at in range(len(text) + 1):
        byte = peek(text, at)
        if is_letter(byte) or byte >= 0x80:
            word = extend_name(word, byte)
        elif word:
            cues |= look_up(_CUES, word)
            word = 0
            words -= 1
            if not words:
                break
    return cues

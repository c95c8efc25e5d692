"""Recognise what a report must not put before its reader.

Most rules drop a page before any model has judged it, so their examples may be anything that is on the web. The list
of words is broad and decides nothing about the corpus: a false alarm only means that the report shows another example.
"""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

_INSIDE_WORDS = r"""
    porn fuck hentai xxx xvideo xnxx xhamster redtube blowjob handjob cumshot gangbang creampie deepthroat dildo
    masturbat camgirl sexcam sexchat sexvideo sextube livesex freesex onlyfans bitch whore asshole bullshit faggot
    야동 야설 야짤 포르노 섹스 섹파 성인방송 성인용품 성인사이트 출장안마 출장마사지 출장샵 콜걸 조건만남 노모자이크
    폰팅 오피걸 자지[가를에] 보지[가를에] 씨발 씨팔 시발[놈년] ㅅㅂ ㅆㅂ 병신 ㅂㅅ 개새끼 새끼[야들] 좆 존나 지랄 썅
    미친[놈년] 창녀 걸레년 김치녀 한남충 맘충 틀딱 짱깨 쪽바리 조센징 똥꼬충
"""
_WHOLE_WORDS = r"""
    sexy sex.(?:videos?|cams?|chat|toys?|tapes?|stories|dating) nudes? naked erotica? escorts? milfs? bdsm fetish
    horny busty boobs tits pussy cocks? dicks? cunts? sluts? slutty anal cum orgy threesome incest hookups?
    shit\w* twats? wank\w* nigg(?:er|a)s? fags? dykes? trann(?:y|ies) shemales? retards? kikes? spics? chinks?
    gooks? wetbacks? ragheads? pakis? kill.yourself
"""
_ABUSE = "|".join([*_INSIDE_WORDS.split(), rf"\b(?:{'|'.join(_WHOLE_WORDS.split())})\b"])
_UNSHOWN_RULES = re.compile(
    r"""
    ^optout/  # The publisher does not want the page used.
    | ^url/ | adult | gambling  # These rules catch abuse itself.
    | ^language/(other_language|low_score)$  # The words above would not be found in such text.
    """,
    re.VERBOSE,
)


def may_have_examples(rule: str) -> bool:
    """This tells whether the pages that a `stage/rule` drops may be shown at all."""
    return not _UNSHOWN_RULES.search(rule)


def find_abuse(texts: Sequence[str]) -> list[bool]:
    """Tell whether each English or Korean text, or address, holds a sexual term, a curse or a slur."""
    plain = pa.array([text.lower().replace("_", " ") for text in texts], pa.string())
    return pc.match_substring_regex(plain, _ABUSE).to_pylist()

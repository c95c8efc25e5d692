"""What a line's own words say about it. Counting alone cannot tell a stock ruling from a footer."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.stages.base import Mask


class Wording(IntEnum):
    CONTENT = 0  # a ruling, a dose, a provision, a table row or a formula
    HEADING = 1
    SITE_TALK = 2  # the site speaks of itself, or asks the reader to click
    SENTENCE = 3
    LABEL = 4  # any other short line


def _any_of(*patterns: str) -> str:
    return "|".join(patterns)


def _alone(words: str) -> str:
    return f"^[^a-z가-힣]*({words})[^a-z가-힣]*$"


_MARKUP = r"^\s*(\||```|\$\$|\\[\[\]]|\[\^)|\| *[-$(]*\d[\d.,]*[%)]* *\|"
_HEADING = r"^#{1,6} "
_RULING = _any_of(
    r"\b(affirmed|reversed|remanded|vacated|quashed|so ordered|ordered,? (that|and|adjudged)|hereby ordered)\b",
    r"\b(we|i|would) (\w+ )?(affirm|reverse|remand|vacate|dissent|concur)\b|\bJJ?\.,? (concur|dissent)",
    r"\b(appeals?|petitions?|motions?|applications?|complaints?|claims?|actions?|cases?|certiorari|writ|review|leave)\b"
    r".{0,80}\b(dismissed|denied|granted|allowed|refused|upheld|overruled|sustained)\b",
    r"\b(dismiss|deny|grant|allow|uphold) the (appeal|petition|motion|application)|\bjudgment (for|is|accordingly)\b",
    _alone("dismissed|denied|granted|allowed|guilty|acquitted|no order as to costs|orders? accordingly"),
    r"주문과 같이|(기각|각하|파기|환송|취소|인용|선고|판결|결정|의결|부담)한다",
    r"(기각|각하|파기)하[고기]|위반(된다|되지 아니)",
    _alone("(상고|항소|항고|청구)? ?(기각|각하|파기 ?환송|무죄)"),
    r"\((재판장|주심)\)|^[^a-z가-힣]*(재판장|재판관|대법관|판사) \S",
)
_DOSE = _any_of(
    r"\d ?([mµμ]g|mcg|ml|iu|grams?|milligrams?|tablets?|capsules?|doses?)\b|\d g\b|\d ?(㎎|㎖|밀리그램)",
    r"\bdo not (take|exceed|drive|give|crush|drink|stop)\b|\b(out of (the )?(sight and )?reach|poison control)\b",
    r"(복용|투여)하지|1[일회] ?\d",
)
_SITE_TALK = _any_of(
    r"[©ⓒ☞]|^[\s\d_=*~─—·•○-]*[_=*~─—·•○-]$|\b(copyright (\(c\) )?\d|rights reserved|disclaimer:|terms (of use|apply))",
    r"\b((un)?subscribe|newsletters?|sign up|click here|(follow|contact|about) us|affiliate links?|powered by)\b",
    r"\b(share (this|on)|(read|learn) more|related (posts|articles)|leave a (comment|reply)|(join|shop) now)\b",
    r"\b(this|our) (web ?site|site|blog|page|post|story|content|copy|app)\b|\bprovided for (your )?convenience\b",
    r"\binformation(al)? (purposes|only)|\bnot\b.{0,60}\b(substitute for|(legal|medical|investment|financial) advice)",
    r"무단 ?(전재|복제)|구독|바로 ?가기|클릭|공유하기|기사 ?보기|첨부 ?파일",
    r"(본|이|저희) (사이트|홈페이지|누리집|블로그)",
    r"(정보 ?제공|참고)(용|을 위한| 목적)",
)
# These give a short line away, but a statute or an article may well have them in a sentence.
_MENU_WORD = _any_of(
    r"https?://|www\.|\[(email|phone)\]|\b(copyright|cookies?|privacy|terms|disclaimer|advertis\w+|sponsored)\b",
    r"\b(home|menu|search|print|share|(sign|log) ?in|comments?|contact|facebook|twitter|instagram|youtube)\b",
    r"저작권자|로그인|댓글|제보|이용 ?약관|처리 ?방침|사이트|홈페이지|사업자 ?등록|고객 ?센터|목록",
)
_SUBJECT_MATTER = _any_of(
    r"^\s*(\(\w{1,4}\)|\d{1,3}[.)]|[가-하]\.|[①-⑳])|§|\b(shall|must not|pursuant|(sub)?section \d|article \d|rule \d)",
    r"\b(liable|offen[cs]e|guilty|plaintiff|defendant|appell\w+|respondent|petitioner|judgment|the court|costs)\b",
    r"\b(dos(e|es|age|ing)|overdos\w+|side effects?|adverse|contraindicat\w+)\b",
    r"\b(pregnan\w+|allerg\w+|medicines?|warning)\b",
    r"\b(your (doctor|pharmacist|physician)|symptoms|store (at|below|in)|in (thousands|millions))\b",
    r"제 ?\d+ ?조|(한|된|있|없|본)다\.$|복용|투여|용량|부작용|임산?부|(의사|약사)[와에]",
)
_CAPTION = _any_of(
    r"(?-i:\b(COURT|AGREEMENT|COMMISSION|FORM \d|REPORT PURSUANT|UNITED STATES$)|^\d+(\.\d+)*\.?\s+[A-Z ]+$)",
    r"^\s*([가-힣] +)+[가-힣]\s*$|^【.*】|^제 ?\d+ ?[조장]|^\d+\. ?[가-힣]",
)
_SENTENCE = r"^\s*([^\s|]+ +){4}[^|]*$|[^.][.。]$"


def wording_of(lines: pa.Array) -> NDArray[np.int64]:
    """Give each line the first `Wording` that fits it."""

    def match(pattern: str) -> Mask:
        return pc.match_substring_regex(lines, pattern, ignore_case=True).to_numpy(zero_copy_only=False)

    is_sentence = match(_SENTENCE)
    rules = [
        (match(_any_of(_MARKUP, _RULING, _DOSE)), Wording.CONTENT),
        (match(_HEADING), Wording.HEADING),
        (match(_SITE_TALK), Wording.SITE_TALK),
        (match(_CAPTION) | (is_sentence & match(_SUBJECT_MATTER)), Wording.CONTENT),
        (is_sentence, Wording.SENTENCE),
        (match(_MENU_WORD), Wording.SITE_TALK),
    ]
    return np.select([fits for fits, _ in rules], [wording for _, wording in rules], Wording.LABEL)
